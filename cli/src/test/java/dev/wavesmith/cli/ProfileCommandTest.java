package dev.wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileCommandTest {
    private static final String SQUARES = "../examples/squares.s";

    private static Outcome run(Object file, String options) {
        List<String> words = new ArrayList<>(List.of("run", file.toString(), "--global-size=8", "--arg=out=i32:256"));
        words.addAll(List.of(("--print 0[0..1] " + options).split(" ")));
        return Outcome.of(new byte[0], words.toArray(new String[0]));
    }

    @Test
    void theHottestLineComesFirstWithWhatItWaitsFor() {
        assertThat(run(SQUARES, "--profile").err())
                .containsSubsequence(
                        "6 instructions, an estimated",
                        "squares.s:15  s_waitcnt lgkmcnt(0)",
                        "waiting for scalar memory (s_load_b64 at squares.s:12)",
                        "25%  squares.s:",
                        "Most lanes are inactive");
    }

    @Test
    void aScatteredAccessIsNamed(@TempDir Path folder) throws IOException {
        String code = Files.readString(Path.of(SQUARES)).replace("v0, 2, v0", "v0, 7, v0");
        assertThat(run(Files.writeString(folder.resolve("k.s"), code), "--profile")
                        .err())
                .containsSubsequence("k.s:16", "Each access touches 8 cache lines, and uses 3% of their bytes");
    }

    @Test
    void jsonHasEveryInstructionAndLine() {
        Outcome outcome = run(SQUARES, "--profile-json -");
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out().split("\"text\"", -1)).hasSize(6 + 1);
        assertThat(outcome.out())
                .containsSubsequence("\"activeLanes\" : 24", "\"waitsFor\"", "\"lines\"", "\"line\" : 17");
    }

    @Test
    void codeWithoutLinesIsShownByInstruction() {
        Outcome outcome = Outcome.of(
                new byte[0],
                "run",
                "../examples/collatz.ll",
                "-mcpu=gfx942",
                "--global-size=10",
                "--arg=out=i32:10",
                "--profile");
        assertThat(outcome.err()).contains("loop at 0x", "Compile with -gline-tables-only");
    }

    @ParameterizedTest
    @CsvSource({"steps=2-5", "lines=13-16", "lines=0xd-99 --trace-range steps=1-5"})
    void aTraceShowsItsRangeWithLinesValuesAndAddresses(String range) {
        assertThat(run(SQUARES, "--trace 3 --trace-range " + range).out())
                .startsWith("; " + SQUARES + ":13: v_mul_u32_u24 v1, v0, v0\n")
                .contains("; v1=00000009 (9)", "; [to 'out' at 0xc]")
                .doesNotContain("s_load", "s_endpgm");
    }

    @Test
    void aWholeWaveShowsInactiveLanesAsDashes() {
        assertThat(run(SQUARES, "--trace-wave 0").out()).contains("(0,1,4,9,16,25,36,49,-,-", "0x18,0x1c,-,-");
    }

    @ParameterizedTest
    @CsvSource({
        "--trace 0 --trace-range steps=5-2, takes a range",
        "--trace 0 --trace-range 5, takes a range",
        "--trace-range lines=1, is a setting of"
    })
    void aBadRangeIsRefused(String options, String message) {
        Outcome outcome = run(SQUARES, options);
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.status()).isEqualTo(2);
    }
}
