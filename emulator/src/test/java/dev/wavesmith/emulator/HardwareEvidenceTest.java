package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where measurements or AMD's shipped code say more than the manuals, or something else. */
class HardwareEvidenceTest {
    private static final String SWAP = " quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf";

    /** Lane 0's v2. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx942  | v_mov_b32 v4, -1 / v_mov_b32 v5, 0x3fefffff / v_rcp_f64 v[2:3], v[4:5]                    | 1
            gfx942  | v_mov_b32 v50, 7 / v_accvgpr_read_b32 v2, a2                                              | 7
            gfx1100 | v_div_scale_f32 v4, s8, 1.0, 0, 1.0 / v_and_b32 v2, s8, 1                                 | 1
            gfx1100 | v_div_scale_f32 v4, s8, 0, 1.0, 0 / v_and_b32 v2, s8, 1                                   | 1
            gfx1100 | v_mov_b32 v3, 0x800000 / v_div_scale_f32 v4, s8, v3, 1.0, v3 / v_and_b32 v2, s8, 1        | 1
            gfx1100 | v_mov_b32 v3, 0x800000 / v_div_scale_f32 v4, s8, v3, v3, v3 / v_and_b32 v2, s8, 1         | 0
            gfx1200 | v_mov_b32 v3, 0x3fff / v_mov_b32 v4, 0x3f83 / v_mov_b32 v2, 0 / v_dot2_bf16_bf16 v2, v3, v4, 0 | 0x4002
            gfx1100 | v_mov_b32 v3, 5 / ds_store_b32 v1, v3 / .long 0xd8000000, 0x02090301 / ds_load_b32 v2, v1 | 10
            gfx942  | v_mov_b32 v2, 1 / s_setvskip 4, 2 / v_mov_b32 v2, 2 / ds_read_b32 v2, v1 / s_setvskip 4, 1 / v_add_u32 v2, 4, v2 | 5
            """)
    void results(String processor, String body, String expected) {
        assertThat(TestKernel.lanes(processor, body)[0]).isEqualTo(Integer.decode(expected));
    }

    /** Lane 0 has 0 and 1 as its sources, and lane 1 has 1 and 5. */
    @ParameterizedTest
    @CsvSource({
        "gfx1100, v_subrev_nc_u32, 5",
        "gfx900, v_subrev_u32, 5",
        "gfx900, v_sub_u32, 0",
        "gfx900, v_lshlrev_b32, 5",
        "gfx1100, v_lshlrev_b32, 2",
        "gfx900, v_subrev_f32, 0"
    })
    void dppMovesTheSecondSourceOfSomeReversedInstructions(String processor, String name, int expected) {
        String body = "v_or_b32 v3, 1, v1 / " + name + "_dpp v2, v0, v3" + SWAP;
        assertThat(TestKernel.lanes(processor, body)[0]).isEqualTo(expected);
    }

    @Test
    void aSkippedLoadIsNotCounted() {
        String body = "buffer_load_dword v2, v1, s[4:7], s3 offen / s_setvskip 1, 0"
                + " / buffer_load_dword v3, v1, s[4:7], s3 offen / s_setvskip 0, 0 / s_waitcnt vmcnt(1) / v_mov_b32 v4, v2";
        assertThat(new TestKernel("gfx942", body).check().kinds()).containsExactly(Finding.Kind.MISSING_WAIT);
    }

    @Test
    void deepSparseProductsTakeBInHalves() {
        // A has 1 at k = 64, first in lane 32. B holds each register's number, and 8 more for each group of lanes.
        StringBuilder body =
                new StringBuilder("v_cmp_eq_u32 vcc, 32, v0 / v_cndmask_b32 v8, 0, 1, vcc / v_mov_b32 v3, 0x44444444"
                        + " / v_lshrrev_b32 v20, 4, v0 / v_lshlrev_b32 v20, 3, v20");
        for (int register : new int[] {4, 5, 6, 7, 9, 10, 11}) {
            body.append(" / v_mov_b32 v").append(register).append(", 0");
        }
        for (int i = 0; i < 8; i++) {
            body.append(" / v_add_u32 v").append(12 + i).append(", ").append(i).append(", v20");
        }
        body.append(" / v_smfmac_i32_16x16x128_i8 v[4:7], v[8:11], v[12:19], v3 / v_mov_b32 v2, v4");
        assertThat(TestKernel.lanes("gfx950", body.toString())[0]).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({"v[8:15], true", "v[16:23], false"})
    void wmmaHalvesMayOrderKAlike(String right, boolean legal) {
        StringBuilder body =
                new StringBuilder("v_cmp_gt_u32 vcc_lo, 16, v0 / v_mov_b32 v3, 0x3c003c00 / v_mov_b32 v4, 0x40004000");
        for (int i = 0; i < 8; i++) {
            body.append(" / v_cndmask_b32 v")
                    .append(8 + i)
                    .append(i < 4 ? ", v3, v4" : ", v4, v3")
                    .append(", vcc_lo");
            body.append(" / v_mov_b32 v").append(16 + i).append(i < 4 ? ", v3" : ", v4");
        }
        body.append(" / v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], ")
                .append(right)
                .append(", 0 / v_mov_b32 v2, v24");
        TestKernel.Run run = new TestKernel("gfx1100", body + TestKernel.STORE).run();
        assertThat(run.kinds()).isEqualTo(legal ? List.of() : List.of(Finding.Kind.ILLEGAL_INSTRUCTION));
        assertThat(Float.intBitsToFloat(run.word(0))).isEqualTo(legal ? 40 : 0);
    }
}
