package dev.wavesmith.assembler;

import static dev.wavesmith.assembler.Programs.meaning;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares whole files with what LLVM 22's tools make of the same input. */
class LlvmObjectsTest {
    private static final Path LLVM = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"));

    @TempDir
    Path directory;

    @BeforeEach
    void assembleWithLlvm() throws Exception {
        Files.writeString(directory.resolve("in.s"), Programs.sample());
        run("llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj", "in.s", "-o", "in.o");
    }

    @Test
    void assemblesAndListsAsLlvmDoes() throws Exception {
        assertThat(meaning(Programs.assemble("gfx900", Programs.sample()).bytes()))
                .isEqualTo(meaning(read("in.o")));
        assertThat(ObjectDumpTest.disassemble(
                        CodeObject.read("in.o", read("in.o")), Set.of(ObjectDump.Detail.RELOCATIONS)))
                .isEqualTo(run("llvm-objdump", "-h", "-t", "-d", "-r", "in.o"));
    }

    @Test
    void linksAsLldDoes() throws Exception {
        run("ld.lld", "-shared", "in.o", "-o", "lld.so");
        Files.write(directory.resolve("ours.so"), Linker.link(List.of(CodeObject.read("in.o", read("in.o")))));
        assertThat(meaning(read("ours.so"))).isEqualTo(meaning(read("lld.so")));
        assertThat(run("llvm-readelf", "--all", "ours.so")).doesNotContain("warning");
        assertThat(run("llvm-readelf", "-d", "--dyn-syms", "--gnu-hash-table", "--hash-table", "ours.so"))
                .isEqualTo(run("llvm-readelf", "-d", "--dyn-syms", "--gnu-hash-table", "--hash-table", "lld.so"));
    }

    @Test
    void opensLlvmsBundlesAndOffloadBinaries() throws Exception {
        run(
                "clang-offload-bundler",
                "-type=bc",
                "-compress",
                "-targets=hipv4-amdgcn-amd-amdhsa--gfx900",
                "-input=in.o",
                "-output=bundle");
        run("llvm-offload-binary", "--image=file=in.o,triple=amdgcn-amd-amdhsa,arch=gfx900", "-o", "binary");
        for (String file : List.of("bundle", "binary")) {
            assertThat(FatBinary.open(directory.resolve(file))
                            .select("gfx900", -1)
                            .kernels())
                    .extracting(CodeObject.Kernel::name)
                    .containsExactly("lookup");
        }
    }

    @Test
    void subsectionsStatedRelocationsAndWeakReferencesAreAsInLlvm() throws Exception {
        String source = """
                .globl k
                k: s_nop 0
                .subsection 2
                two: .p2align 4
                s_branch one
                .text 1
                one: .reloc ., R_AMDGPU_ABS32, k+8
                .long 7
                .text
                s_branch two
                .reloc 0, BFD_RELOC_NONE, kept
                .reloc k+4, R_AMDGPU_REL32_LO, 5
                .data
                .long onlyWeak, alsoStrong, strong, defined
                .weakref onlyWeak, weak
                .weakref alsoStrong, strong
                .weakref unused, absent
                .weakref defined, k
                """;
        Files.writeString(directory.resolve("in.s"), source);
        run("llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj", "in.s", "-o", "in.o");
        assertThat(meaning(Programs.assemble("gfx900", source).bytes())).isEqualTo(meaning(read("in.o")));
    }

    @Test
    void llvmFindsTheLinesOfASource() throws Exception {
        Source source = Source.of("in.s", ".subsection 1\ns_endpgm\n.text\n.rept 2\ns_nop 0\n.endr\n");
        Assembler assembler = new Assembler(Target.of("gfx900"), Programs.HSA).debugInformation();
        Files.write(directory.resolve("ours.o"), assembler.toObject(source).bytes());
        assertThat(run("llvm-dwarfdump", "--verify", "ours.o")).contains("No errors");
        assertThat(run("llvm-symbolizer", "--functions=none", "--obj=ours.o", "0", "4", "8")
                        .strip()
                        .split("\\s+"))
                .containsExactly("in.s:4:0", "in.s:4:0", "in.s:2:0");
    }

    @Test
    void opensLlvmsArchives() throws Exception {
        Files.copy(directory.resolve("in.o"), directory.resolve("a_name_that_is_rather_long.o"));
        run("llvm-ar", "rcs", "lib.a", "in.o", "in.s", "a_name_that_is_rather_long.o");
        assertThat(FatBinary.open("lib.a", directory.resolve("lib.a")))
                .extracting(FatBinary.Entry::name)
                .containsExactly("lib.a(in.o)", "lib.a(a_name_that_is_rather_long.o)");
    }

    private byte[] read(String name) throws IOException {
        return Files.readAllBytes(directory.resolve(name));
    }

    private String run(String tool, String... arguments) throws IOException, InterruptedException {
        assumeTrue(
                Files.isExecutable(LLVM.resolve(tool)) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                tool + " is not installed");
        List<String> command = new ArrayList<>(List.of(LLVM.resolve(tool).toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
