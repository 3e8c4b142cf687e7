package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The edges of the short cuts for accesses that all lanes make together. */
class WholeWaveAccessTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 32, 36, 44, 48, 256})
    void wideBufferLoadIsCheckedDwordByDword(int bytes) {
        String body = "v_mov_b32 v2, 1" + TestKernel.STORE + "s_mov_b32 s6, " + bytes + " / v_lshlrev_b32 v3, 4, v0"
                + " / buffer_load_dwordx4 v[2:5], v3, s[4:7], s3 offen / s_waitcnt 0 / s_mov_b32 s6, -1"
                + " / v_add3_u32 v2, v2, v3, v4 / v_add_u32 v2, v2, v5";
        int[] sums = TestKernel.lanes("gfx900", body);
        for (int lane = 0; lane < sums.length; lane++) {
            assertThat(sums[lane]).isEqualTo(Math.max(0, Math.min(4, bytes / 4 - 4 * lane)));
        }
    }

    @Test
    void wideBufferStoreAtMinusOneIsDroppedWhole() {
        String body = "v_mov_b32 v2, 1" + TestKernel.STORE + "v_mov_b32 v3, -1 / v_mov_b32 v4, -1 / v_mov_b32 v5, -1"
                + " / s_mov_b32 s6, 256 / buffer_store_dwordx2 v[4:5], v3, s[4:7], 0 offen / s_waitcnt 0"
                + " / s_mov_b32 s6, -1 / buffer_load_dword v2, v1, s[4:7], s3 offen / s_waitcnt 0";
        assertThat(TestKernel.lanes("gfx900", body)).containsOnly(1);
    }

    @Test
    void offsetFromAScalarBaseDoesNotWrapRound() {
        TestKernel kernel = new TestKernel(
                "gfx900",
                "s_add_u32 s4, s4, 512 / s_addc_u32 s5, s5, 0 / v_sub_u32 v3, 8, v1 / global_load_dword v2, v3, s[4:5]");
        assertThat(kernel.run().kinds()).containsExactly(Finding.Kind.GLOBAL_OUT_OF_BOUNDS);
    }

    @Test
    void ldsTakesValuesThatStraddleDwords() {
        String body = "v_mov_b32 v2, 0 / v_mov_b32 v3, 0 / v_lshlrev_b32 v4, 3, v0 / ds_write_b64 v4, v[2:3]"
                + " / v_mov_b32 v3, 0xaabbccdd / ds_write_b16 v4, v3 offset:3 / ds_read_b32 v2, v4 offset:2";
        assertThat(TestKernel.lanes("gfx900", body)).containsOnly(0x00ccdd00);
    }
}
