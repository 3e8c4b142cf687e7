package dev.wavesmith.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.codeobject.OffloadBundle;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ObjectCommandsTest {
    private static final String KERNEL = """
            @table = internal addrspace(4) constant [4 x i32] [i32 1111, i32 2222, i32 3333, i32 4444]
            define amdgpu_kernel void @lookup(ptr addrspace(1) %out) {
              %id = call i32 @llvm.amdgcn.workitem.id.x()
              %from = getelementptr i32, ptr addrspace(4) @table, i32 %id
              %value = load i32, ptr addrspace(4) %from
              %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
              store i32 %value, ptr addrspace(1) %to
              ret void
            }
            declare i32 @llvm.amdgcn.workitem.id.x()
            """;

    @TempDir
    Path directory;

    @BeforeEach
    void buildKernel() throws IOException {
        Files.writeString(directory.resolve("k.ll"), KERNEL);
        run(0, "llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj", file("k.ll"), "-o", file("k.o"));
        run(0, "link", file("k.o"), "-o", file("k.hsaco"));
    }

    @Test
    void anEditedDisassemblyStillReadsItsConstantTable() throws IOException {
        String source = run(0, "objdump", "--reassemblable", file("k.hsaco"));
        String edited = source.replace("\ts_getpc_b64", "\t.fill 100, 4, 0xbf800000\n\ts_getpc_b64")
                .replace("\ts_add_u32", "\ts_nop 0\n\ts_add_u32");
        assertThat(edited).contains("s_nop 0\n\ts_add_u32");
        Files.writeString(directory.resolve("edited.s"), edited);
        run(0, "mc", "-filetype=hsaco", file("edited.s"), "-o", file("edited.hsaco"));
        for (String name : List.of("k.hsaco", "edited.hsaco")) {
            assertThat(run(0, "run", file(name), "--global-size", "4", "--arg", "inout=i32:0..4"))
                    .containsSubsequence("1111", "2222", "3333", "4444");
        }
    }

    @Test
    void infoShowsKernelsAsATableOrAsJson() {
        assertThat(run(0, "info", file("k.hsaco"))).contains("gfx1100", "1 kernel", "16/16", "lookup(");
        assertThat(run(0, "info", "--json", file("k.hsaco")))
                .contains("\"name\":\"lookup\"", "\"kind\":\"global_buffer\"", "\"occupancy\":16");
    }

    @Test
    void anIdInsideABundleDoesNotChooseWhereItIsExtracted() throws IOException {
        byte[] image = Files.readAllBytes(directory.resolve("k.hsaco"));
        String id = "../escape";
        Files.write(directory.resolve("fat"), OffloadBundle.write(List.of(new OffloadBundle.Image(id, image)), 128));
        Path target = Files.createDirectory(directory.resolve("out"));
        assertThat(run(0, "objdump", "--offloading", file("fat"), "-o", target.toString()))
                .contains(id);
        assertThat(target.resolve("fat.0.co")).hasBinaryContent(image);
        assertThat(run(0, "objdump", "-d", "--target=gfx1100", file("fat"))).contains("<lookup>:");
        assertThat(run(1, "objdump", "-d", "--target=gfx900", file("fat"))).contains("it has gfx1100");
    }

    @Test
    void badInputLeavesNoOutputFile() throws IOException {
        Files.writeString(directory.resolve("bad.s"), "s_nop 0\ns_nonsense\n");
        assertThat(run(1, "mc", "-mcpu=gfx900", file("bad.s"), "-o", file("out")))
                .contains("bad.s:2:1: error:");
        assertThat(run(1, "link", file("k.hsaco"), "-o", file("out"))).contains("already linked");
        assertThat(run(1, "objdump", "--reassemblable", file("bad.s"), "-o", file("out")))
                .contains("not a code object");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void bytesThatDecodeToNothingDrawAWarningAndDecodingGoesOn() throws IOException {
        Files.writeString(
                directory.resolve("bytes.txt"),
                "[0xff 0x00 0x87 0xbe] # its literal is missing\n0x00,0x00,0xb0,0xbf\n");
        assertThat(run(0, "mc", "-mcpu=gfx1100", "-disassemble", file("bytes.txt")))
                .contains("bytes.txt:1:2: warning:", "\ts_endpgm\n");
    }

    @Test
    void infoGoesByTheDescriptorWhereTheMetadataContradictsIt() throws IOException {
        assertThat(run(0, "info", file("k.hsaco"))).doesNotContain("warning");
        String source = run(0, "objdump", "--reassemblable", file("k.hsaco"));
        Files.writeString(
                directory.resolve("more.s"), source.replaceFirst("next_free_vgpr \\d+", "next_free_vgpr 200"));
        Files.writeString(
                directory.resolve("fewer.s"), source.replaceFirst("\\.vgpr_count: +\\d+", ".vgpr_count: 200"));
        run(0, "mc", "-filetype=hsaco", file("more.s"), "-o", file("more.hsaco"));
        run(0, "mc", "-filetype=hsaco", file("fewer.s"), "-o", file("fewer.hsaco"));
        assertThat(run(0, "info", file("more.hsaco")))
                .containsPattern(" 7/16 +VGPRs +lookup")
                .doesNotContain("warning");
        assertThat(run(0, "info", file("fewer.hsaco")))
                .containsPattern("\n +8 .* 16/16 ")
                .contains("warning: lookup: its descriptor", "gives it 8 VGPRs, but its metadata says 200");
    }

    @Test
    void cxxNamesAreDemangled() throws IOException {
        Files.writeString(directory.resolve("k.ll"), KERNEL.replace("@lookup", "@_Z6lookupPi"));
        run(
                0,
                "llc",
                "-mtriple=amdgcn-amd-amdhsa",
                "-mcpu=gfx1100",
                "-filetype=hsaco",
                file("k.ll"),
                "-o",
                file("k.hsaco"));
        assertThat(run(0, "info", file("k.hsaco"))).contains(" lookup(int*)\n");
        assertThat(run(0, "info", "--no-demangle", file("k.hsaco"))).contains(" _Z6lookupPi(");
        assertThat(run(0, "objdump", "-d", file("k.hsaco"))).contains("<_Z6lookupPi>:");
        assertThat(run(0, "objdump", "-C", "-t", "--disassemble-symbols=lookup(int*)", file("k.hsaco")))
                .contains("<lookup(int*)>:", "lookup(int*) (.kd)");
        assertThat(run(0, "report", file("k.hsaco"))).contains("\"title\":\"lookup(int*)\"");
        assertThat(run(1, "run", file("k.hsaco"), "--global-size", "4", "--arg", "ptr=null"))
                .contains("<lookup(int*)+0x", "kernel lookup(int*),");
    }

    @Test
    void aListingShowsTheRangeAndTheColumnsThatAreAskedFor() throws IOException {
        Files.writeString(directory.resolve("a.s"), "f:\n s_nop 1\n s_nop 1+1 ; two\n s_nop 3\n");
        run(0, "mc", "-mcpu=gfx900", "-g", "-filetype=obj", file("a.s"), "-o", file("a.o"));
        assertThat(run(
                        0,
                        "objdump",
                        "-S",
                        "--start-address=4",
                        "--stop-address=0x8",
                        "--no-show-raw-insn",
                        "--no-leading-addr",
                        file("a.o")))
                .endsWith("\n<f>:\n;  s_nop 1+1 ; two\n\ts_nop 2\n");
        assertThat(run(0, "objdump", "-d", "--no-show-raw-insn", file("a.o"))).endsWith("// 000000000008:\n");
        assertThat(run(0, "objdump", "-d", "--no-leading-addr", file("a.o"))).endsWith("// BF800003\n");
        assertThat(run(1, "objdump", "-d", "--start-address=8", "--stop-address=4", file("a.o")))
                .contains("less than");
        Files.delete(directory.resolve("a.s"));
        assertThat(run(0, "objdump", "-S", file("a.o")))
                .containsOnlyOnce("cannot read the source file")
                .contains("s_nop 3");
    }

    @Test
    void aListingShowsWhichBankOfVgprsIsMeant() throws IOException {
        Files.writeString(directory.resolve("a.s"), """
                s_set_vgpr_msb 0x49
                v_add_f64 v[0:1], v[2:3], v[4:5]
                global_store_b32 v1, v2, s[0:1]
                s_branch 0
                v_mov_b32 v1, v2
                """);
        run(0, "mc", "-mcpu=gfx1250", "-filetype=obj", file("a.s"), "-o", file("a.o"));
        assertThat(run(0, "objdump", "-d", file("a.o")))
                .contains(
                        "v[0:1] /*v[256:257]*/, v[2:3] /*v[258:259]*/, v[4:5] /*v[516:517]*/",
                        "v1 /*v257*/, v2 /*v514*/, s[0:1]",
                        "v_mov_b32_e32 v1 /*v257*/, v2 /*v258*/");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mc -o OUT", "cc -c -o OUT", "lint", "report -o OUT"})
    void aCapitalSFileIsAssemblyUnlessItNeedsThePreprocessor(String command) throws IOException {
        String[] arguments = Stream.of((command + " -mcpu=gfx900 a.S").split(" ", -1))
                .map(word -> word.equals("OUT") || word.equals("a.S") ? file(word) : word)
                .toArray(String[]::new);
        Files.writeString(directory.resolve("a.S"), "# a comment\ns_endpgm\n");
        run(0, arguments);
        Files.writeString(directory.resolve("a.S"), "#ifdef SLOW\ns_sleep 1\n#endif\ns_endpgm\n");
        assertThat(run(command.equals("lint") ? 2 : 1, arguments))
                .contains("a.S:1:1: error: there is no C preprocessor");
    }

    private String file(String name) {
        return directory.resolve(name).toString();
    }

    static String run(int expectedStatus, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Main.run(List.of(arguments), new Context(InputStream.nullInputStream(), out, out, Map.of()));
        assertThat(status).as(out.toString(UTF_8)).isEqualTo(expectedStatus);
        return out.toString(UTF_8);
    }
}
