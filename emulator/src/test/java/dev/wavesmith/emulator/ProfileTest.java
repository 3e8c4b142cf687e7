package dev.wavesmith.emulator;

import static dev.wavesmith.emulator.Counters.Measure.ACTIVE_LANES;
import static dev.wavesmith.emulator.Counters.Measure.CACHE_LINE_BYTES;
import static dev.wavesmith.emulator.Counters.Measure.CACHE_LINE_BYTES_USED;
import static dev.wavesmith.emulator.Counters.Measure.ESTIMATED_CYCLES;
import static dev.wavesmith.emulator.Counters.Measure.EXECUTIONS;
import static dev.wavesmith.emulator.Counters.Measure.LDS_BANK_CONFLICTS;
import static dev.wavesmith.emulator.Counters.Measure.RESULT_STALL;
import static dev.wavesmith.emulator.Counters.Measure.VECTOR_MEMORY_STALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every expected count is worked out on paper. */
class ProfileTest {
    private static Profile profile(TestKernel kernel, boolean check) {
        Profiler profiler = new Profiler();
        kernel.launch(launch -> launch.profile(profiler));
        Outcome outcome = (check ? kernel.check() : kernel.run()).outcome();
        assertThat(outcome.completed()).isTrue();
        Profile profile = profiler.profiles().get(0);
        assertThat(profile.total().get(EXECUTIONS))
                .isEqualTo(outcome.statistics().waveInstructions());
        return profile;
    }

    private static Profile.Entry entry(Profile profile, String start) {
        return profile.instructions().stream()
                .filter(entry -> entry.text().startsWith(start))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    /** 9,000 turns are enough for the loop to be fused. */
    @ParameterizedTest
    @CsvSource({"5, false", "5, true", "9000, false"})
    void lanesFollowExecWithinAStretch(long turns, boolean check) {
        String body = "s_mov_b32 s8, 0 / loop: / v_xor_b32 v3, 1, v0 / v_cmpx_gt_u32 8, v3 / v_add_nc_u32 v2, 1, v0"
                + " / v_or_b32 v2, 1, v2 / s_mov_b32 exec_lo, 7 / v_not_b32 v4, v0 / s_mov_b32 exec_lo, -1"
                + " / s_add_u32 s8, s8, 1 / s_cmp_lt_u32 s8, " + turns + " / s_cbranch_scc1 loop";
        Profile profile = profile(new TestKernel("gfx1100", body).size(3, 32), check);
        assertThat(entry(profile, "v_cmpx").counters().get(ACTIVE_LANES)).isEqualTo(3 * turns * 32);
        assertThat(entry(profile, "v_or").counters().get(ACTIVE_LANES)).isEqualTo(3 * turns * 8);
        assertThat(entry(profile, "v_not").counters().get(ACTIVE_LANES)).isEqualTo(3 * turns * 3);
        assertThat(profile.loops()).singleElement().satisfies(loop -> {
            assertThat(loop.header().text()).startsWith("v_xor");
            assertThat(loop.counters().get(EXECUTIONS)).isEqualTo(3 * turns * 10);
        });
    }

    @Test
    void loopsNestAndABackwardJumpAloneIsNone() {
        String body = "s_branch far / back: / s_mov_b32 s8, 0 / outer: / s_mov_b32 s9, 0 / inner: / s_add_u32 s9, s9, 1"
                + " / s_cmp_lt_u32 s9, 4 / s_cbranch_scc1 inner / s_add_u32 s8, s8, 1 / s_cmp_lt_u32 s8, 3"
                + " / s_cbranch_scc1 outer / s_endpgm / far: / s_branch back";
        assertThat(profile(new TestKernel("gfx900", body), false).loops())
                .extracting(Profile.Loop::depth, loop -> loop.counters().get(EXECUTIONS))
                .containsExactly(tuple(1, 3L * (4 + 4 * 3)), tuple(2, 3L * 4 * 3));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStallNamesTheLoadThatItWaitsForAcrossABranch(boolean check) {
        String body = "global_load_dword v2, v1, s[4:5] / global_load_ubyte v3, v1, s[4:5] / s_branch next / s_nop 0"
                + " / next: / s_waitcnt vmcnt(1)";
        Profile profile = profile(new TestKernel("gfx900", body).size(2, 64), check);
        Profile.Entry wait = entry(profile, "s_waitcnt vmcnt(1)");
        // Of the first load's 320 cycles, the two loads and the branch take 4 each, and the jump 16.
        assertThat(wait.counters().get(VECTOR_MEMORY_STALL)).isEqualTo(2 * 292);
        assertThat(wait.counters().get(ESTIMATED_CYCLES)).isEqualTo(2 * (292 + 4));
        assertThat(wait.waitsFor())
                .isEqualTo(entry(profile, "global_load_dword").address());
    }

    @Test
    void aDependentInstructionWaitsForItsSource() {
        Profile profile = profile(new TestKernel("gfx1100", "v_rcp_f32 v2, v0 / v_not_b32 v3, v2"), false);
        assertThat(entry(profile, "v_not").counters().get(RESULT_STALL)).isEqualTo(9);
        assertThat(entry(profile, "v_not").waitsFor())
                .isEqualTo(entry(profile, "v_rcp").address());
    }

    @ParameterizedTest
    @CsvSource({
        "b32 v2, 4, 0",
        "b32 v2, 0, 0",
        "b32 v2, 8, 1",
        "b32 v2, 128, 31",
        "b32 v2, 132, 0",
        "b64 v[4:5], 8, 0",
        "b64 v[4:5], 128, 30"
    })
    void bankConflictsFollowTheStride(String load, int stride, int conflicts) {
        String body = "v_mul_u32_u24 v3, " + stride + ", v0 / ds_load_" + load + ", v3";
        Profile profile = profile(new TestKernel("gfx1100", body).lds(8192).size(2, 32), false);
        assertThat(entry(profile, "ds_load").counters().get(LDS_BANK_CONFLICTS)).isEqualTo(2L * conflicts);
    }

    /** The address is known before the loop's stretch, after it, or at neither end; 4 lanes are out of range. */
    @ParameterizedTest
    @CsvSource({"s_nop 0, s_nop 0", "'v_lshlrev_b32 v3, 3, v0', s_nop 0", "'v_lshlrev_b32 v3, 3, v0', 'v_mov_b32 v3, 0'"
    })
    void fusedLoadsAreCountedToo(String before, String after) {
        String body = "v_lshlrev_b32 v3, 3, v0 / s_mov_b32 s8, 0 / loop: / " + before
                + " / ds_load_2addr_b32 v[4:5], v3 offset1:1 / ds_load_b32 v6, v3 offset:OFFSET / s_waitcnt 0"
                + " / v_add_nc_u32 v2, v4, v6 / v_xor_b32 v2, v2, v5 / " + after
                + " / s_add_u32 s8, s8, 1 / s_cmp_lt_u32 s8, 9000 / s_cbranch_scc1 loop";
        for (int outside : new int[] {0, 4}) {
            Counters total = profile(
                            new TestKernel("gfx1100", body.replace("OFFSET", "" + 8 * outside)).lds(256), false)
                    .total();
            assertThat(total.get(LDS_BANK_CONFLICTS)).isEqualTo(9000 * 3);
            assertThat(total.get(Counters.Measure.LDS_READ)).isEqualTo(9000L * 4 * (3 * 32 - outside));
        }
    }

    @Test
    void anInstructionMayChangeItsStride() {
        String body = "v_mov_b32 v3, v1 / s_mov_b32 s8, 0 / loop: / ds_load_b32 v2, v3 / v_lshlrev_b32 v3, 1, v3"
                + " / s_add_u32 s8, s8, 1 / s_cmp_lt_u32 s8, 4 / s_cbranch_scc1 loop";
        assertThat(profile(new TestKernel("gfx1100", body).lds(8192), false)
                        .total()
                        .get(LDS_BANK_CONFLICTS))
                .isEqualTo(0 + 1 + 3 + 7);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | 4   | global_load_b32 v2, v3, s[4:5]                  | 128  | 128
            gfx1100 | 4   | global_load_b32 v2, v3, s[4:5] offset:4         | 256  | 128
            gfx1100 | 0   | global_load_b32 v2, v3, s[4:5]                  | 128  | 4
            gfx1100 | 128 | global_store_b8 v3, v0, s[4:5]                  | 4096 | 32
            gfx1100 | 16  | buffer_load_b128 v[4:7], v3, s[4:7], 0 offen    | 512  | 512
            gfx900  | 64  | global_load_dwordx2 v[4:5], v3, s[4:5]          | 4096 | 512
            """)
    void cacheLinesAreCountedOnceForAnExecution(String processor, int stride, String access, int touched, int used) {
        String body = "s_mov_b32 s8, " + stride + " / v_mul_u32_u24 v3, s8, v0 / " + access;
        Counters total = profile(new TestKernel(processor, body), false).total();
        assertThat(total.get(CACHE_LINE_BYTES)).isEqualTo(touched);
        assertThat(total.get(CACHE_LINE_BYTES_USED)).isEqualTo(used);
    }
}
