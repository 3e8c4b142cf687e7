package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single instructions, against values worked out from the manuals' definitions. */
class InstructionsTest {
    /** Lane 0's v2, after v3, v4 and v5 got the sources and v2 got 0xaaaabbbb. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Integers and bits.
            gfx1100 | v_add_nc_u32 v2, v3, v4 clamp        | 0xfffffff0, 0x20, 0       | ffffffff
            gfx1100 | v_sub_nc_i32 v2, v3, v4 clamp        | 0x80000001, 2, 0          | 80000000
            gfx1100 | v_mad_i32_i24 v2, v3, v4, v5         | 0x7fffffff, 3, 10         | 00000007
            gfx1100 | v_mul_hi_u32_u24 v2, v3, v4          | -1, -1, 0                 | 0000ffff
            gfx1100 | v_bfe_i32 v2, v3, v4, v5             | 0xf00, 8, 4               | ffffffff
            gfx1100 | v_bfe_i32 v2, v3, v4, v5             | 0xf00, 8, 32              | 00000000
            gfx1100 | v_perm_b32 v2, v3, v4, v5            | 0x80223344, 0x55667788, 0x0b0c0400 | ff004488
            gfx1100 | v_alignbyte_b32 v2, v3, v4, v5       | 0x11223344, 0x55667788, 5 | 44556677
            gfx1100 | v_cls_i32 v2, v3                     | 0xffff0000, 0, 0          | 00000010
            gfx1100 | v_msad_u8 v2, v3, v4, v5             | 0x01020304, 0x00050001, 1 | 00000007
            gfx1100 | v_lerp_u8 v2, v3, v4, v5             | 0xff000101, 0xff000202, 1 | ff000102
            gfx1100 | v_med3_i32 v2, v3, v4, v5            | -5, 9, 2                  | 00000002
            gfx950  | v_bitop3_b32 v2, v3, v4, v5 bitop3:0xca | 0xff00, 0x1234, 0x5678 | 00001278
            gfx600  | v_ashr_i32 v2, v3, v4                | 0x80000000, 36, 0         | f8000000
            # What a 16-bit result does to the other half.
            gfx803  | v_add_u16 v2, v3, v4                 | 0x10001, 0x10002, 0       | 00000003
            gfx900  | v_add_u16 v2, v3, v4                 | 0x10001, 0x10002, 0       | 00000003
            gfx803  | v_mad_u16 v2, v3, v4, v5             | 2, 3, 4                   | 0000000a
            gfx900  | v_mad_u16 v2, v3, v4, v5             | 2, 3, 4                   | aaaa000a
            gfx900  | v_mad_u16 v2, v3, v4, v5 op_sel:[1,0,0,1] | 0x20000, 3, 4        | 000abbbb
            gfx1030 | v_add_f16 v2, v3, v4                 | 0x3c00, 0x4000, 0         | aaaa4200
            gfx1100 | v_add_f16 v2.h, v3.h, v4.l           | 0x3c000000, 0x4000, 0     | 4200bbbb
            gfx1100 | v_swap_b16 v2.h, v3.l                | 0x1234, 0, 0              | 1234bbbb
            # SDWA.
            gfx900  | v_add_u32_sdwa v2, sext(v3), v4 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2 src1_sel:WORD_1 | 0xfe0000, 0x50000, 0 | aaaa03bb
            gfx803  | v_mov_b32_sdwa v2, v3 dst_sel:BYTE_2 dst_unused:UNUSED_SEXT src0_sel:BYTE_0 | 0x80, 0, 0 | ff800000
            # Floating point and its modifiers.
            gfx1100 | v_add_f32 v2, -abs(v3), v4 clamp     | -2.0, 1.0, 0              | 00000000
            gfx1100 | v_mul_f32 v2, v3, v4 mul:2           | 2.0, 1.0, 0               | 40000000
            gfx1200 | v_mul_f32 v2, v3, v4 mul:2           | 2.0, 1.0, 0               | 40800000
            gfx1100 | v_mul_dx9_zero_f32 v2, v3, v4        | 0x7f800000, 0, 0          | 00000000
            gfx1100 | v_max_f32 v2, v3, v4                 | 0x80000000, 0, 0          | 00000000
            gfx1100 | v_max_f32 v2, v3, v4                 | 0x7f800001, 1.0, 0        | 7fc00001
            gfx1200 | v_max_num_f32 v2, v3, v4             | 0x7f800001, 1.0, 0        | 3f800000
            gfx1200 | v_maximum_f32 v2, v3, v4             | 0x7fc00000, 1.0, 0        | 7fc00000
            gfx900  | v_mad_f32 v2, v3, v4, v5             | 1, 1.0, 1                 | 00000000
            gfx1100 | v_fract_f32 v2, v3                   | 0x80000001, 0, 0          | 3f7fffff
            gfx1100 | v_rcp_f32 v2, v3                     | 0x7f000000, 0, 0          | 00000000
            gfx1100 | v_sin_f32 v2, v3                     | 0x3e800000, 0, 0          | 3f800000
            gfx803  | v_sin_f32 v2, v3                     | 0x43802000, 0, 0          | 00000000
            gfx1100 | v_frexp_exp_i32_f32 v2, v3           | 1, 0, 0                   | ffffff6c
            gfx1100 | v_cubeid_f32 v2, v3, v4, v5          | 1.0, -2.0, 0.5            | 40400000
            gfx1100 | v_cvt_u32_f32 v2, v3                 | -1.0, 0, 0                | 00000000
            gfx1100 | v_cvt_pk_rtz_f16_f32 v2, v3, v4      | 0x3f801fff, 0x7f000000, 0 | 7bff3c00
            # Modes.
            gfx1100 | s_round_mode 1 / v_add_f32 v2, v3, v4  | 1.0, 1, 0               | 3f800001
            gfx1100 | s_round_mode 2 / v_sub_f32 v2, v3, v4  | 1.0, 1.0, 0             | 80000000
            gfx1100 | s_denorm_mode 0 / v_add_f32 v2, v3, v4 | 1, 1, 0                 | 00000000
            gfx900  | s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 3 / v_cvt_f32_u32 v2, v3 | -1, 0, 0 | 4f7fffff
            # Packed, mixed and dot.
            gfx1100 | v_pk_add_f16 v2, v3, v4 op_sel:[1,0] neg_hi:[0,1] | 0x40003c00, 0x3c003c00, 0 | 3c004200
            gfx1100 | v_pk_sub_u16 v2, v3, v4 clamp        | 0x00010005, 0x00020003, 0 | 00000002
            gfx1100 | v_fma_mixhi_f16 v2, v3, v4, v5 op_sel:[1,0,0] op_sel_hi:[1,0,0] | 0x40000000, 2.0, 1.0 | 4500bbbb
            gfx1100 | v_dot4_i32_iu8 v2, v3, v4, v5 neg_lo:[1,0,0] | 0xff01, 0xff02, 3 | ffffff06
            gfx1100 | v_dot2_f32_f16 v2, v3, v4, v5        | 0x40003c00, 0x40004200, 1.0 | 41000000
            gfx1200 | v_dot4_f32_fp8_fp8 v2, v3, v4, v5 neg_hi:[0,0,1] | 0x38, 0x38, -2.0 | 40400000
            gfx942  | v_dot8_u32_u4 v2, v3, v4, v5         | -1, 0x11111111, 0         | 00000078
            gfx942  | v_mov_b32 v6, 4.0 / v_mov_b32 v7, 0.5 / v_pk_mul_f32 v[2:3], v[4:5], v[6:7] op_sel:[1,0] | 0, 1.0, 2.0 | 41000000
            gfx1100 | v_dual_mov_b32 v3, v4 :: v_dual_mov_b32 v2, v3 | 1, 2, 0         | 00000001
            # Eight bits and fewer. CDNA 3 has formats of its own.
            gfx942  | v_cvt_f32_fp8 v2, v3                 | 0x40, 0, 0                | 3f800000
            gfx950  | v_cvt_f32_fp8 v2, v3                 | 0x40, 0, 0                | 40000000
            gfx942  | v_cvt_f32_bf8 v2, v3 src0_sel:BYTE_1 | 0xc400, 0, 0              | c0000000
            gfx1200 | v_cvt_f32_fp8 v2, v3 byte_sel:1      | 0x7e00, 0, 0              | 43e00000
            gfx1200 | v_cvt_pk_fp8_f32 v2, v3, v4 op_sel:[0,0,1] | 1.0, -2.0, 0        | c038bbbb
            gfx1200 | v_cvt_sr_bf8_f32 v2, v3, v4 byte_sel:2 | 0x3f800001, -1, 0       | aa3dbbbb
            gfx950  | v_cvt_sr_fp8_f32 v2, v3, v4 op_sel:[0,0,1,0] | 1.0, 0, 0         | aaaa38bb
            gfx950  | v_cvt_scalef32_pk_fp4_f32 v2, v3, v4, v5 | 4.0, -1.0, 2.0        | aaaabb94
            gfx950  | v_cvt_scalef32_f32_fp8 v2, v3, v4 op_sel:[1,0,0] | 0x3800, 4.0, 0 | 40800000
            # Indexing.
            gfx900  | s_mov_b32 s8, 2 / s_set_gpr_idx_on s8, gpr_idx(SRC0) / v_mov_b32 v2, v3 / s_set_gpr_idx_off | 1, 2, 3 | 00000003
            gfx1100 | s_mov_b32 m0, 1 / v_movrels_b32 v2, v3 | 1, 2, 3                 | 00000002
            # Memory.
            gfx1200 | v_lshlrev_b32 v40, 7, v0 / s_mov_b32 m0, 5 / global_store_block v40, v[3:34], s[4:5] / global_load_b32 v2, v40, s[4:5] offset:8 | 1, 2, 3 | 00000003
            gfx900  | global_store_dword v1, v3, s[4:5] / s_mov_b64 s[8:9], s[4:5] / s_mov_b64 s[10:11], 64 / buffer_load_dword v2, v1, s[8:11], 0 offen | 5, 0, 0 | 00000000
            gfx600  | buffer_store_dword v3, v1, s[4:7], 0 offen / v_add_i32 v4, vcc, s4, v4 / v_mov_b32 v6, s5 / v_addc_u32 v5, vcc, 0, v6, vcc / s_mov_b64 s[8:9], -8 / s_mov_b64 s[10:11], s[6:7] / buffer_load_dword v2, v[4:5], s[8:11], 0 addr64 | 9, 8, 0 | 00000009
            gfx1100 | ds_store_b32 v1, v3 / ds_load_i8_d16_hi v2, v1 offset:1 | 0x8000, 0, 0 | ff80bbbb
            gfx942  | ds_write_b32 v1, v3 / ds_read_u8_d16 v2, v1         | 0x12, 0, 0 | 00000012
            gfx1100 | ds_store_b32 v1, v3 / ds_cmpstore_b32 v1, v4, v5 / ds_load_b32 v2, v1 | 1, 2, 1 | 00000002
            gfx900  | ds_write_b32 v1, v3 / ds_cmpst_b32 v1, v4, v5 / ds_read_b32 v2, v1    | 1, 1, 2 | 00000002
            gfx1100 | ds_store_b32 v1, v3 / ds_inc_u32 v1, v4 / ds_load_b32 v2, v1          | 7, 7, 0 | 00000000
            gfx1100 | ds_load_b32 v2, v1 offset:1024       | 0, 0, 0                   | 00000000
            gfx1100 | global_store_b32 v1, v3, s[4:5] / global_atomic_max_f32 v1, v4, s[4:5] / global_load_b32 v2, v1, s[4:5] | -1.0, -0.5, 0 | bf000000
            gfx900  | global_store_dword v1, v3, s[4:5] / s_mov_b32 s6, 0 / buffer_load_dword v2, v1, s[4:7], 0 offen / s_mov_b32 s6, -1 | 5, 0, 0 | 00000000
            gfx900  | global_store_dword v1, v3, s[4:5] / tbuffer_load_format_xy v[5:6], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_8_8,BUF_NUM_FORMAT_UNORM] offen / v_mov_b32 v2, v6 | 0xff00, 0, 0 | 3f800000
            gfx1100 | tbuffer_store_format_xyzw v[3:6], v1, s[4:7], 0 format:[BUF_FMT_8_8_8_8_SINT] offen / global_load_u16 v2, v1, s[4:5] | -300, 5, 0 | 00000580
            gfx1030 | tbuffer_store_format_xy v[3:4], v1, s[4:7], 0 format:[BUF_FMT_16_16_FLOAT] offen / global_load_dword v2, v1, s[4:5] | 1.0, 2.0, 0 | 40003c00
            """)
    void vectorResult(String processor, String code, String sources, String expected) {
        String[] values = sources.split(", ", -1);
        String setUp = "v_mov_b32 v2, 0xaaaabbbb / v_mov_b32 v3, %s / v_mov_b32 v4, %s / v_mov_b32 v5, %s / "
                .formatted(values[0], values[1], values[2]);
        assertThat("%08x".formatted(TestKernel.lanes(processor, setUp + code)[0]))
                .isEqualTo(expected);
    }

    /** s8 and SCC, after s10 and s11 got the sources and SCC was cleared. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | s_add_i32 s8, s10, s11             | 0x7fffffff, 1       | 80000000 | 1
            gfx1100 | s_add_u32 s8, s10, s11             | 0x7fffffff, 1       | 80000000 | 0
            gfx1100 | s_sub_u32 s8, s10, s11             | 0, 1                | ffffffff | 1
            gfx1100 | s_lshl2_add_u32 s8, s10, s11       | 0x40000001, 1       | 00000005 | 1
            gfx1100 | s_absdiff_i32 s8, s10, s11         | 0x80000000, 1       | 7fffffff | 1
            gfx1100 | s_bfe_i32 s8, s10, s11             | 0x80, 0x40004       | fffffff8 | 1
            gfx1100 | s_cls_i32_i64 s8, s[10:11]         | 0, -1               | 00000020 | 0
            gfx1100 | s_clz_i32_u64 s8, s[10:11]         | 1, 0                | 0000003f | 0
            gfx1100 | s_wqm_b32 s8, s10                  | 0x102, 0            | 00000f0f | 1
            gfx1100 | s_quadmask_b64 s[8:9], s[10:11]    | 0x102, 0x80000000   | 00008005 | 1
            gfx1100 | s_bitreplicate_b64_b32 s[8:9], s10 | 5, 0                | 00000033 | 0
            gfx900  | s_ff0_i32_b32 s8, s10              | -1, 0               | ffffffff | 0
            gfx900  | s_movk_i32 s8, 0x8000 / s_cmpk_gt_u32 s10, 0x8000 | 0x9000, 0 | ffff8000 | 1
            gfx1200 | s_fmamk_f32 s8, s10, 0x40400000, s11 | 2.0, 1.0          | 40e00000 | 0
            gfx1200 | v_s_rcp_f32 s8, s10                | 4.0, 0              | 3e800000 | 0
            """)
    void scalarResult(String processor, String code, String sources, String expected, int scc) {
        String[] values = sources.split(", ", -1);
        String body = "s_mov_b32 s10, %s / s_mov_b32 s11, %s / s_cmp_eq_u32 0, 1 / ".formatted(values[0], values[1])
                + code + " / s_cselect_b32 s9, 1, 0 / v_mov_b32 v2, s8 / v_writelane_b32 v2, s9, 1";
        int[] lanes = TestKernel.lanes(processor, body);
        assertThat("%08x".formatted(lanes[0])).isEqualTo(expected);
        assertThat(lanes[1]).isEqualTo(scc);
    }

    /** v2 of lanes 0, 1, 17 and 31, after it was set to -1. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | v_mov_b32 v2, v0 row_shr:1                      | -1 0 16 30
            gfx1100 | v_mov_b32 v2, v0 row_shl:1 bound_ctrl:1         | 1 2 18 0
            gfx1100 | v_mov_b32 v2, v0 row_ror:2 row_mask:1           | 14 15 -1 -1
            gfx1100 | v_mov_b32 v2, v0 row_xmask:3 bank_mask:8        | -1 -1 -1 28
            gfx1100 | v_add_nc_u32 v2, v0, v0 dpp8:[7,6,5,4,3,2,1,0]  | 7 7 39 55
            gfx900  | v_mov_b32 v2, v0 row_bcast:15 row_mask:0xa      | -1 -1 15 15
            gfx900  | v_mov_b32 v2, v0 wave_ror:1                     | 63 0 16 30
            gfx1100 | s_mov_b32 exec_lo, 2 / v_mov_b32 v2, v0 row_shr:1 / s_mov_b32 exec_lo, -1      | -1 -1 -1 -1
            gfx1100 | s_mov_b32 exec_lo, 2 / v_mov_b32 v2, v0 row_shr:1 fi:1 / s_mov_b32 exec_lo, -1 | -1 0 -1 -1
            gfx1100 | v_permlanex16_b32 v2, v0, 0x21, 0               | 17 18 2 0
            gfx1100:w64 | v_permlane64_b32 v2, v0                     | 32 33 49 63
            gfx950  | v_permlane16_swap_b32 v2, v0                    | -1 -1 1 15
            gfx1100 | ds_swizzle_b32 v2, v0 offset:swizzle(REVERSE,32) | 31 30 14 0
            gfx900  | ds_bpermute_b32 v2, v1, v0 offset:160           | 40 41 57 7
            gfx1100:w64 | ds_bpermute_b32 v2, v1, v0 offset:160       | 8 9 25 7
            gfx900  | ds_permute_b32 v2, v1, v0 offset:4              | 63 0 16 30
            gfx1100 | v_mbcnt_lo_u32_b32 v2, 0x55555555, 0            | 0 1 9 16
            """)
    void acrossLanes(String processor, String code, String expected) {
        int[] lanes = TestKernel.lanes(processor, "v_mov_b32 v2, -1 / " + code);
        assertThat(lanes[0] + " " + lanes[1] + " " + lanes[17] + " " + lanes[31])
                .isEqualTo(expected);
    }

    /**
     * A is all 1, and each lane of B has its column's number; so every result is that number times the depth. The
     * conformance kernels cover the rows.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx942  | v_mfma_i32_16x16x32_i8 v[24:27], v[8:9], v[16:17], 0          | 16 | 32
            gfx942  | v_mfma_i32_32x32x16_i8 v[24:39], v[8:9], v[16:17], 0          | 32 | 16
            gfx942  | v_mfma_i32_4x4x4_16b_i8 v[24:27], v8, v16, 0                  | 4  | 4
            gfx90a  | v_mfma_i32_16x16x16i8 v[24:27], v8, v16, 0                    | 16 | 16
            gfx950  | v_mfma_i32_16x16x64_i8 v[24:27], v[8:11], v[16:19], 0         | 16 | 64
            gfx942  | v_mov_b32 v24, 0 / v_mov_b32 v7, 0x88880000 / v_smfmac_i32_16x16x64_i8 v[24:27], v[8:9], v[16:19], v7 abid:1 | 16 | 32
            gfx1100 | v_wmma_i32_16x16x16_iu8 v[24:31], v[8:11], v[16:19], 0        | 16 | 16
            gfx1200 | v_wmma_i32_16x16x16_iu8 v[24:31], v[8:9], v[16:17], 0         | 16 | 16
            gfx1200:w64 | v_wmma_i32_16x16x16_iu8 v[24:27], v8, v16, 0              | 16 | 16
            gfx1200 | v_mov_b32 v24, 0 / v_mov_b32 v7, 0xdddd / v_swmmac_i32_16x16x32_iu8 v[24:31], v[8:9], v[16:19], v7 | 16 | 16
            """)
    void matrixColumns(String processor, String code, int columns, int depth) {
        StringBuilder body = new StringBuilder(
                "v_and_b32 v3, " + (columns - 1) + ", v0 / v_mul_u32_u24 v3, 0x101, v3 / v_lshl_or_b32 v3, v3, 16, v3");
        for (int i = 0; i < 4; i++) {
            body.append(" / v_mov_b32 v%d, 0x01010101 / v_mov_b32 v%d, v3".formatted(8 + i, 16 + i));
        }
        int[] lanes = TestKernel.lanes(processor, body + " / " + code + " / v_mov_b32 v2, v24");
        for (int lane = 0; lane < lanes.length; lane++) {
            assertThat(lanes[lane]).isEqualTo(lane % columns * depth);
        }
    }

    /** With one column of A and one row of B, lane n of the first result has A[first row of the lane] * B[n]. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v_mfma_f32_32x32x1_2b_f32 v[8:39], v3, v3, 1.0               | 37 | 21
            v_mfma_f32_32x32x1_2b_f32 v[8:39], v3, v3, 1.0 cbsz:1 abid:1 | 37 | 181
            v_mfma_f32_32x32x1_2b_f32 v[8:39], v3, v3, 1.0 blgp:2        | 37 | 149
            v_mfma_f32_4x4x1_16b_f32 v[8:11], v3, v3, 0                  | 9  | 72
            """)
    void matrixRows(String code, int lane, float expected) {
        int[] lanes = TestKernel.lanes("gfx942", "v_cvt_f32_u32 v3, v0 / " + code + " / v_mov_b32 v2, v8");
        assertThat(Float.intBitsToFloat(lanes[lane])).isEqualTo(expected);
    }
}
