package dev.wavesmith.assembler.instruction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstructionParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            gfx900;  V_ADD_F32 v0, s1, v2;              v_add_f32_e32 v0, s1, v2
            gfx900;  v_add_f32 v0, v2, s1;              v_add_f32_e64 v0, v2, s1
            gfx900;  v_add_f32 v0, -|1.5|, v1;          v_add_f32_e32 v0, 0xbfc00000, v1
            gfx900;  v_add_f32 v0, neg(v1), abs(v2);    v_add_f32_e64 v0, -v1, |v2|
            gfx900;  v_add_f16 v0, 0xffff, v1;          v_add_f16_e32 v0, -1, v1
            gfx900;  v_add_f16 v0, 65504.0, v1;         v_add_f16_e32 v0, 0x7bff, v1
            gfx900;  v_mov_b32 v0, 0x1p-1;              v_mov_b32_e32 v0, 0.5
            gfx900;  v_mov_b32 v0, lit(1);              v_mov_b32_e32 v0, lit(0x1)
            gfx900;  v_cmp_eq_u32 v0, v1;               v_cmp_eq_u32_e32 vcc, v0, v1
            gfx900;  s_mov_b64 [s2, s3], [vcc_lo, vcc_hi]; s_mov_b64 s[2:3], vcc
            gfx900;  v_mov_b32 v0, v1 row_shl:1 bound_ctrl:0; v_mov_b32_dpp v0, v1 row_shl:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
            gfx900;  s_waitcnt lgkmcnt(0) & vmcnt_sat(99); s_waitcnt lgkmcnt(0)
            gfx900;  s_getreg_b32 s0, {id: 1, size: 4}; s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)
            gfx900;  s_sendmsg 0x122;                   s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)
            gfx900;  ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "ppppi"); ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,1)
            gfx900;  tbuffer_load_format_x v0, off, s[0:3], dfmt:4, nfmt:7, 0; tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]
            gfx900;  exp mrt0 v1, v1, v2, v2 done compr; exp mrt0 v1, v1, v2, v2 done compr
            gfx942;  global_load_lds_ubyte v2, exec;    global_load_lds_ubyte v2, exec
            gfx950;  v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[20:27], v[20:23], v[2:17] blgp:4; v_mfma_f32_32x32x64_f8f6f4 v[0:15], v[20:27], v[20:23], v[2:17] blgp:4
            gfx1030; image_sample off, [v4, v2], s[0:7], s[8:11] dim:2D; image_sample off, [v4, v2], s[0:7], s[8:11] dim:SQ_RSRC_IMG_2D
            gfx1100; ds_read_b32 v0, v1 offset:4;       ds_load_b32 v0, v1 offset:4
            gfx1100; v_add_f16 v0.h, v200.l, v2.l;      v_add_f16_e64 v0.h, v200.l, v2.l op_sel:[0,0,1]
            gfx1100; s_delay_alu 0x91;                  s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
            gfx1200; s_wait_alu depctr_va_vdst(0);      s_wait_alu depctr_va_vdst(0)
            gfx1250; v_mov_b64 v[0:1], -100;            v_mov_b64_e32 v[0:1], 0xffffffffffffff9c
            """)
    void picksTheShortestEncodingAndPrintsItCanonically(String processor, String text, String printed) {
        assertThat(Samples.parse(Samples.parser(Target.of(processor)), text)).hasToString(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            gfx900;  v_addd_f32 v0, v1, v2;             0;  unknown instruction 'v_addd_f32' (did you mean v_add_f32?)
            gfx900;  ds_load_b32 v0, v1;                0;  here it is called ds_read_b32
            gfx900;  v_add_f32 v0, s1, s2;              0;  the constant bus carries one scalar value
            gfx900;  v_add_f32 v0, v1;                  16; too few operands
            gfx900;  v_fma_f32 v0, v1, v2, 1.5;         22; not the literal 1.5
            gfx900;  v_add_f16 v0, 65536, v1;           14; does not fit in 16 bits
            gfx900;  v_add_f16 v0, 1e-9, v1;            14; out of range
            gfx900;  s_mov_b64 s[1:2], 0;               0;  s[1:2] must start at an even register
            gfx900;  s_mov_b32 s102, 0;                 10; s102 does not exist on gfx900
            gfx900;  s_nop 0x10000;                     6;  must be from -32768 to 65535
            gfx900;  ds_read_b32 v0, v1 offset:65536;   19; offset must be from 0 to 65535
            gfx900;  v_mov_b32 v0, s1 row_shl:1;        14; src0 must be a VGPR
            gfx942;  v_mfma_f32_32x32x2_f32 v[0:15], v0, v1, v[2:17]; 0; dst itself or not overlap
            gfx600;  s_load_dword s5, s[6:7], 0x100;    0;  the offset must be from 0 to 255
            gfx1100; v_cmp_eq_u32 vcc, v0, v1;          13; as a lane mask in wave32
            gfx1100; v_fma_f32 v0, 1.5, 2.5, v1;        19; only one literal
            gfx1100; global_load_b32 v0, v1, off;       20; addr must be 2 registers
            gfx1100; global_load_b32 v0, v1, s[0:1] nt; 31; which takes offset, glc, slc, dlc
            gfx1100; v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v5; 0; different VGPR banks
            gfx1200; v_add_f16 v0.l, v1.l, v2.l;        10; half registers need -mattr=+real-true16
            """)
    void namesTheCauseAndItsPlace(String processor, String text, int offset, String cause) {
        InstructionParser parser = Samples.parser(Target.of(processor));
        SyntaxException fault = catchThrowableOfType(SyntaxException.class, () -> Samples.parse(parser, text));
        assertThat(fault).hasMessageContaining(cause);
        assertThat(fault.offset()).isEqualTo(offset);
    }

    @Test
    void warnsOfTheLowHalfOfAnF64Literal() {
        InstructionParser parser = Samples.parser(Target.of("gfx900"));
        assertThat(Samples.parse(parser, "v_ceil_f64 v[0:1], 0.1").literal()).isEqualTo(0x3fb99999);
        assertThat(parser.warning()).contains("low 32");
        Samples.parse(parser, "v_ceil_f64 v[0:1], 1.5");
        assertThat(parser.warning()).isNull();
    }

    @Test
    void handsBackExpressionsThatAreNotKnownYet() {
        InstructionParser parser = Samples.parser(Target.of("gfx1100"));
        assertThat(Samples.parse(parser, "s_add_u32 s0, s0, table").size()).isEqualTo(8);
        assertThat(List.of(parser.unresolved(), parser.unresolvedBytes())).isEqualTo(List.of("table", 4));
        Samples.parse(parser, "s_branch done");
        assertThat(List.of(parser.unresolved(), parser.unresolvedBytes())).isEqualTo(List.of("done", 2));
    }

    @Test
    void damagedTextIsRefusedOrIsALegalInstruction() {
        Random random = new Random(1);
        byte[] noise = " ,:[]()|-.019xe\"{}&vs\u00e9".getBytes(StandardCharsets.UTF_8);
        for (String processor : List.of("gfx700", "gfx950", "gfx1030", "gfx1100", "gfx1250")) {
            Target target = Target.of(processor);
            InstructionParser parser = Samples.parser(target);
            for (Instruction sample : new Samples(target, 2).ofEveryOpcode()) {
                byte[] text = sample.toString().getBytes(StandardCharsets.UTF_8);
                int mnemonic = sample.opcode().toString().length();
                if (text.length > mnemonic + 1) {
                    text[mnemonic + 1 + random.nextInt(text.length - mnemonic - 1)] =
                            noise[random.nextInt(noise.length)];
                }
                int end = random.nextBoolean() ? text.length : mnemonic + random.nextInt(text.length - mnemonic + 1);
                try {
                    assertThat(parser.parse(text, 0, end).check()).isNull();
                } catch (SyntaxException fault) {
                    assertThat(fault.offset()).isBetween(0, end);
                }
            }
        }
    }
}
