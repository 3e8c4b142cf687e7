package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Restates vector instructions as halves of VOPD3, which has three sources, signs and any mask, but no literal. */
final class DualHalves {
    private static final int NO_TABLE = -1;
    private static final int VGPR_BLOCK = 16;

    private final Machine machine;
    private final Opcode bitwise;

    DualHalves(Machine machine) {
        this.machine = machine;
        bitwise =
                Objects.requireNonNull(machine.target().instructions().find(Key.V_BITOP2_B32.text(), Encoding.VOPD3_Y));
    }

    /** Whether it may be either half, with its sources either way round. */
    boolean suits(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        Encoding encoding = opcode.encoding();
        if (encoding != Encoding.VOP1 && encoding != Encoding.VOP2 && encoding != Encoding.VOP3
                || half(opcode, Encoding.VOPD3_X) == null && half(opcode, Encoding.VOPD3_Y) == null) {
            return false;
        }
        int modifiers = instruction.get(Modifier.ABS)
                | instruction.get(Modifier.CLAMP)
                | instruction.get(Modifier.OMOD)
                | instruction.get(Modifier.OP_SEL);
        int third = instruction.get(Role.SRC2);
        return modifiers == 0
                && !instruction.hasLiteral()
                && (third == Operands.OFF || Operands.isVgpr(third) || opcode.is(Key.V_CNDMASK_B32));
    }

    /** The pair, or null if the two cannot be X and Y. */
    @Nullable
    Instruction pair(Instruction x, Instruction y) {
        for (int swapsX = 0; swapsX < 2; swapsX++) {
            Instruction first = restated(x, swapsX != 0, Encoding.VOPD3_X);
            for (int swapsY = 0; first != null && swapsY < 2; swapsY++) {
                Instruction second = restated(y, swapsY != 0, Encoding.VOPD3_Y);
                Instruction pair = second == null ? null : first.copy().pairWith(second);
                if (pair != null && pair.check() == null && !mayMisread(first, y)) {
                    return pair;
                }
            }
        }
        return null;
    }

    /** A wave's VGPRs come in blocks, and which is its last is not known yet. */
    private boolean mayMisread(Instruction x, Instruction y) {
        if (!machine.has(Feature.DUAL_DOUBLE_BUG) || x.dwords(Role.DST) == 1) {
            return false;
        }
        for (int i = 0; i < 3; i++) {
            int source = y.get(Role.source(i));
            if (Operands.isVgpr(source) && Operands.number(source) % VGPR_BLOCK == VGPR_BLOCK - 1) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Instruction restated(Instruction instruction, boolean swaps, Encoding encoding) {
        Opcode own = instruction.opcode();
        // The product of a multiply-add commutes too.
        Opcode ordered = !swaps || isFused(own) ? own : machine.swapped(own);
        Opcode half = ordered == null ? null : half(ordered, encoding);
        int first = instruction.get(swaps ? Role.SRC1 : Role.SRC0);
        int second = instruction.get(swaps ? Role.SRC0 : Role.SRC1);
        // A half reads at most one SGPR, and a mask is one.
        boolean readsTwoScalars =
                own.is(Key.V_CNDMASK_B32) && !Operands.isVgpr(first) && !Operands.isInlineConstant(first);
        if (half == null || half.has(Role.SRC1) && !Operands.isVgpr(second) || readsTwoScalars) {
            return null;
        }
        Instruction result = instruction.copy().setOpcode(half);
        if (swaps) {
            int signs = instruction.get(Modifier.NEG);
            result.set(Role.SRC0, first).set(Role.SRC1, second);
            result.set(Modifier.NEG, signs & 4 | (signs & 1) << 1 | signs >> 1 & 1);
        }
        return half == bitwise ? result.set(Modifier.BITOP3, truthTable(own.key())) : result;
    }

    private static boolean isFused(Opcode opcode) {
        return opcode.is(Key.V_FMA_F32) || opcode.is(Key.V_FMA_F64) || opcode.is(Key.V_FMAC_F64);
    }

    private @Nullable Opcode half(Opcode opcode, Encoding encoding) {
        if (truthTable(opcode.key()) != NO_TABLE) {
            return encoding == Encoding.VOPD3_Y ? bitwise : null;
        }
        return (opcode.is(Key.V_FMAC_F64) ? machine.opcode(Key.V_FMA_F64) : opcode).in(encoding);
    }

    /** As for {@code v_bitop3_b32} with a third source of zero. */
    private static int truthTable(Key key) {
        return switch (key) {
            case V_AND_B32 -> 0x40;
            case V_OR_B32 -> 0x54;
            case V_XOR_B32 -> 0x14;
            case V_XNOR_B32 -> 0x41;
            default -> NO_TABLE;
        };
    }
}
