package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ClustersTest {
    private static final String SYNC =
            "s_barrier_signal -1 / s_barrier_wait -1 / s_cmp_eq_u32 s2, 0 / s_cbranch_scc0 waits"
                    + " / s_barrier_signal -3 / waits: / s_barrier_wait -3 / ";
    private static final String INVALIDATE = "global_inv scope:SCOPE_SE / s_wait_loadcnt 0 / ";

    /** Four clusters of two workgroups of two waves. */
    private static TileKernel pairs(String body) {
        return new TileKernel(body).waves(2).grid(Dimensions.of(8)).launch(launch -> launch.cluster(Dimensions.of(2)));
    }

    /** Each work-item stores its place, and then copies that of a work-item so many workgroups away. */
    private static TileKernel exchange(String between, int distance) {
        return pairs(
                "s_and_b32 s8, ttmp6, 15 / s_lshl1_add_u32 s8, ttmp9, s8 / v_lshl_add_u32 v1, s8, 8, v1"
                        + " / global_store_b32 v1, v1, s[6:7] / s_wait_storecnt 0 / " + between + "v_xor_b32 v3, "
                        + 256 * distance
                        + ", v1 / global_load_b32 v2, v3, s[6:7] / s_wait_loadcnt 0 / global_store_b32 v1, v2, s[6:7] offset:4096");
    }

    @Test
    void theBarrierOrdersOneCluster() {
        TestKernel.Run run = exchange(SYNC + INVALIDATE, 1).check();
        assertThat(run.outcome().findings()).isEmpty();
        for (int item = 0; item < 512; item++) {
            assertThat(run.word(1024 + item)).isEqualTo(4 * item ^ 256);
        }
        assertThat(exchange(SYNC, 1).check().onlyFinding().detail()).contains("global_inv scope:SCOPE_SE");
        assertThat(exchange(INVALIDATE, 1).check().kinds()).containsOnly(Finding.Kind.GLOBAL_RACE);
        assertThat(exchange(SYNC + INVALIDATE, 2).check().kinds()).containsOnly(Finding.Kind.GLOBAL_RACE);
    }

    @Test
    void aCooperativeLaunchHasClustersToo() {
        TestKernel.Run run = exchange(SYNC + INVALIDATE, 1)
                .launch(launch -> launch.cluster(Dimensions.of(2)).cooperative(true))
                .check();
        assertThat(run.outcome().findings()).isEmpty();
        for (int item = 0; item < 512; item++) {
            assertThat(run.word(1024 + item)).isEqualTo(4 * item ^ 256);
        }
    }

    @Test
    void aWorkgroupKnowsItsPlaceAndBringsItsCluster() {
        String body =
                "s_getreg_b32 s8, hwreg(HW_REG_IB_STS2) / s_lshr_b32 s9, s8, 21 / s_lshl_b32 s9, s9, 4 / v_mov_b32 v1, s9"
                        + " / v_mov_b32 v4, ttmp6 / v_mov_b32 v5, ttmp7 / v_mov_b32 v6, ttmp9 / v_mov_b32 v7, s8"
                        + " / global_store_b128 v1, v[4:7], s[6:7]";
        TestKernel.Run run = new TileKernel(body)
                .grid(new Dimensions(9, 4, 8))
                .launch(launch ->
                        launch.cluster(new Dimensions(3, 2, 2)).onlyWorkgroups(List.of(new Dimensions(7, 2, 6))))
                .check();
        assertThat(run.outcome().findings()).isEmpty();
        assertThat(run.outcome().statistics().workgroups()).isEqualTo(12);
        assertThat(new int[] {run.word(32), run.word(33), run.word(34), run.word(35)})
                .containsExactly(0x0b112102, 0x30001, 2, 8 << 21 | 1 << 6);
    }

    @Test
    void theBarrierDoesNotWaitForWorkgroupsThatHaveEnded() {
        assertThat(pairs("s_bitcmp1_b32 ttmp6, 0 / s_cbranch_scc1 ends / " + SYNC + "ends:")
                        .check()
                        .kinds())
                .isEmpty();
    }

    @Test
    void misuse() {
        assertThat(pairs("s_barrier_signal -3 / s_barrier_wait -3").check().kinds())
                .contains(Finding.Kind.BARRIER_MISUSE);
        assertThat(pairs("s_barrier_wait -3").run().onlyFinding().detail())
                .contains("cluster's barrier, which has 0 of 2");
    }

    @Test
    void aMulticastNamesItsOwnWorkgroup() {
        String load = " / cluster_load_b32 v2, v1, s[4:5] / cluster_load_async_to_lds_b32 v1, v1, s[4:5]";
        assertThat(pairs("s_mov_b32 m0, 3" + load).check().kinds()).isEmpty();
        assertThat(pairs("s_mov_b32 m0, 1" + load).check().outcome().findings())
                .hasSize(2)
                .allMatch(finding -> finding.detail().contains("leaves out"));
        assertThat(pairs("s_mov_b32 m0, 7" + load)
                        .check()
                        .outcome()
                        .findings()
                        .get(0)
                        .detail())
                .contains("beyond");
    }

    @Test
    void sizesMustFit() {
        assertThatThrownBy(pairs("").grid(Dimensions.of(3))::run)
                .hasMessageContaining("cannot be cut into clusters of (2,1,1)");
        assertThatThrownBy(pairs("").launch(launch -> launch.cluster(new Dimensions(8, 4, 1)))::run)
                .hasMessageContaining("from 1 to 16 workgroups");
        assertThatThrownBy(new TestKernel("gfx1200", "").launch(launch -> launch.cluster(Dimensions.of(1)))::run)
                .hasMessage("gfx1200 has no clusters");
    }
}
