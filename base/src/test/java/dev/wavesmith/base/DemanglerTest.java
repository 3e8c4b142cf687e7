package dev.wavesmith.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DemanglerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            _Z5saxpyifPKfPf | saxpy(int, float, float const*, float*)
            _Z5saxpyPf.kd | saxpy(float*) (.kd)
            _Z4loadPU3AS1KDv4_fDhDF16_DF16b | load(float vector[4] const AS1*, half, _Float16, std::bfloat16_t)
            _ZN12_GLOBAL__N_14tileILj256ELb1ELin3EEEvv | void (anonymous namespace)::tile<256u, true, -3>()
            _Z4eachIJiRfEEvDpOT_ | void each<int, float&>(int&&, float&)
            _Z4eachIJEEviDpT_ | void each<>(int)
            _Z4callPFvRA4_iEM1AKFivE | call(void (*)(int (&) [4]), int (A::*)() const)
            _Z3runIZ4mainEUliE0_EvT_ | void run<main::'lambda0'(int)>(main::'lambda0'(int))
            _Z1kILi4EENSt9enable_ifIXgtT_Li2EEvE4typeEv | std::enable_if<(4 > 2), void>::type k<4>()
            _ZN1AIiEC2ERKS0_ | A<int>::A(A<int> const&)
            """)
    void spellsDeclarations(String symbol, String declaration) {
        assertThat(Demangler.demangle(symbol)).isEqualTo(declaration);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "kernel", "_Z", "_Z9short", "_Z1fS5_", "_Z1fT_", "_Z1fvx"})
    void leavesOtherSymbolsAlone(String symbol) {
        assertThat(Demangler.demangle(symbol)).isEqualTo(symbol);
    }

    @Test
    void givesUpOnEndlessNestingAndOnTextThatDoubles() {
        StringBuilder doubling = new StringBuilder("_Z1f1AIiE");
        for (int i = 0; i < 35; i++) {
            String last = "S" + Character.toUpperCase(Character.forDigit(i, 36)) + "_";
            doubling.append("S_I").append(last).append(last).append('E');
        }
        for (String symbol : List.of("_Z1f" + "P".repeat(100_000) + "i", doubling.toString())) {
            assertThat(Demangler.demangle(symbol)).isEqualTo(symbol);
        }
    }

    @Test
    void survivesDamagedSymbols() throws IOException {
        Random random = new Random(1);
        for (String symbol : kernelSymbols()) {
            for (int i = 0; i < 50; i++) {
                StringBuilder damaged = new StringBuilder(symbol);
                damaged.setCharAt(random.nextInt(2, symbol.length()), symbol.charAt(random.nextInt(symbol.length())));
                assertThat(Demangler.demangle(damaged.toString())).isNotEmpty();
            }
        }
    }

    @Test
    void agreesWithLlvmOnRealKernels(@TempDir Path folder) throws IOException, InterruptedException {
        Path tool = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "llvm-cxxfilt");
        assumeTrue(
                Files.isExecutable(tool) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "LLVM 22 is not installed");
        Path output = folder.resolve("declarations");
        Process process = new ProcessBuilder(tool.toString())
                .redirectInput(
                        Files.write(folder.resolve("symbols"), kernelSymbols()).toFile())
                .redirectOutput(output.toFile())
                .start();
        assertThat(process.waitFor()).isZero();
        assertThat(kernelSymbols().stream().map(Demangler::demangle))
                .isNotEmpty()
                .containsExactlyElementsOf(Files.readAllLines(output))
                .noneMatch(declaration -> declaration.startsWith("_Z"));
    }

    /** What clang calls some kernels and device functions of rocRAND and rocPRIM. */
    private static List<String> kernelSymbols() throws IOException {
        try (InputStream in = Objects.requireNonNull(DemanglerTest.class.getResourceAsStream("/kernel-symbols.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        }
    }
}
