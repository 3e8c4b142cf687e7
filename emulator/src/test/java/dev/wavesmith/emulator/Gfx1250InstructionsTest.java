package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arithmetic that is new in gfx1250, against values worked out from the CDNA 5 manual's definitions. */
class Gfx1250InstructionsTest {
    /** Lane 0's v2, after v3, v4 and v5 got the sources and v2 got 0xaaaabbbb. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v_mad_u32 v2, v3, v4, v5               | 0x10001, 0x10001, 5         | 00020006
            v_add_max_i32 v2, v3, v4, v5           | 0x7fffffff, 2, 0            | 7fffffff
            v_add_min_i32 v2, v3, v4, v5           | -5, 2, 7                    | fffffffd
            v_add_min_i32 v2, v3, v4, v5 clamp     | -5, 2, 7                    | 00000000
            v_add_min_u32 v2, v3, v4, v5           | -1, 2, 7                    | 00000007
            v_pk_add_max_u16 v2, v3, v4, v5        | 0xffff0001, 0x20002, 0x10009 | ffff0009
            v_pk_add_min_i16 v2, v3, v4, v5        | 0x80000001, 0xffff0002, 9   | 80000003
            v_pk_max3_i16 v2, v3, v4, v5           | 0xfffe0001, 0xfffd0005, 0xfffc0002 | fffe0005
            v_pk_max3_i16 v2, v3, v4, v5 clamp     | 0xfffe0001, 0xfffd0005, 0xfffc0002 | 00000005
            v_pk_min3_num_f16 v2, v3, v4, v5       | 0x7e004000, 0x42003c00, 0x44004200 | 42003c00
            v_sat_pk4_i4_i8 v2, v3                 | 0x7f80fd03, 0, 0            | aaaa78d3
            v_sat_pk4_u4_u8 v2, v3                 | 0x10800e00, 0, 0            | aaaaffe0
            v_ashr_pk_i8_i32 v2, v3, v4, v5        | 0x1000, -8, 2               | aaaafe7f
            v_ashr_pk_u8_i32 v2, v3, v4, v5 op_sel:[0,0,0,1] | 0x1000, -8, 2     | 00ffbbbb
            # Both halves of a pair read before either writes.
            v_dual_fma_f32 v3, -v3, v4, v5 :: v_dual_bitop2_b32 v2, v3, v5 bitop3:0x14 | 2.0, 4.0, 1.0 | 7f800000
            v_dual_mov_b32 v6, v3 :: v_dual_ashrrev_i32 v2, v4, v5                     | 0, 4, -32     | fffffffe
            v_dual_add_f64 v[4:5], v[4:5], v[4:5] :: v_dual_mov_b32 v2, v3             | 7, 0, 0       | 00000007
            # bf16 rounds to nearest and keeps denormals in every mode.
            v_pk_add_bf16 v2, v3, v4               | 0x3f813f80, 0x3b803b80, 0   | 3f823f80
            s_round_mode 5 / s_denorm_mode 0 / v_pk_add_bf16 v2, v3, v4 | 0x13f80, 0x13b80, 0 | 00023f80
            v_pk_fma_bf16 v2, v3, v4, v5 neg_hi:[0,0,1] | 0x40004000, 0x40404040, 0x3f803f80 | 40a040e0
            v_pk_mul_bf16 v2, v3, v4 clamp         | 0x4000bf80, 0x40003f80, 0   | 3f800000
            v_pk_mul_bf16 v2, v3, v4               | 0x7f007f80, 0x40004000, 0   | 7f807f80
            s_setreg_imm32_b32 hwreg(1, 23, 1), 1 / v_pk_mul_bf16 v2, v3, v4 | 0x7f007f80, 0x40004000, 0 | 7f7f7f80
            v_pk_max_num_bf16 v2, v3, v4           | 0x7fc08000, 0xbf800000, 0   | bf800000
            v_rcp_bf16 v2, v3                      | 0x4040, 0, 0                | aaaa3eab
            v_exp_bf16 v2, v3                      | 0x4040, 0, 0                | aaaa4100
            v_sin_bf16 v2, v3                      | 0x3e80, 0, 0                | aaaa3f80
            v_fma_mix_f32_bf16 v2, v3, v4, v5 op_sel:[1,0,0] op_sel_hi:[1,1,0] | 0x40000000, 0x4040, 1.0 | 40e00000
            v_fma_mixhi_bf16 v2, v3, v4, v5        | 2.0, 4.0, 1.0               | 4110bbbb
            # A bf16 operand gets the f32 constant.
            v_pk_add_bf16 v2, v3, 1.0 op_sel:[0,1] | 0x40003f80, 0, 0            | 40404000
            v_pk_add_bf16 v2, v3, 1.0 op_sel_hi:[1,0] | 0x40003f80, 0, 0         | 40003f80
            v_pk_fmac_f16 v2, 0x3c003c00, v3       | 0x78007800, 0, 0            | 78007800
            s_sendmsg_rtn_b32 s8, 135 / s_wait_kmcnt 0 / v_mov_b32 v2, s8 | 0, 0, 0 | 00000000
            s_setreg_imm32_b32 hwreg(26, 0, 3), 6 / s_getreg_b32 s8, hwreg(26, 1, 2) / v_mov_b32 v2, s8 | 0, 0, 0 | 00000003
            v_tanh_f32 v2, v3                      | 0x80000001, 0, 0            | 80000001
            v_tanh_f32 v2, v3                      | 0xc1000000, 0, 0            | bf800000
            v_tanh_f16 v2, v3                      | 0x3c00, 0, 0                | aaaa3a18
            s_round_mode 15 / v_cvt_pk_f16_f32 v2, v3, v4 | 0x3f801fff, 1.0, 0   | 3c003c01
            v_cvt_sr_pk_bf16_f32 v2, v3, v4, v5    | 0x3f808000, 0x3f808000, 0x7fff8000 | 3f803f81
            """)
    void dwordResult(String code, String sources, String expected) {
        String setUp = "v_mov_b32 v2, 0xaaaabbbb / v_mov_b32 v3, %s / v_mov_b32 v4, %s / v_mov_b32 v5, %s / "
                .formatted((Object[]) sources.split(", ", -1));
        assertThat("%08x".formatted(TestKernel.lanes("gfx1250", setUp + code)[0]))
                .isEqualTo(expected);
    }

    /** v[8:9], after v[10:11] and v[12:13] got the sources. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v_add_nc_u64 v[8:9], v[10:11], v[12:13]       | 0xffffffff, 1              | 0000000100000000
            v_add_nc_u64 v[8:9], v[10:11], v[12:13] clamp | -2, 5                      | ffffffffffffffff
            v_sub_nc_u64 v[8:9], v[10:11], v[12:13] clamp | 5, -2                      | 0000000000000000
            v_sub_nc_u64 v[8:9], 0x123456789, v[12:13]    | 0, 9                       | 0000000123456780
            v_mul_u64 v[8:9], v[10:11], v[12:13]          | 0x100000003, 0x200000005   | 0000000b0000000f
            v_min_u64 v[8:9], v[10:11], v[12:13]          | -1, 5                      | 0000000000000005
            v_max_u64 v[8:9], v[10:11], v[12:13]          | -1, 5                      | ffffffffffffffff
            v_min_i64 v[8:9], v[10:11], v[12:13]          | -1, 5                      | ffffffffffffffff
            v_mad_nc_u64_u32 v[8:9], v10, v11, v[12:13]   | 0x2ffffffff, 3             | 0000000200000001
            v_mad_nc_i64_i32 v[8:9], v10, v11, v[12:13]   | 0x2ffffffff, 1             | ffffffffffffffff
            v_fmaak_f64 v[8:9], v[10:11], v[12:13], 0x3ff0000000000001 | 0, 0          | 3ff0000000000001
            v_fmamk_f64 v[8:9], v[10:11], 0x4008000000000000, v[12:13] | 2.0, 1.0      | 401c000000000000
            v_perm_pk16_b4_u4 v[8:9], v11, v10, v[12:13]  | 0x0123456789abcdef, 0xf081 | ffffffffffff0f7e
            v_perm_pk16_b6_u4 v[8:10], v11, v[10:11], v[12:13] | 0xf000000200000040, 0xfa1 | 000000000003cbc1
            v_perm_pk16_b8_u4 v[6:9], v[10:11], 0, v[12:13] | 0x1122334455667788, 0x8f00000009 | 0000000000008811
            # Packed f32 reads one dword of a scalar.
            s_mov_b32 s8, 2.0 / v_pk_mul_f32 v[8:9], v[10:11], s[8:9] op_sel_hi:[1,0] | 0x404000003f800000, 0 | 40c0000040000000
            v_pk_add_f32 v[8:9], v[10:11], 1.0            | 0x404000003f800000, 0      | 4080000040000000
            v_pk_add_f32 v[8:9], v[10:11], 0x40400000     | 0x404000003f800000, 0      | 40c0000040800000
            s_mov_b64 s[8:9], 0x123456789abc / v_mov_b64 v[8:9], s[8:9] | 0, 0         | 0000123456789abc
            v_mov_b64 v[8:9], 1 / s_add_pc_i64 4 / v_mov_b64 v[8:9], 2  | 0, 0         | 0000000000000001
            """)
    void pairResult(String code, String sources, String expected) {
        String setUp =
                "v_mov_b64 v[10:11], %s / v_mov_b64 v[12:13], %s / ".formatted((Object[]) sources.split(", ", -1));
        int[] lanes = TestKernel.lanes(
                "gfx1250", setUp + code + " / v_cmp_eq_u32 vcc_lo, 0, v0 / v_cndmask_b32 v2, v9, v8, vcc_lo");
        assertThat("%08x%08x".formatted(lanes[1], lanes[0])).isEqualTo(expected);
    }

    /** Lanes 0, 1, 17 and 31. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v_permlane_bcast_b32 v2, v0, 11, 8  | 3 3 19 27
            v_permlane_up_b32 v2, v0, 2, 16     | 0 1 17 29
            v_permlane_down_b32 v2, v0, 2, 16   | 2 3 19 31
            v_permlane_xor_b32 v2, v0, 5, 8     | 5 4 20 26
            v_permlane_xor_b32 v2, v0, 16, 8    | 0 1 1 15
            v_permlane_xor_b32 v2, v0, 32, 32   | 0 1 17 31
            v_permlane_idx_gen_b32 v2, v1, 8    | 0 16 80 112
            s_mov_b32 exec_lo, 2 / v_permlane_down_b32 v2, v0, 1, 32 / s_mov_b32 exec_lo, -1 | -1 2 -1 -1
            s_mov_b32 exec_lo, 0x20000 / v_permlane16_swap_b32 v2, v0 / s_mov_b32 exec_lo, -1 | -1 -1 1 -1
            """)
    void acrossLanes(String code, String expected) {
        int[] lanes = TestKernel.lanes("gfx1250", "v_mov_b32 v2, -1 / " + code);
        assertThat(lanes[0] + " " + lanes[1] + " " + lanes[17] + " " + lanes[31])
                .isEqualTo(expected);
    }
}
