package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import org.jspecify.annotations.Nullable;

/** The rules that relate several operands of a vector ALU instruction. */
final class VectorRules {
    private static final int ROW_BROADCASTS = 0x15;
    private static final int WHOLE_DWORD = 6;

    private VectorRules() {}

    static @Nullable String check(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int limit = opcode.set.generation.isBefore(Generation.GFX10) || opcode.is(Trait.ONE_SCALAR_SOURCE) ? 1 : 2;
        if (scalarValues(instruction, null) > limit) {
            return "the constant bus carries " + (limit == 1 ? "one scalar value" : "two scalar values")
                    + " here; SGPRs, VCC, M0 and the literal all count";
        }
        String reason = checkLiteralSizes(instruction);
        if (reason == null && opcode.encoding().isDpp()) {
            reason = checkDpp(instruction);
        }
        if (reason == null && opcode.is(Trait.MATRIX)) {
            reason = checkMatrix(instruction);
        }
        return reason != null ? reason : checkSelects(instruction);
    }

    static @Nullable String checkLiteralSizes(Instruction instruction) {
        int literal = Operands.OFF;
        for (Field field : instruction.opcode.shape.literalSources) {
            int operand = instruction.values[field.slot];
            if (Operands.isLiteral(operand)) {
                if (literal != Operands.OFF && literal != operand) {
                    return "an instruction has one literal, of 32 bits or of 64";
                }
                literal = operand;
            }
        }
        return null;
    }

    /** How many different values the instruction takes over the constant bus, less those that another takes too. */
    static int scalarValues(Instruction instruction, @Nullable Instruction other) {
        Opcode opcode = instruction.opcode;
        int implicit = (opcode.shape.implicit & ~4) == 0 ? -1 : implicitValue(opcode);
        int count = implicit < 0 ? 0 : 1;
        Field[] operands = opcode.shape.operands;
        for (int i = 0; i < operands.length; i++) {
            int value = busValue(instruction, operands[i]);
            if (value >= 0
                    && value != implicit
                    && !takes(instruction, i, value)
                    && (other == null || !takes(other, other.opcode.shape.operands.length, value))) {
                count++;
            }
        }
        // The lane select of v_writelane reaches the unit by another way if it is M0.
        boolean freeSelect = count > 1 && instruction.get(Role.SRC1) == Operands.M0 && opcode.is(Key.V_WRITELANE_B32);
        return freeSelect ? count - 1 : count;
    }

    private static int implicitValue(Opcode opcode) {
        if (opcode.readsImplicitly(Operands.VCC)) {
            return Operands.VCC | 2 << 16;
        }
        return opcode.readsImplicitly(Operands.M0) ? Operands.M0 | 1 << 16 : -1;
    }

    private static boolean takes(Instruction instruction, int operandCount, int value) {
        for (int i = 0; i < operandCount; i++) {
            if (busValue(instruction, instruction.opcode.shape.operands[i]) == value) {
                return true;
            }
        }
        return false;
    }

    /** The operand and its size as one number, or -1 if it does not use the bus. */
    private static int busValue(Instruction instruction, Field field) {
        int operand = instruction.values[field.slot];
        if (operand >= Operands.VGPR0 || field.isWritten()) {
            return -1;
        }
        int free = Layout.INLINE | Layout.NULL | Layout.LDS_DIRECT | Layout.OFF;
        int kind = OperandCodes.classOf(operand);
        // The VCC that a dual select implies is read whole.
        int dwords = field.notation == Notation.HIDDEN ? 2 : field.dwords;
        return (kind & free) != 0 ? -1 : kind == Layout.STATE ? operand : operand | dwords << 16;
    }

    private static @Nullable String checkDpp(Instruction instruction) {
        Target target = instruction.opcode.set.target;
        int control = instruction.get(Modifier.DPP_CTRL);
        if (DppControls.name(target, control) == null) {
            return target.name() + " has no DPP control 0x" + Integer.toHexString(control);
        }
        if (target.has(Feature.DPP_64_BIT) && control >> 4 != ROW_BROADCASTS) {
            for (Field field : instruction.opcode.shape.operands) {
                if ((field.dwords > 1 && field.type != ValueType.LANE_MASK)
                        || instruction.opcode.is(Trait.DOUBLE_UNIT)) {
                    return "on the double-precision unit, DPP takes only "
                            + DppControls.name(target, ROW_BROADCASTS << 4);
                }
            }
        }
        return null;
    }

    private static @Nullable String checkMatrix(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int destination = instruction.get(Role.DST);
        int accumulator = instruction.get(Role.SRC2);
        if (opcode.has(Modifier.INDEX_KEY) && instruction.get(Modifier.INDEX_KEY) > largestIndexKey(opcode)) {
            return "index_key must be at most " + largestIndexKey(opcode) + " here";
        }
        if (Operands.isInlineConstant(accumulator)
                && opcode.has(Modifier.CBSZ)
                && !opcode.set.target.has(Feature.GFX90A_INSTS)) {
            return "the accumulator cannot be a constant on " + opcode.set.target.name();
        }
        if (!opcode.has(Modifier.CBSZ) || !Operands.isVector(accumulator)) {
            return null;
        }
        if (Operands.isAgpr(destination) != Operands.isAgpr(accumulator)) {
            return "dst and src2 must both be VGPRs or both be AGPRs";
        }
        int dwords = instruction.dwords(Role.DST);
        boolean partly = destination != accumulator && Math.abs(destination - accumulator) < dwords;
        // LLVM lets the f8f6f4 instructions, which are those without abid, overlap in any way.
        boolean restricted = dwords > 4 && opcode.has(Modifier.ABID);
        return partly && restricted ? "src2 must be dst itself or not overlap it" : null;
    }

    /** The key picks a lane's indices from one register. They take half as many bits in wave64. */
    private static int largestIndexKey(Opcode opcode) {
        int keys = opcode.set.target.waveSize() == 64 && opcode.set.generation == Generation.GFX12 ? 4 : 2;
        return opcode.is(Key.V_SWMMAC_I32_16X16X64_IU4)
                ? keys / 2 - 1
                : opcode.is(Key.V_SWMMAC_I32_16X16X32_IU4) ? 1 : keys - 1;
    }

    static boolean selectsSecondScalar(Instruction instruction) {
        if (!instruction.opcode.set.target.has(Feature.ONE_SCALAR_FOR_PAIRS)) {
            return false;
        }
        int high = instruction.get(Modifier.OP_SEL) | instruction.get(Modifier.OP_SEL_HI);
        for (Field field : instruction.opcode.shape.operands) {
            if (field.type == ValueType.PACKED_F32
                    && (high & field.selectBit) != 0
                    && Operands.isScalarRegister(instruction.values[field.slot])) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable String checkSelects(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (opcode.encoding().isSdwa()
                && opcode.isTied(Role.SRC2)
                && instruction.get(Modifier.DST_SEL) != WHOLE_DWORD
                && opcode.set.generation == Generation.GFX8) {
            return "an instruction that accumulates needs dst_sel:DWORD";
        }
        int selects = instruction.get(Modifier.OP_SEL);
        if (selects == 0) {
            return null;
        }
        for (Field field : opcode.shape.operands) {
            if (field.is(Layout.HALF_IN_FIELD)
                    && (selects & field.selectBit) != 0
                    && !Operands.isVgpr(instruction.values[field.slot])) {
                return "a short encoding can select the high half of a VGPR only";
            }
        }
        return null;
    }
}
