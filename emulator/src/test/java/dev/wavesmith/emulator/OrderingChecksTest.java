package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderingChecksTest {
    private static final String LOAD = "v_mov_b32 v2, 0 / s_load_dword s8, s[4:5], 0 / ";
    private static final List<Finding.Kind> MISSING_WAIT = List.of(Finding.Kind.MISSING_WAIT);

    @ParameterizedTest
    @CsvSource({
        "s_nop 0, 0, true",
        "s_nop 0, 3, true",
        "s_nop 0, 4, false",
        "s_waitcnt vmcnt(0), 0, true",
        "s_waitcnt lgkmcnt(0), 0, false"
    })
    void aStoreOvertakesAScalarLoadOfItsBytes(String between, int offset, boolean found) {
        String body = LOAD + between + " / global_store_byte v2, v2, s[4:5] offset:" + offset;
        assertThat(new TestKernel("gfx942", body).size(1, 1).check().kinds())
                .isEqualTo(found ? MISSING_WAIT : List.of());
    }

    /** Either wave may be the one that loads, and it waits before the other gets its turn. */
    @ParameterizedTest
    @CsvSource({"0, s_nop 0, true", "64, s_nop 0, true", "0, s_barrier, false", "64, s_barrier, false"})
    void aBarrierDoesNotWaitForAScalarLoad(int loader, String then, boolean found) {
        String body = "v_mov_b32 v2, 0 / v_readfirstlane_b32 s9, v0 / s_cmp_eq_u32 s9, " + loader
                + " / s_cbranch_scc0 other / "
                + LOAD + "s_barrier / s_waitcnt 0 / " + then + " / s_endpgm / other: / s_barrier / " + then
                + " / global_store_dword v2, v2, s[4:5]";
        assertThat(new TestKernel("gfx942", body).size(1, 128).check().kinds())
                .isEqualTo(found ? MISSING_WAIT : List.of());
    }

    @ParameterizedTest
    @CsvSource({"s_nop 0, true", "s_waitcnt 0, false"})
    void aReleaseDoesNotWaitForAScalarLoad(String before, boolean found) {
        String body = "v_mov_b32 v2, 0 / s_cmp_eq_u32 s2, 0 / s_cbranch_scc0 other / " + LOAD + before
                + " / global_store_dword v2, v2, s[4:5] offset:64 sc1 / s_waitcnt 0 / s_endpgm"
                + " / other: / global_load_dword v3, v2, s[4:5] offset:64 sc1 / s_waitcnt 0 / global_store_dword v2, v2, s[4:5]";
        TestKernel kernel = new TestKernel("gfx942", body).size(2, 1).launch(launch -> launch.threads(1));
        assertThat(kernel.check().kinds()).isEqualTo(found ? MISSING_WAIT : List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            global_load_dword v5, v2, s[4:5] | global_atomic_cmpswap v6, v2, v[4:5], s[4:5] sc0 |
            s_load_dword s8, s[4:5], 0       | global_atomic_cmpswap v6, v2, v[4:5], s[4:5] sc0 |
            global_load_dword v5, v2, s[4:5] | global_atomic_add v2, v4, s[4:5]                 | GLOBAL_RACE
            ds_read_b32 v5, v2               | ds_cmpst_rtn_b32 v6, v2, v5, v4                  |
            ds_read_b32 v5, v2               | ds_add_u32 v2, v4                                | LDS_RACE
            """)
    void theFirstGuessOfACompareAndSwapIsNoRace(String load, String atomic, Finding.@Nullable Kind kind) {
        String body = "v_mov_b32 v2, 0 / v_mov_b32 v4, 1 / v_mov_b32 v5, 0 / " + load + " / s_waitcnt 0 / " + atomic;
        TestKernel kernel = new TestKernel("gfx942", body).lds(4).size(2, 128).launch(launch -> launch.threads(1));
        assertThat(kernel.check().kinds()).isEqualTo(kind == null ? List.of() : List.of(kind));
    }
}
