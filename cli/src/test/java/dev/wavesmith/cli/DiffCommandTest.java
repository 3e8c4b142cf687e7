package dev.wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffCommandTest {
    private static final String STORE = "global_store_b32 v0, v1, s[0:1]";
    private static final String LAUNCH = "--global-size=8 --arg=out=i32:8";

    @TempDir
    Path folder;

    /** Compares two forms of an example, each with its own code in place of the store on line 16. */
    private Outcome diff(String a, String b, String options) throws IOException {
        String example = Files.readString(Path.of("../examples/squares.s"));
        List<String> words = new ArrayList<>(List.of("diff"));
        for (String code : List.of(a, b)) {
            Path file = folder.resolve(words.size() == 1 ? "a.s" : "b.s");
            words.add(Files.writeString(file, example.replace(STORE, code.replace(" / ", "\n")))
                    .toString());
        }
        words.addAll(options.isEmpty() ? List.of() : List.of(options.split(" ")));
        Outcome outcome = Outcome.of(new byte[0], words.toArray(new String[0]));
        return new Outcome(
                outcome.status(), outcome.out().replace(folder + "/", "").replaceAll(" +", " "), outcome.err());
    }

    @Test
    void registerNumbersAreSetAsideButNotTheirFiles() throws IOException {
        Outcome same = diff("v_add_nc_u32 v1, s2, v0", "v_add_nc_u32 v0, s7, v1", "");
        assertThat(same.out()).endsWith("1 function is the same, with register numbers set aside.\n");
        assertThat(same.status()).isZero();
        Outcome other = diff("v_add_nc_u32 v1, s2, v0", "v_add_nc_u32 v1, v1, v0", "");
        assertThat(other.out()).endsWith("""
                @@ A 0x1514 a.s:16, B 0x1514 b.s:16 @@
                 v_lshlrev_b32_e32 v0, 2, v0
                 s_waitcnt lgkmcnt(0)
                - v_add_nc_u32_e32 v1, s2, v0
                + v_add_nc_u32_e32 v1, v1, v0
                 s_endpgm
                """);
        assertThat(other.status()).isEqualTo(1);
    }

    @Test
    void loopsAreComparedByTheirMix() throws IOException {
        String loop = "top: / v_not_b32 v1, v1 / %s / s_cbranch_scc1 top";
        assertThat(diff(
                                loop.formatted("v_rcp_f32 v1, v1"),
                                "s_nop 0 / " + loop.formatted("v_not_b32 v1, v1"),
                                "--brief")
                        .out())
                .contains(
                        "Loop at a.s:19, depth 1 A B\n vector ALU 1 2 +1 (+100.0%)\n transcendental 1 0 -1 (-100.0%)\n branch 1 1\n")
                .doesNotContain("@@");
        assertThat(diff("", loop.formatted(""), "").out()).contains("only in B");
    }

    @Test
    void storesOfOtherWidthsAgree() throws IOException {
        Outcome outcome = diff(STORE, "global_store_b8 v0, v1, s[0:1]", LAUNCH);
        assertThat(outcome.out()).contains("instructions executed 6 6").endsWith("The results agree.\n");
        assertThat(outcome.status()).isZero();
    }

    @Test
    void theFirstStoreThatDisagreesIsNamedInBoth() throws IOException {
        String rest = STORE + " / v_add_nc_u32 v1, 1, v1 / " + STORE;
        Outcome outcome = diff(STORE + " / " + rest, STORE + " / v_min_u32 v1, 20, v1 / " + rest, LAUNCH);
        assertThat(outcome.out())
                .containsSubsequence(
                        "3 of 8 elements of 'out' differ",
                        "first disagree on element 5 of 'out'",
                        "a.s:17:1: A stores 25 (store 2 of 3 to it)",
                        "work-item (5,0,0)",
                        "b.s:18:1: B stores 20 (store 2 of 3 to it)");
        assertThat(outcome.status()).isEqualTo(1);
    }

    @Test
    void aMissingStoreIsADisagreement() throws IOException {
        assertThat(diff(STORE, "", LAUNCH).out())
                .containsSubsequence("element 1 of", "A stores 1\n", "B never stores to it");
    }

    @Test
    void floatsMayDifferByTheTolerance() throws IOException {
        String a = "v_mov_b32 v1, 1.0 / " + STORE;
        String b = "v_mov_b32 v1, 1.001 / " + STORE;
        assertThat(diff(a, b, "--global-size=1 --arg=out=f32:1").out()).contains("B stores 1.001");
        assertThat(diff(a, b, "--global-size=1 --arg=out=f32:1 --tolerance=0.01")
                        .status())
                .isZero();
    }

    @Test
    void whatCannotBeComparedSaysWhy() throws IOException {
        Outcome fault = diff(STORE, STORE + " offset:64", LAUNCH);
        assertThat(fault.err()).contains("b.s:16", "[global-out-of-bounds]", "did not reach its end");
        assertThat(fault.status()).isEqualTo(2);
        assertThat(diff("", "", "--kernel=other").err()).contains("has no function 'other'");
        assertThat(diff("", "", "--check").err()).contains("--check belongs to a launch");
        assertThat(Outcome.of(new byte[0], "diff", "one").err()).contains("name two builds");
    }
}
