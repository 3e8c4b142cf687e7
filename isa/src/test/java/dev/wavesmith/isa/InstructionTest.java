package dev.wavesmith.isa;

import static dev.wavesmith.isa.Operands.sgpr;
import static dev.wavesmith.isa.Operands.vgpr;
import static dev.wavesmith.isa.Role.ADDR;
import static dev.wavesmith.isa.Role.DATA0;
import static dev.wavesmith.isa.Role.DST;
import static dev.wavesmith.isa.Role.SRC0;
import static dev.wavesmith.isa.Role.SRC1;
import static dev.wavesmith.isa.Role.SRC2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.wavesmith.base.ByteSink;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InstructionTest {
    private static Instruction make(String processor, String key, Encoding encoding) {
        return new Instruction(Target.of(processor).instructions().find(key, encoding));
    }

    private static Instruction decode(Target target, String hex) {
        byte[] code = HexFormat.ofDelimiter(" ").parseHex(hex);
        return target.instructions().decode(code, 0, code.length);
    }

    private static String hex(Instruction instruction) {
        ByteSink out = new ByteSink();
        instruction.encode(out);
        return HexFormat.ofDelimiter(" ").formatHex(out.toArray());
    }

    private static List<String> registers(Instruction instruction) {
        RegisterList list = new RegisterList();
        instruction.listRegisters(list);
        List<String> found = new ArrayList<>();
        for (int i = 0; i < list.size(); i++) {
            found.add((list.isRead(i) ? "r" : "") + (list.isWritten(i) ? "w" : "") + " "
                    + OperandPrinter.register(new ByteSink(), list.first(i), list.dwords(i)));
        }
        return found;
    }

    @Test
    void aKeyNamesTheSameSemanticsOnEveryGeneration() {
        assertThat(List.of("gfx700", "gfx803", "gfx900", "gfx1100"))
                .map(processor ->
                        Target.of(processor).instructions().find("v_add_co_u32").mnemonic())
                .containsExactly("v_add_i32", "v_add_u32", "v_add_co_u32", "v_add_co_u32");
        assertThat(Target.of("gfx803").instructions().find("v_add_nc_u32")).isNull();
        assertThat(Target.of("gfx1200")
                        .instructions()
                        .find("v_max_num_f32")
                        .key()
                        .text())
                .isEqualTo("v_max_f32");
    }

    @Test
    void scalarOffsetsAreBytesOnEveryGeneration() {
        List<String> codes = new ArrayList<>();
        for (String processor : List.of("gfx700", "gfx900", "gfx1100")) {
            codes.add(hex(make(processor, "s_load_b32", Encoding.SMEM)
                    .set(DST, sgpr(5))
                    .set(Role.SBASE, sgpr(6))
                    .set(Modifier.OFFSET, 0x400)));
        }
        assertThat(codes)
                .containsExactly("ff 86 02 c0 00 01 00 00", "43 01 02 c0 00 04 00 00", "43 01 00 f4 00 04 00 f8");
        assertThat(Target.of("gfx600").instructions().find("s_load_b32").accepts(Modifier.OFFSET, 0x400))
                .isFalse();
    }

    @Test
    void constantsAreInlineWhereTheTypeAllows() {
        Instruction add =
                make("gfx1100", "v_add_f64", Encoding.VOP3).set(DST, vgpr(0)).set(SRC1, vgpr(2));
        assertThat(add.setConstant(SRC0, Double.doubleToLongBits(-4)).size()).isEqualTo(8);
        assertThat(add.setConstant(SRC0, Double.doubleToLongBits(1.5)))
                .hasToString("v_add_f64 v[0:1], 0x3ff80000, v[2:3]");
        assertThatIllegalArgumentException().isThrownBy(() -> add.setConstant(SRC0, Double.doubleToLongBits(0.1)));
        assertThat(Target.of("gfx700").instructions().inlineConstant(0x3e22f983, ValueType.F32))
                .isEqualTo(Operands.LITERAL);
        assertThat(Target.of("gfx803").instructions().inlineConstant(0x3e22f983, ValueType.F32))
                .isEqualTo(Operands.INV_2PI);
    }

    @Test
    void theConstantBusWidensAtGfx10ExceptFor64BitShifts() {
        for (String processor : List.of("gfx900", "gfx1010")) {
            Instruction add = make(processor, "v_add_f32", Encoding.VOP3)
                    .set(DST, vgpr(0))
                    .set(SRC0, sgpr(0));
            assertThat(add.set(SRC1, sgpr(0)).check()).isNull();
            assertThat(add.set(SRC1, sgpr(1)).check() == null).isEqualTo(processor.equals("gfx1010"));
        }
        Instruction shift = make("gfx1010", "v_lshlrev_b64", Encoding.VOP3);
        assertThat(shift.set(DST, vgpr(0)).set(SRC0, sgpr(0)).set(SRC1, sgpr(2)).check())
                .contains("constant bus");
    }

    @Test
    void cdnaTuplesStartAtEvenRegisters() {
        for (String processor : List.of("gfx908", "gfx90a")) {
            Instruction load = make(processor, "ds_load_b64", Encoding.DS)
                    .set(DST, vgpr(1))
                    .set(ADDR, vgpr(0));
            assertThat(load.check())
                    .isEqualTo(processor.equals("gfx90a") ? "v[1:2] must start at an even register" : null);
        }
    }

    @Test
    void changingTheOpcodeKeepsOperands() {
        Instruction fmac = make("gfx1100", "v_fmac_f32", Encoding.VOP2)
                .set(DST, vgpr(7))
                .set(SRC0, sgpr(1))
                .set(SRC1, vgpr(2));
        assertThat(fmac.get(SRC2)).isEqualTo(vgpr(7));
        assertThat(fmac.copy().setOpcode(fmac.opcode().set().find("v_fma_f32")))
                .hasToString("v_fma_f32 v7, s1, v2, v7");
        assertThat(fmac.setOpcode(fmac.opcode().in(Encoding.VOP3))).hasToString("v_fmac_f32_e64 v7, s1, v2");
    }

    @Test
    void registerListsHaveTrueSizesAndImplicitRegisters() {
        Instruction atomic = make("gfx1100", "global_atomic_cmpswap_b32", Encoding.GLOBAL)
                .set(ADDR, vgpr(0))
                .set(DATA0, vgpr(2));
        assertThat(registers(atomic)).containsExactly("r v[0:1]", "r v[2:3]", "r exec_lo");
        assertThat(atomic.uses(Counter.STORE)).isTrue();
        atomic.set(Role.SADDR, sgpr(4)).set(DST, vgpr(9)).set(Modifier.GLC, 1);
        assertThat(registers(atomic)).containsExactly("w v9", "r v0", "r v[2:3]", "r s[4:5]", "r exec_lo");
        assertThat(atomic.uses(Counter.STORE)).isFalse();
        Instruction save = make("gfx900", "s_and_saveexec_b64", Encoding.SOP1)
                .set(DST, sgpr(0))
                .set(SRC0, Operands.VCC);
        assertThat(registers(save)).containsExactly("w s[0:1]", "r vcc", "w src_scc", "rw exec");
    }

    @Test
    void onlyTheDisassemblyTextLosesInformation() {
        Instruction and = decode(Target.of("gfx1200"), "05 08 62 d7 01 e1 01 00");
        ByteSink lossy = new ByteSink();
        and.printDisassembly(lossy, null);
        assertThat(lossy).hasToString("v_and_b16 v5, v1, 0x3800");
        assertThat(and).hasToString("v_and_b16 v5.l, v1.h, 0.5 op_sel:[1,0,0]");
    }

    @Test
    void codeThatEndsBeforeItsLiteralIsNoInstruction() {
        assertThat(decode(Target.of("gfx1100"), "ff 00 87 be")).isNull();
        assertThat(decode(Target.of("gfx1100"), "ff 00 87 be 78 56 34 12")).hasToString("s_mov_b32 s7, 0x12345678");
    }

    @Test
    void waitCountsMoveBetweenGenerations() {
        assertThat(Target.of("gfx803").instructions().waitcnt().pack(0, -1, 99)).isEqualTo(0x0f70);
        assertThat(Target.of("gfx900").instructions().waitcnt().pack(-1, -1, 0)).isEqualTo(0xc07f);
        assertThat(Target.of("gfx1100").instructions().waitcnt().pack(-1, -1, 0))
                .isEqualTo(0xfc07);
        assertThat(Target.of("gfx900").instructions().waitcnt().vm(0x4f73)).isEqualTo(19);
    }

    @Test
    void anyBytesDecodeToNothingOrToAnInstructionThatEncodesToItself() {
        Random random = new Random(1);
        byte[] code = new byte[24];
        for (String processor : List.of("gfx700", "gfx803", "gfx950", "gfx1030", "gfx1100", "gfx1200", "gfx1250")) {
            Target target = Target.of(processor);
            int decoded = 0;
            for (int i = 0; i < 20_000; i++) {
                for (int at = 0; at < code.length; at++) {
                    // Most bits are clear, as unused ones must be.
                    int bits = random.nextInt();
                    code[at] = (byte) (at == 3 ? bits : bits & bits >> 8);
                }
                Instruction instruction = target.instructions().decode(code, 0, 4 + random.nextInt(21));
                if (instruction != null) {
                    String text = instruction.toString();
                    registers(instruction);
                    if (instruction.check() == null) {
                        decoded++;
                        assertThat(decode(target, hex(instruction))).hasToString(text);
                    }
                }
            }
            assertThat(decoded).isGreaterThan(5000);
        }
    }
}
