package dev.wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds with the real clang behind {@code wrap}, and runs what comes out. */
class WrapTest {
    private static final Path CLANG =
            Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "clang");
    private static final String HIP = "-nogpuinc -nogpulib -O2 --offload-arch=gfx1100 --offload-arch=gfx90a:xnack+ ";
    private static final String SOURCE = """
            struct dim3 { unsigned x, y, z; };
            extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
            extern "C" __attribute__((global)) void scale(int *data) { data[__builtin_amdgcn_workitem_id_x()] *= 3; }
            """;

    @TempDir
    Path folder;

    @TempDir
    Path temporary;

    @BeforeEach
    void writeSource() throws IOException {
        assumeTrue(
                Files.isExecutable(CLANG) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "clang 22 is not installed");
        Files.writeString(folder.resolve("a.hip"), SOURCE);
    }

    @AfterEach
    void leavesNoTemporaryFile() {
        assertThat(temporary).isEmptyDirectory();
    }

    private Outcome wavesmith(List<String> words) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Map<String, String> environment = Map.of("PATH", System.getenv("PATH"), "TMPDIR", temporary.toString());
        Context context = new Context(InputStream.nullInputStream(), printed, printed, environment);
        int status = Main.run(words, context.forRequest(folder.toString(), printed, null));
        return new Outcome(status, printed.toString(StandardCharsets.UTF_8), "");
    }

    private Outcome wrap(String line, String... more) {
        List<String> words = new ArrayList<>(List.of("wrap", CLANG.toString()));
        words.addAll(List.of(line.strip().split(" ", -1)));
        words.addAll(List.of(more));
        return wavesmith(words);
    }

    private void assertScales(String file, String processor) {
        Outcome run =
                wavesmith(List.of("run", file, "--target=" + processor, "--global-size=3", "--arg=inout=i32:1,2,3"));
        assertThat(run.out()).endsWith("= 3 6 9\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--offload-compress", "--offload-new-driver", "-save-temps -g", "-O0"})
    void theHostObjectHoldsCodeForEachProcessor(String options) {
        String output = "a \"$b\\\n.o";
        assertThat(wrap(HIP + "-c a.hip " + options, "-o", output)).isEqualTo(new Outcome(0, "", ""));
        assertScales(output, "gfx1100");
        assertScales(output, "gfx90a");
    }

    @ParameterizedTest
    @CsvSource({
        "'', '', true",
        "--clang-optimizer, '', false",
        "'', -mllvm -inline-threshold=1, false",
        "'', -Os, false"
    })
    void whoOptimises(String own, String options, boolean wavesmith) throws IOException {
        Files.writeString(folder.resolve("b.hip"), """
                extern "C" __attribute__((global)) void sum(int *data, int n) {
                    int total = 0;
                    for (int i = 0; i < n; i++) total += i;
                    *data = total;
                }
                """);
        String line =
                "-nogpuinc -nogpulib -O2 --offload-arch=gfx1100 --offload-device-only -cuid=1 -S b.hip " + options;
        wrap(line.strip() + (wavesmith ? " -Xclang -disable-llvm-passes" : "") + " -emit-llvm -o b.ll");
        wavesmith(List.of("llc", "--optimize=" + wavesmith, "b.ll"));
        wavesmith(List.of(("wrap " + own + " " + CLANG + " " + line + " -o wrapped.s").split(" +", -1)));
        assertThat(folder.resolve("wrapped.s")).hasSameBinaryContentAs(folder.resolve("b.s"));
    }

    @Test
    void anUnusedFunctionNeedsNothingThatItCalls() throws IOException {
        String unused =
                "__attribute__((device)) void missing();\n__attribute__((device)) void unused() { missing(); }\n";
        Files.writeString(folder.resolve("a.hip"), SOURCE + unused);
        assertThat(wrap(HIP + "-c a.hip")).isEqualTo(new Outcome(0, "", ""));
    }

    @Test
    void argumentFilesAndDependencyFilesAreClangs() throws IOException {
        Files.writeString(folder.resolve("options"), HIP + "-MD -MF a.d");
        assertThat(wrap("@options -c a.hip").status()).isZero();
        assertThat(folder.resolve("a.d")).content().startsWith("a.o: a.hip");
        assertScales("a.o", "gfx1100");
    }

    @Test
    void buildsOpenClAndAssemblyIntoACodeObject() throws IOException {
        Files.writeString(
                folder.resolve("k.cl"),
                "kernel void scale(global int *data) { data[__builtin_amdgcn_workitem_id_x()] *= 3; }");
        String target = "--target=amdgcn-amd-amdhsa -mcpu=gfx942 ";
        assertThat(wrap(target + "-nogpulib -O2 -S k.cl").status()).isZero();
        assertThat(wrap(target + "k.s -Wl,--build-id -o k.hsaco")).isEqualTo(new Outcome(0, "", ""));
        assertScales("k.hsaco", "gfx942");
    }

    @Test
    void aCommandWithoutDeviceCodePassesThrough() throws IOException {
        Files.writeString(folder.resolve("host.c"), "int answer = ANSWER;");
        assertThat(wrap("-E -P -DANSWER=42 host.c").out()).contains("int answer = 42;");
        assertThat(wrap("-c host.c"))
                .matches(outcome -> outcome.status() == 1 && outcome.out().contains("ANSWER"));
        assertThat(wrap("--version").out()).contains("clang version");
    }

    @ParameterizedTest
    @CsvSource({
        "-fgpu-rdc, compiled at link time",
        "-foffload-lto, compiled at link time",
        "-mllvm -amdgpu-stress-function-calls, '-mllvm -amdgpu-stress-function-calls'' is not supported'",
        "-MJ a.json, -MJ is not supported",
        "--no-such-option, --no-such-option",
        "-Ddata=1, a.hip:3:"
    })
    void whatFailsSaysWhyAndWritesNothing(String options, String message) {
        Outcome outcome = wrap(HIP + "-c a.hip " + options);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.out()).contains("error: ", message);
        assertThat(folder.resolve("a.o")).doesNotExist();
    }

    @Test
    void aMissingCompilerIsNamed() {
        assertThat(wavesmith(List.of("wrap", "no-such-clang", "a.hip")).out())
                .startsWith("wavesmith wrap: error: cannot run 'no-such-clang': No such file");
    }
}
