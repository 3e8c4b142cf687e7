package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The waits that only gfx1250 needs. */
class Gfx1250ChecksTest {
    private static final String MULTI_GROUP = "s_setreg_imm32_b32 hwreg(1, 25, 1), 1 / ";

    private static String expand(String body) {
        return body.replace("LOAD", "global_load_b32 v2, v1, s[4:5]")
                .replace("OTHER", "global_load_b32 v3, v1, s[8:9]")
                .replace("STORE", "global_store_b32 v1, v0, s[4:5]")
                .replace("ATOMIC", "global_atomic_add_u32 v1, v0, s[4:5] offset:512");
    }

    /** Checks it both at full speed and step by step. */
    private static void expect(TestKernel kernel, String expected) {
        for (TestKernel.Run run : List.of(kernel.check(), kernel.stepByStep().check())) {
            if (expected == null) {
                assertThat(run.outcome().findings()).isEmpty();
            } else {
                assertThat(run.onlyFinding().detail()).contains(expected);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LOAD / v_mov_b32 v1, 0                                      | v1 is overwritten
            STORE / v_mov_b32 v0, 0                                     | v0 is overwritten
            STORE / s_mov_b32 exec_lo, 1                                | exec_lo is overwritten
            STORE / v_cmpx_eq_u32 0, v0                                 | exec_lo is overwritten
            STORE / ds_swizzle_b32 v0, v1                               | v0 is overwritten
            LOAD / s_wait_xcnt 0 / v_mov_b32 v1, 0                      |
            LOAD / OTHER / s_wait_xcnt 1 / s_mov_b32 s4, 0              |
            LOAD / OTHER / s_wait_xcnt 1 / s_mov_b32 s8, 0              | s8 is overwritten
            LOAD / OTHER / s_wait_loadcnt 1 / s_mov_b32 s4, 0           |
            OTHER / STORE / s_wait_loadcnt 0 / v_mov_b32 v0, 0          | v0 is overwritten
            OTHER / STORE / s_wait_storecnt 0 / s_mov_b32 s8, 0         |
            LOAD / global_load_b32 v1, v1, s[4:5]                       |
            LOAD / global_load_b32 v1, v0, s[8:9] / s_mov_b32 s4, 0     |
            LOAD / global_load_b32 v1, v0, s[8:9] / s_mov_b32 s8, 0     | s8 is overwritten
            LOAD / s_branch 0 / v_mov_b32 v1, 0                         |
            LOAD / s_set_vgpr_msb 0 / v_mov_b32 v1, 0                   |
            LOAD / s_get_pc_i64 s[12:13] / v_mov_b32 v1, 0              | v1 is overwritten
            LOAD / s_load_b32 s12, s[8:9], 0 / v_mov_b32 v1, 0          |
            s_load_b32 s12, s[8:9], 0 / s_mov_b32 s8, 0                 | s8 is overwritten
            s_load_b32 s12, s[8:9], 0 / s_load_b32 s8, s[4:5], 0        | s8 is overwritten
            s_load_b32 s12, s[8:9], 0 / s_load_b32 s13, s[4:5], 0 / s_wait_xcnt 1 / s_mov_b32 s8, 0 | s8 is overwritten
            s_load_b32 s12, s[8:9], 0 / s_wait_kmcnt 0 / s_mov_b32 s8, 0 |
            LOAD / ATOMIC                                               | done twice (xcnt)
            LOAD / s_wait_xcnt 0 / ATOMIC / ATOMIC                      |
            """)
    void replayInMultiGroupMode(String body, String expected) {
        expect(new TestKernel("gfx1250", MULTI_GROUP + "s_mov_b64 s[8:9], s[4:5] / " + expand(body)), expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LOAD / v_mov_b32 v1, 0          |
            LOAD / v_mov_b32 v3, 0 / ATOMIC |
            LOAD / ATOMIC                   | done twice (xcnt)
            """)
    void replayInSingleGroupMode(String body, String expected) {
        expect(new TestKernel("gfx1250", expand(body)), expected);
    }

    @ParameterizedTest
    @CsvSource({"0,", "12, ttmp6 is read before it is written"})
    void outsideAClusterOnlyThePositionInItIsSet(int bit, String expected) {
        expect(new TestKernel("gfx1250", "v_bfe_u32 v2, ttmp6, " + bit + ", 12" + TestKernel.STORE), expected);
    }

    /** Each of two waves reads what the other wrote before the barrier. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ds_store_b32 v1, v0 / s_wait_dscnt 0 | ds_load_b32 v2, v3 |
            ds_store_b32 v1, v0                  | ds_load_b32 v2, v3 | not waited for (s_wait_dscnt)
            ds_store_b32 v1, v0 / ds_store_b32 v1, v0 offset:256 / s_wait_dscnt 1 | ds_load_b32 v2, v3 |
            ds_store_b32 v1, v0 | s_wait_dscnt 0 / s_barrier_signal -1 / s_barrier_wait -1 / ds_load_b32 v2, v3 |
            STORE / s_wait_storecnt 0            | global_load_b32 v2, v3, s[4:5] |
            STORE                                | global_load_b32 v2, v3, s[4:5] | not waited for (s_wait_storecnt)
            """)
    void aBarrierPassesOnOnlyFinishedStores(String before, String after, String expected) {
        String body =
                "v_xor_b32 v3, 128, v1 / " + expand(before) + " / s_barrier_signal -1 / s_barrier_wait -1 / " + after;
        expect(new TestKernel("gfx1250", body).lds(512).size(1, 64), expected);
    }
}
