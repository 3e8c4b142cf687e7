package dev.wavesmith.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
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
    void excusesOnlyWhatWasStoredAsAFloat(@TempDir Path folder) throws IOException {
        // llc leaves a signalling NaN quiet here, and we leave it as it is.
        Path file = Files.writeString(folder.resolve("nans.ll"), """
                define void @asFloat(ptr addrspace(1) %out) {
                  %pair = call {float, i32} @llvm.frexp.f32.i32(float 0xFFF0000020000000)
                  %nan = extractvalue {float, i32} %pair, 0
                  store float %nan, ptr addrspace(1) %out
                  ret void
                }
                define void @asInteger(ptr addrspace(1) %out) {
                  %pair = call {float, i32} @llvm.frexp.f32.i32(float 0xFFF0000020000000)
                  %nan = extractvalue {float, i32} %pair, 0
                  %bits = bitcast float %nan to i32
                  store i32 %bits, ptr addrspace(1) %out
                  %next = getelementptr float, ptr addrspace(1) %out, i32 1
                  store float 1.0, ptr addrspace(1) %next
                  ret void
                }
                """);
        String output = run(1, "--all", "--targets", "gfx600", file.toString());
        assertTrue(output.contains("CLOSE nans.ll gfx600 @asFloat"), output);
        assertTrue(output.contains("DIFFERENT nans.ll gfx600 @asInteger"), output);
    }

    @Test
    void aDifferenceThatIsNotOnTheListFailsAndSoDoTooFewComparisons(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("two.ll"), """
                define i32 @same(i32 %a) {
                  ret i32 %a
                }
                define double @rounds(double %x) {
                  %whole = call double @llvm.floor.f64(double %x)
                  ret double %whole
                }
                """).toString();
        Path list = folder.resolve("known.txt");
        BiFunction<String, String, String[]> options = (least, known) -> new String[] {
            "--targets", "gfx600", "--keep", folder.toString(), "--at-least", least, "--known", known, file
        };
        Files.writeString(list, "cause: llc is wrong\ntwo.ll gfx600 rounds\n");
        assertTrue(run(0, options.apply("1", list.toString())).contains("1 differed, as the list"));
        assertTrue(run(1, options.apply("2", list.toString())).contains("only 1 functions"));
        Files.writeString(list, "cause: llc is wrong\ntwo.ll gfx700 rounds\n");
        assertTrue(run(1, options.apply("1", list.toString())).contains("DIFFERENT two.ll gfx600 @rounds"));
        Files.writeString(list, "cause: llc is wrong\ntwo.ll gfx600 rounds same\n");
        assertTrue(run(0, options.apply("0", list.toString())).contains("NO_LONGER_DIFFERENT two.ll gfx600 @same"));
        Files.writeString(list, "two.ll gfx600 rounds\n");
        assertTrue(run(2, options.apply("0", list.toString())).contains("known.txt:1:1: error: expected a cause"));
    }

    @Test
    void dropsTheTrialsThatBreakAPromise(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("promises.ll"), """
                define i64 @extends(i32 %a) {
                  %sum = add nsw i32 %a, 2147483644
                  %wide = sext i32 %sum to i64
                  ret i64 %wide
                }
                define float @fuses(float %a, float %b, float %c) {
                  %product = fmul contract float %a, %b
                  %sum = fadd contract float %product, %c
                  ret float %sum
                }
                define i32 @lies(i32 %a) {
                  %odd = or i32 %a, 1
                  %half = lshr exact i32 %odd, 1
                  ret i32 %half
                }
                define i32 @plain(i32 %a) {
                  ret i32 %a
                }
                """);
        String output = run(0, "--all", "--promises", "--targets", "gfx1100", file.toString());
        for (String line : List.of(
                "SAME promises.ll gfx1100 @extends",
                "SAME promises.ll gfx1100 @fuses",
                "NO_REFERENCE promises.ll gfx1100 @lies")) {
            assertTrue(output.contains(line), output);
        }
        assertFalse(output.contains("@plain"), output);
    }
}
