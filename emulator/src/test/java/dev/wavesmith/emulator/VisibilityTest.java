package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Finding.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What one wave may count on seeing of another's accesses, and what a finding says is missing. */
class VisibilityTest {
    private static void assertFinds(TestKernel kernel, @Nullable Kind kind, @Nullable String words) {
        TestKernel.Run run = kernel.check();
        if (kind == null) {
            assertThat(run.outcome().findings()).isEmpty();
            assertThat(run.outcome().isClean()).isTrue();
            return;
        }
        assertThat(run.kinds()).containsOnly(kind);
        assertThat(run.outcome().findings())
                .anyMatch(finding -> finding.other() != null && finding.detail().contains(words));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx900  | s_barrier                                              |              |
            gfx900  | s_nop 0                                                | GLOBAL_RACE  | races with a write by wave 0
            gfx1030 | s_waitcnt_vscnt null, 0 / s_barrier / buffer_gl0_inv   |              |
            gfx1030 | s_barrier / buffer_gl0_inv                             | MISSING_WAIT | s_waitcnt_vscnt
            gfx1030 | s_waitcnt_vscnt null, 0 / s_barrier                    | STALE_READ   | no buffer_gl0_inv
            gfx1030 | s_waitcnt_vscnt null, 0 / buffer_gl0_inv / s_barrier   | STALE_READ   | no buffer_gl0_inv
            """)
    void wavesExchangeGlobalDataAtABarrier(
            String processor, String between, @Nullable Kind kind, @Nullable String words) {
        String body = "global_store_dword v1, v0, s[4:5] / " + between
                + " / v_xor_b32 v3, 256, v1 / global_load_dword v2, v3, s[4:5]";
        assertFinds(new TestKernel(processor, body).size(1, 128), kind, words);
    }

    @Test
    void theModeDecidesWhetherAWorkgroupSharesItsCache() {
        String body =
                "global_store_dword v1, v0, s[4:5] / s_barrier / v_xor_b32 v3, 256, v1 / global_load_dword v2, v3, s[4:5]";
        assertFinds(new TestKernel("gfx1030", body).size(1, 128).with("workgroup_processor_mode", 0), null, null);
        assertFinds(new TestKernel("gfx90a", body).size(1, 128).with("tg_split", 1), Kind.MISSING_WAIT, "vmcnt");
    }

    /** One wave of each workgroup releases and acquires for all, as a grid barrier in memory does. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            buffer_wbl2 sc1 / s_waitcnt 0 | s_waitcnt 0 / buffer_inv sc1 |              |
            s_waitcnt 0                   | s_waitcnt 0 / buffer_inv sc1 | STALE_READ   | no buffer_wbl2 sc1
            buffer_wbl2 sc1 / s_waitcnt 0 | buffer_inv sc1 / s_waitcnt 0 | STALE_READ   | no buffer_inv sc1
            buffer_wbl2 sc1               | s_waitcnt 0 / buffer_inv sc1 | MISSING_WAIT | before its wave's release
            """)
    void aReleaseCoversTheWorkgroup(String release, String acquire, @Nullable Kind kind, @Nullable String words) {
        String body = "s_lshl_b32 s8, s2, 9 / v_add_u32 v3, s8, v1 / global_store_dword v3, v0, s[4:5] / s_barrier"
                + " / v_cmp_eq_u32 vcc, 0, v0 / s_and_saveexec_b64 s[10:11], vcc / s_cbranch_execz rest / v_mov_b32 v4, 1 / "
                + release + " / global_atomic_add v1, v4, s[4:5] offset:4000"
                + " / spin: / global_load_dword v5, v1, s[4:5] offset:4000 sc1 / " + acquire
                + " / v_cmp_ne_u32 vcc, 4, v5 / s_cbranch_vccnz spin"
                + " / rest: / s_mov_b64 exec, -1 / s_barrier / v_xor_b32 v3, 512, v3 / global_load_dword v2, v3, s[4:5]";
        TestKernel kernel = new TestKernel("gfx942", body).size(4, 128).launch(launch -> launch.cooperative(true));
        if (kind == Kind.MISSING_WAIT) {
            // The second wave's stores were passed on, and only lack their write-back.
            assertThat(kernel.check().outcome().findings())
                    .anyMatch(finding -> finding.detail().contains(words));
        } else {
            assertFinds(kernel, kind, words);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s_waitcnt 0 / s_dcache_inv | s_load_dword s8, s[4:5], 4         |              |
            s_waitcnt 0                | s_load_dword s8, s[4:5], 4 glc     |              |
            s_waitcnt 0                | s_load_dwordx2 s[8:9], s[4:5], 0   |              |
            s_waitcnt 0                | s_load_dword s8, s[4:5], 4         | STALE_READ   | no s_dcache_inv
            s_nop 0                    | s_load_dword s8, s[4:5], 4 glc     | MISSING_WAIT | its own wave's store
            """)
    void theScalarUnitDoesNotSeeVectorStores(String between, String load, @Nullable Kind kind, @Nullable String words) {
        String body = "global_store_dword v1, v0, s[4:5] offset:4 / " + between + " / " + load
                + " / s_waitcnt 0 / v_mov_b32 v2, s8";
        assertFinds(new TestKernel("gfx900", body), kind, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ds_add_u32 v3, v4 | ds_add_rtn_u32 v5, v3, v4 / s_waitcnt 0          |
            ds_add_u32 v3, v4 | ds_add_rtn_u32 v5, v3, v4 offset:4 / s_waitcnt 0 | LDS_RACE
            ds_write_b32 v3, v4 | spin: / ds_read_b32 v5, v3 / s_waitcnt 0 / v_cmp_ne_u32 vcc, 1, v5 / s_cbranch_vccnz spin |
            ds_write_b32 v3, v4 | ds_read_b32 v5, v3 / s_waitcnt 0               | LDS_RACE
            """)
    void onlyTheSameWordOfLdsOrdersWaves(String raise, String await, @Nullable Kind kind) {
        String body = "v_readfirstlane_b32 s8, v0 / s_mov_b64 exec, 1 / v_mov_b32 v3, 0 / v_mov_b32 v4, 1"
                + " / s_cmp_eq_u32 s8, 0 / s_cbranch_scc0 reader / ds_write_b32 v3, v4 offset:8 / " + raise
                + " / s_endpgm / reader: / " + await + " / ds_read_b32 v2, v3 offset:8";
        assertFinds(new TestKernel("gfx900", body).lds(12).size(1, 128), kind, "races with");
    }

    @ParameterizedTest
    @CsvSource({"v0, GLOBAL_RACE", "v3,"})
    void lanesStoreToOneWord(String value, @Nullable Kind kind) {
        String body =
                "v_lshrrev_b32 v3, 1, v0 / v_lshlrev_b32 v4, 2, v3 / global_store_dword v4, " + value + ", s[4:5]";
        assertFinds(new TestKernel("gfx900", body), kind, "lanes 0 and 1");
    }

    /** By the last round the loop runs fused, and its loads are no longer seen one by one. */
    @ParameterizedTest
    @CsvSource({"s_nop 0, LDS_RACE", "s_barrier,"})
    void aStoreMeetsTheLoadsOfAHotLoop(String last, @Nullable Kind kind) {
        String body =
                "ds_write_b32 v1, v0 / v_xor_b32 v3, 256, v1 / v_mov_b32 v2, 0 / s_mov_b32 s8, 20000 / s_waitcnt 0"
                        + " / loop: / s_barrier / ds_read_b32 v4, v3 / s_waitcnt lgkmcnt(0) / v_add_u32 v2, v2, v4 / v_xor_b32 v2, v2, v0"
                        + " / s_sub_u32 s8, s8, 1 / s_cbranch_scc0 loop / " + last + " / ds_write_b32 v1, v2";
        assertFinds(new TestKernel("gfx900", body).lds(512).size(1, 128), kind, "races with a read");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            buffer_wbinvl1_vol                                                   |
            buffer_wbinvl1_vol / global_load_dword v5, v1, s[4:5] offset:64      | STALE_READ
            s_nop 0                                                              | STALE_READ
            """)
    void anInvalidationMayComeJustBeforeTheGridsBarrier(String before, @Nullable Kind kind) {
        String body = "v_lshlrev_b32_e64 v3, 2, s2 / global_store_dword v3, v0, s[4:5] / s_waitcnt 0 / " + before
                + " / s_mov_b32 m0, 0 / v_mov_b32 v4, 1 / ds_gws_barrier v4 gds / s_waitcnt 0"
                + " / v_xor_b32 v3, 4, v3 / global_load_dword v2, v3, s[4:5]";
        assertFinds(
                new TestKernel("gfx900", body).size(2, 1).launch(launch -> launch.cooperative(true)),
                kind,
                "no buffer_wbinvl1_vol");
    }

    @Test
    void aRaceNamesBothWorkItems() {
        String body = "v_cmp_eq_u32 vcc, 69, v0 / global_store_dword v1, v0, s[4:5] / s_mov_b64 exec, vcc"
                + " / v_mov_b32 v3, 36 / global_load_dword v2, v3, s[4:5]";
        Finding race = new TestKernel("gfx900", body).size(1, 128).check().onlyFinding();
        assertThat(race.site().workItem().x()).isEqualTo(69);
        assertThat(Objects.requireNonNull(race.other()).workItem().x()).isEqualTo(9);
    }

    @Test
    void aLoadIsFollowedToItsRegistersOtherName() {
        String body = "global_load_dword a0, v1, s[4:5] / v_mov_b32 v2, v48";
        assertThat(new TestKernel("gfx942", body).check().kinds()).containsExactly(Kind.MISSING_WAIT);
    }

    @Test
    void aLaunchListsWhatItTouched() {
        List<Touch> touches = new ArrayList<>();
        String body = "global_load_dword v2, v1, s[4:5] / global_store_byte v0, v0, s[4:5] offset:1001";
        new TestKernel("gfx900", body)
                .size(1, 128)
                .launch(launch -> launch.touches(touches::add))
                .check();
        assertThat(touches).extracting(Touch::size).containsExactly(512L, 128L);
        assertThat(touches).extracting(Touch::writes).containsExactly(false, true);
        assertThat(touches.get(1).address() - touches.get(0).address()).isEqualTo(1001);
        assertThat(touches.get(1).site().instruction()).startsWith("global_store_byte");
    }
}
