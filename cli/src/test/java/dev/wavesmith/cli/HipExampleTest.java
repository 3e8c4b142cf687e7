package dev.wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Takes {@code examples/histogram.hip} from clang's unoptimised IR through {@code --link} to its output. The library is
 * ROCm's if {@code HIP_DEVICE_LIB_PATH} names its folder, and otherwise a small one for the buffered kind of printf.
 */
class HipExampleTest {
    private static final Path SOURCE =
            Path.of("../examples/histogram.hip").toAbsolutePath().normalize();
    private static final String SMALL_LIBRARY = "src/test/resources/shapes/front-ends/inputs/printf-library.ll";
    private static final String ROCM_LIBRARIES = System.getenv().getOrDefault("HIP_DEVICE_LIB_PATH", "");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"gfx942, -O2, true", "gfx1100, -O2, false", "gfx900, -O0, true"})
    void printsItsHistogram(String processor, String level, boolean optimizes) throws Exception {
        Outcome outcome = run(irFor(processor, level), "95,80,77,60,10,20,30,99", "--optimize=" + optimizes);
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out().lines())
                .containsExactly(
                        "grade A: 2 (25.0%)", "grade B: 2 (25.0%)", "grade C: 1 (12.5%)", "grade D: 3 (37.5%)");
    }

    @Test
    void itsTableCanBeSetFromOutside() throws Exception {
        Outcome outcome = run(irFor("gfx1100", "-O2"), "4,3,3,2,2,2,1,1", "--optimize", "--set", "limits=i32:4,3,2,1");
        assertThat(outcome.out().lines())
                .containsExactly(
                        "grade A: 1 (12.5%)", "grade B: 2 (25.0%)", "grade C: 3 (37.5%)", "grade D: 2 (25.0%)");
    }

    @Test
    void itsTrapNamesTheLineAndTheWorkItem() throws Exception {
        Outcome outcome = run(irFor("gfx1100", "-O2"), "1,2,3,4,5,-6,7,8", "--optimize");
        int line = Files.readAllLines(SOURCE).indexOf("    if (grade == 4) __builtin_trap();") + 1;
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains(SOURCE + ":" + line + ":", "[trap]", "work-item (5,0,0)");
    }

    private static Outcome run(Path ir, String scores, String... options) {
        List<String> words = new ArrayList<>(List.of("run", ir.toString(), "--global-size=8", "--check"));
        words.addAll(List.of("--link", ROCM_LIBRARIES.isEmpty() ? SMALL_LIBRARY : ROCM_LIBRARIES + "/ockl.bc"));
        words.addAll(List.of("--arg", "in=i32:" + scores, "--arg", "i32=8"));
        words.addAll(List.of(options));
        return Outcome.of(new byte[0], words.toArray(new String[0]));
    }

    private Path irFor(String processor, String level) throws IOException, InterruptedException {
        Path clang = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "clang");
        assumeTrue(
                Files.isExecutable(clang) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "clang 22 is not installed");
        Path ir = folder.resolve("histogram.ll");
        List<String> command = new ArrayList<>(List.of(clang.toString(), "--offload-arch=" + processor, level));
        command.addAll(List.of("-x", "hip", "--offload-device-only", "-nogpulib", "-nogpuinc", "-gline-tables-only"));
        command.add("-mprintf-kind=" + (ROCM_LIBRARIES.isEmpty() ? "buffered" : "hostcall"));
        command.addAll(
                List.of("-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", SOURCE.toString(), "-o", ir.toString()));
        Path log = folder.resolve("clang.log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        int status = process.waitFor();
        assertThat(status).as(Files.readString(log)).isZero();
        return ir;
    }
}
