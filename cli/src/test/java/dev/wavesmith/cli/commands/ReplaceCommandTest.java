package dev.wavesmith.cli.commands;

import static dev.wavesmith.cli.commands.ObjectCommandsTest.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.codeobject.FatBinary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceCommandTest {
    /** Two bundles as clang embeds them, and a function that prints what each of HIP's records points to. */
    private static final String HOST = """
            #include <stdio.h>
            #include <string.h>
            __asm__(".section .hip_fatbin,\\"a\\"\\n"
                    ".p2align 12\\nfirst: .incbin \\"first.hipfb\\"\\n"
                    ".p2align 12\\nsecond: .incbin \\"second.hipfb\\"\\n.text");
            extern const char first[] __attribute__((visibility("hidden"))), second[] __attribute__((visibility("hidden")));
            struct wrapper { unsigned magic, version; const char *bundle, *unused; };
            __attribute__((section(".hipFatBinSegment"), used)) static volatile struct wrapper wrappers[] = {
                {0x48495046, 1, first, 0}, {0x48495046, 1, second, 0}};
            void print(void) {
                for (int i = 0; i < 2; i++) {
                    /* After the host's entry comes that of the one code object: its offset and its size. */
                    unsigned long long id, place[2];
                    memcpy(&id, wrappers[i].bundle + 48, sizeof id);
                    memcpy(place, wrappers[i].bundle + 56 + id, sizeof place);
                    fwrite(wrappers[i].bundle, 1, place[0] + place[1], stdout);
                }
            }
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void buildKernels() throws IOException {
        build("first", "first", "gfx900", 1);
        build("second", "second", "gfx900", 1);
        build("larger", "first", "gfx900", 3000);
    }

    private void build(String name, String kernel, String processor, int words) throws IOException {
        Files.writeString(folder.resolve(name + ".s"), """
                .globl NAME
                .p2align 8
                .type NAME,@function
                NAME:
                  .fill %d, 4, 0xbf800000
                  s_endpgm
                .rodata
                .p2align 6
                .amdhsa_kernel NAME
                  .amdhsa_next_free_vgpr 1
                  .amdhsa_next_free_sgpr 1
                .end_amdhsa_kernel
                """.formatted(words).replace("NAME", kernel));
        run(0, "mc", "-mcpu=" + processor, "-filetype=hsaco", file(name + ".s"), "-o", file(name + ".hsaco"));
        run(0, "bundle", file(name + ".hsaco"), "-o", file(name + ".hipfb"));
    }

    private String file(String name) {
        return folder.resolve(name).toString();
    }

    private void assertHolds(String name, String... codeObjects) throws IOException {
        List<ByteBuffer> found = new ArrayList<>();
        for (FatBinary.Entry entry : FatBinary.open(folder.resolve(name))) {
            if (entry.isCodeObject()) {
                found.add(entry.bytes());
            }
        }
        assertThat(found).hasSameSizeAs(codeObjects);
        for (int i = 0; i < codeObjects.length; i++) {
            assertThat(found.get(i))
                    .isEqualTo(ByteBuffer.wrap(Files.readAllBytes(folder.resolve(codeObjects[i] + ".hsaco"))));
        }
    }

    /** Returns the status. */
    private int shell(String script) throws IOException, InterruptedException {
        return new ProcessBuilder("sh", "-c", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start()
                .waitFor();
    }

    private void succeed(String script) throws IOException, InterruptedException {
        assertThat(shell(script)).as(Files.readString(folder.resolve("log"))).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anImageGrowsAndShrinksAmongOthers(boolean compresses) throws IOException {
        build("other", "first", "gfx1030", 1);
        run(0, "bundle", "--compress=" + compresses, file("first.hsaco"), file("other.hsaco"), "-o", file("both"));
        byte[] both = Files.readAllBytes(folder.resolve("both"));
        byte[] second = Files.readAllBytes(folder.resolve("second.hipfb"));
        Files.write(
                folder.resolve("all"),
                ByteBuffer.allocate(both.length + second.length)
                        .put(both)
                        .put(second)
                        .array());
        run(0, "replace", file("all"), file("larger.hsaco"), "-o", file("grown"));
        assertHolds("grown", "larger", "other", "second");
        run(0, "replace", file("grown"), file("first.hsaco"), "-o", file("shrunk"));
        assertHolds("shrunk", "first", "other", "second");
    }

    @Test
    void refusesWhatTheHostCouldNotUse() throws IOException {
        build("other", "first", "gfx1030", 1);
        run(0, "mc", "-mcpu=gfx900", "-filetype=obj", file("first.s"), "-o", file("first.o"));
        String bundle = file("first.hipfb");
        assertThat(run(1, "replace", bundle, file("other.hsaco"), "-o", file("new")))
                .contains("has code for gfx900");
        assertThat(run(1, "replace", bundle, file("second.hsaco"), "-o", file("new")))
                .contains("lacks the kernel 'first'");
        assertThat(run(1, "replace", bundle, file("first.o"), "-o", file("new")))
                .contains("-filetype=hsaco");
        assertThat(run(1, "replace", bundle, file("larger.hsaco"), "-o", bundle))
                .contains("a new file");
        assertThat(run(1, "replace", file("first.hsaco"), file("larger.hsaco"), "-o", file("new")))
                .contains("a code object itself");
        assertThat(run(1, "bundle", file("first.hsaco"), file("second.hsaco"), "-o", file("new")))
                .contains("and so is");
        assertThat(run(1, "bundle", file("first.o"), "-o", file("new"))).contains("only linked");
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource(delimiter = '|', textBlock = """
            cc -fPIE -pie main.c host.c -o old | ./new
            cc -fno-PIE -no-pie main.c host.c -o old | ./new
            cc -fPIC -shared host.c -o old | cc main.c ./new -o program && ./program
            cc -c host.c -o old | cp new new.o && cc main.c new.o -o program && ./program
            cc -c host.c main.c && ar rcs old host.o main.o | cp new new.a && cc new.a -o program && ./program
            """)
    void aProgramFindsItsBundlesAfterOneHasGrown(String build, String start) throws Exception {
        assumeTrue(
                shell("cc --version") == 0 || System.getenv("WAVESMITH_REQUIRE_CC") != null, "there is no C compiler");
        Files.writeString(folder.resolve("host.c"), HOST);
        Files.writeString(
                folder.resolve("main.c"),
                "void print(void);\nchar zeros[100000];\nint main(void) { print(); return zeros[99999]; }\n");
        succeed(build);
        run(0, "replace", file("old"), file("larger.hsaco"), "-o", file("new"));
        assertHolds("new", "larger", "second");
        succeed(start + " > printed");
        assertHolds("printed", "larger", "second");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void llvmReadsOurBundlesAndWeEditItsOwn() throws Exception {
        String tools = System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin");
        assumeTrue(
                Files.exists(Path.of(tools, "clang-offload-bundler"))
                        || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "LLVM 22 is not installed");
        String bundler = "'" + tools + "/clang-offload-bundler' --type=bc --targets=hipv4-amdgcn-amd-amdhsa--gfx900 ";
        run(0, "bundle", "--compress", file("first.hsaco"), "-o", file("ours"));
        succeed(bundler + "--unbundle --input=ours --output=out && cmp out first.hsaco");
        succeed(bundler + "--compress --input=first.hsaco --output=theirs");
        run(0, "replace", file("theirs"), file("larger.hsaco"), "-o", file("edited"));
        succeed(bundler + "--unbundle --input=edited --output=out && cmp out larger.hsaco");
        String packager = "'" + tools + "/llvm-offload-binary' --image=arch=gfx900,triple=amdgcn-amd-amdhsa,file=";
        succeed(packager + "first.hsaco -o packed");
        run(0, "replace", file("packed"), file("larger.hsaco"), "-o", file("edited"));
        succeed(packager + "unpacked edited && cmp unpacked larger.hsaco");
    }

    @Test
    void anEditOfRocrandShowsWhenItsKernelRuns() throws IOException {
        Path library =
                Path.of(System.getenv().getOrDefault("ROCRAND_LIBRARY", "/usr/lib/x86_64-linux-gnu/librocrand.so.1"));
        assumeTrue(
                Files.exists(library) || System.getenv("WAVESMITH_REQUIRE_DEVICE_LIBRARIES") != null,
                "librocrand1 is not installed");
        String kernel =
                "_ZN12rocrand_host6detailL15generate_kernelIj20uniform_distributionIjEEEvNS0_27philox4x32_10_device_engineEPT_mT0_";
        String source = run(0, "objdump", "--reassemblable", "--target=gfx1030", library.toString());
        int start = source.indexOf("\n" + kernel + ":");
        // The first of each four numbers is inverted, and the padding makes the bundle too large for its place.
        String edited = source.substring(0, start)
                + source.substring(start)
                        .replaceFirst("\tglobal_store_dwordx4 [^,]+, v\\[(\\d+):", "\tv_not_b32 v$1, v$1\n$0");
        Files.writeString(folder.resolve("edited.s"), edited + ".text\n.zero 2000000\n", UTF_8);
        run(0, "mc", "-filetype=hsaco", file("edited.s"), "-o", file("edited.hsaco"));
        run(0, "replace", library.toString(), file("edited.hsaco"), "-o", file("librocrand.so.1"));

        assertThat(Files.size(folder.resolve("librocrand.so.1"))).isGreaterThan(Files.size(library));
        int[] expected = generate(library.toString(), kernel, "gfx1030");
        assertThat(generate(file("librocrand.so.1"), kernel, "gfx803")).isEqualTo(expected);
        for (int i = 0; i < expected.length; i += 4) {
            expected[i] = ~expected[i];
        }
        assertThat(generate(file("librocrand.so.1"), kernel, "gfx1030"))
                .isEqualTo(expected)
                .doesNotHaveDuplicates();
    }

    private int[] generate(String library, String kernel, String processor) throws IOException {
        Stream<String> arguments = Stream.of("bytes=u32:fill:12:0", "out=u32:16," + file("numbers"), "u64=16", "u8=0")
                .map(argument -> "--arg=" + argument);
        run(
                0,
                Stream.concat(
                                Stream.of(
                                        "run", library, "-mcpu=" + processor, "--kernel", kernel, "--global-size", "4"),
                                arguments)
                        .toArray(String[]::new));
        int[] numbers = new int[16];
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("numbers")))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .get(numbers);
        return numbers;
    }
}
