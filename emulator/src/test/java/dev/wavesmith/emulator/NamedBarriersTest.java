package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamedBarriersTest {
    private static final String BARRIER = "s_barrier_signal -1 / s_barrier_wait -1 / ";

    /** Waves 0 and 1 have barrier 1, and waves 2 and 3 barrier 2. Each then reads what another stored. */
    private static TestKernel.Run pairs(int otherWave) {
        return new TileKernel(
                        "s_lshr_b32 s8, s2, 1 / s_add_co_u32 m0, s8, 0x20001 / s_barrier_init m0 / s_barrier_join m0 / "
                                + BARRIER
                                + "ds_store_b32 v1, v0 / s_wait_dscnt 0 / s_barrier_signal m0 / s_barrier_wait 1"
                                + " / v_xor_b32 v3, " + 128 * otherWave + ", v1 / ds_load_b32 v2, v3 / s_wait_dscnt 0"
                                + " / global_store_b32 v1, v2, s[6:7]")
                .waves(4)
                .check();
    }

    @Test
    void aBarrierOrdersOnlyItsMembers() {
        TestKernel.Run run = pairs(1);
        assertThat(run.outcome().findings()).isEmpty();
        for (int item = 0; item < 128; item++) {
            assertThat(run.word(item)).isEqualTo(item ^ 32);
        }
        assertThat(pairs(2).kinds()).contains(Finding.Kind.LDS_RACE);
    }

    @Test
    void leavingCompletesTheBarrierAndTheStateCanBeRead() {
        TestKernel.Run run = new TileKernel("s_mov_b32 m0, 0x20003 / s_barrier_init m0 / s_barrier_join 3 / " + BARRIER
                        + "s_cmp_eq_u32 s2, 0 / s_cbranch_scc1 leaves / s_barrier_signal 3 / s_get_barrier_state s8, 3"
                        + " / s_wait_kmcnt 0 / s_barrier_signal -1 / s_barrier_wait 1 / v_mov_b32 v2, s8"
                        + " / global_store_b32 v1, v2, s[6:7] / s_endpgm / leaves: / " + BARRIER + "s_barrier_leave")
                .waves(2)
                .check();
        assertThat(run.outcome().findings()).isEmpty();
        assertThat(run.word(32)).isEqualTo(0x01010021);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s_mov_b32 m0, 0x30001 / s_barrier_join 1 / s_barrier_signal m0 / s_barrier_wait 1 | BARRIER_NOT_REACHED | has 2 of 3 signals
            s_barrier_join 1 / s_barrier_wait 1                               | BARRIER_NOT_REACHED | has no member count
            s_barrier_wait 1                                                  | BARRIER_MISUSE | joined no named barrier
            s_barrier_signal 5                                                | BARRIER_MISUSE | the descriptor asks for 4
            s_mov_b32 m0, 0x20001 / s_barrier_init m0 / s_barrier_signal 1    | BARRIER_MISUSE | which are lost
            s_cmp_eq_u32 s2, 0 / s_cselect_b32 m0, 0x20001, 1 / s_barrier_signal m0 | BARRIER_MISUSE | nothing orders
            """)
    void misuse(String body, Finding.Kind kind, String detail) {
        Finding finding = new TileKernel(body).waves(2).check().onlyFinding();
        assertThat(finding.kind()).isEqualTo(kind);
        assertThat(finding.detail()).contains(detail);
    }

    @Test
    void aLoneWaveNeverWaits() {
        assertThat(new TileKernel("s_barrier_join 1 / s_barrier_wait 1 / s_barrier_wait -3")
                        .check()
                        .kinds())
                .isEmpty();
    }
}
