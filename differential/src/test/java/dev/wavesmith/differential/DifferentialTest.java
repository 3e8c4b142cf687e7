package dev.wavesmith.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DifferentialTest {
    @BeforeEach
    void needLlvm() {
        assumeTrue(
                Files.isExecutable(Llc.executable()) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "llc is not installed");
    }

    private static String run(int expectedStatus, String... arguments) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int status = Differential.run(List.of(arguments), new PrintStream(bytes, true, StandardCharsets.UTF_8));
        String output = bytes.toString(StandardCharsets.UTF_8);
        assertEquals(expectedStatus, status, output);
        return output;
    }

    @Test
    void givesEachFunctionItsOwnVerdict(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("verdicts.ll"), """
                define i32 @divides(i32 %a, i32 %b) {
                  %quotient = sdiv i32 %a, %b
                  ret i32 %quotient
                }
                define amdgpu_kernel void @faults() {
                  store volatile i32 1, ptr addrspace(1) inttoptr (i64 16 to ptr addrspace(1))
                  ret void
                }
                ; LLVM 22 rounds tiny negative doubles down to the wrong number on gfx600.
                define double @rounds(double %x) {
                  %whole = call double @llvm.floor.f64(double %x)
                  ret double %whole
                }
                """);
        String output = run(1, "--all", "--targets", "gfx600", file.toString());
        for (String line : List.of(
                "SAME verdicts.ll gfx600 @divides",
                "NO_REFERENCE verdicts.ll gfx600 @faults",
                "DIFFERENT verdicts.ll gfx600 @rounds")) {
            assertTrue(output.contains(line), output);
        }
    }

    @Test
    void randomProgramsAgree() throws IOException {
        String output = run(0, "--random", "1", "--trials", "3", "--targets", "gfx1100");
        assertTrue(output.contains("12 gave the same results"), output);
    }
}
