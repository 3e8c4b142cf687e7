package dev.wavesmith.isa;

import static dev.wavesmith.isa.Printer.hex;
import static dev.wavesmith.isa.Printer.word;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.tables.Layout;
import org.jspecify.annotations.Nullable;

/** The text of registers and constants. */
final class OperandPrinter {
    private static final String[] FLOATS = {"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", "0.15915494"};

    private OperandPrinter() {}

    /** An operand with its {@code -}, {@code |...|} and {@code sext(...)}. */
    static void print(Instruction instruction, Field field, ByteSink out, @Nullable String symbolic, boolean lossy) {
        int bit = instruction.opcode.shape.hasSourceModifiers ? field.selectBit & 7 : 0;
        boolean negated = bit != 0 && inlineMask(instruction, Modifier.NEG, bit);
        boolean absolute = bit != 0 && inlineMask(instruction, Modifier.ABS, bit);
        boolean extended = bit != 0 && inlineMask(instruction, Modifier.SEXT, bit);
        if (!(negated || absolute || extended)) {
            bare(instruction, field, out, symbolic, lossy);
            return;
        }
        int operand = instruction.values[field.slot];
        // The constant -1 and the negated constant 1 are different bits.
        boolean spelledOut =
                negated && !absolute && (Operands.isInlineConstant(operand) || Operands.isLiteral(operand));
        word(out, extended ? "sext(" : spelledOut ? "neg(" : negated ? "-" : "");
        word(out, absolute ? "|" : "");
        bare(instruction, field, out, symbolic, lossy);
        word(out, absolute ? "|" : extended || spelledOut ? ")" : "");
    }

    private static boolean inlineMask(Instruction instruction, Modifier modifier, int bit) {
        Field field = instruction.opcode.shape.byModifier[modifier.ordinal()];
        return field != null && (instruction.values[field.slot] & bit) != 0 && field.notation == Notation.HIDDEN;
    }

    private static void bare(
            Instruction instruction, Field field, ByteSink out, @Nullable String symbolic, boolean lossy) {
        int operand = instruction.values[field.slot];
        if (lossy && field.type == ValueType.I16 && operand >= Operands.FLOAT_HALF && operand <= Operands.INV_2PI) {
            hex(out, Operands.constantBits(operand, ValueType.F16));
        } else if (Operands.isInlineConstant(operand)) {
            constant(out, operand, field.type);
        } else if (Operands.isLiteral(operand)) {
            if (symbolic != null) {
                out.text(symbolic);
            } else {
                literal(instruction, field, out, lossy);
            }
        } else if (field.isHalfRegister() && Operands.isVgpr(operand)) {
            boolean high = (instruction.get(Modifier.OP_SEL) & field.selectBit) != 0;
            String half = !Printer.namesHalves(instruction, lossy) ? "" : high ? ".h" : ".l";
            int shown = half.isEmpty() && high && field.is(Layout.HALF_IN_FIELD) ? operand + 128 : operand;
            if (VgprBanks.bank(shown) == 0) {
                word(register(out, shown, 1), half);
            } else {
                banked(out, shown, 1, half);
            }
        } else if (operand >= Operands.VGPR0 + VgprBanks.SIZE && operand < Operands.AGPR0) {
            banked(out, operand, instruction.dwords(field), "");
        } else {
            register(out, operand, instruction.dwords(field));
        }
    }

    /** The register that is encoded, and then the one that is meant in a comment. */
    private static void banked(ByteSink out, int vgpr, int dwords, String half) {
        word(register(out, Operands.vgpr(vgpr % VgprBanks.SIZE), dwords), half);
        word(word(register(word(out, " /*"), vgpr, dwords), half), "*/");
    }

    private static void constant(ByteSink out, int operand, ValueType type) {
        if (operand < Operands.FLOAT_HALF) {
            out.decimal(Operands.constantBits(operand, type));
        } else {
            word(out, FLOATS[operand - Operands.FLOAT_HALF]);
            word(out, operand == Operands.INV_2PI && type.elementBits() == 64 ? "309189532" : "");
        }
    }

    private static void literal(Instruction instruction, Field field, ByteSink out, boolean lossy) {
        boolean wide = instruction.values[field.slot] == Operands.LITERAL64;
        boolean pair = field.type.elementBits() == 64;
        long bits = instruction.literal;
        if (instruction.literalForced
                || (wide ? fitsShorter(instruction, field, lossy) : isInlinable(instruction, field, lossy))) {
            hex(word(out, wide ? "lit64(" : "lit("), bits).put8(')');
        } else if (!lossy
                && isModifiedDouble(instruction, field)
                && Double.isFinite(Double.longBitsToDouble(bits << 32))) {
            word(out, Double.toString(Double.longBitsToDouble(bits << 32)));
        } else if (wide) {
            hex(out, field.type == ValueType.F64 && (int) bits == 0 ? bits >>> 32 : bits);
        } else {
            int inline =
                    instruction.opcode.set.inlineConstant(field.type == ValueType.F64 ? bits << 32 : bits, field.type);
            if (inline != Operands.LITERAL && (field.isFixed() ? field.type == ValueType.I32 : pair)) {
                constant(out, inline, field.type);
            } else {
                hex(
                        out,
                        pair
                                ? bits
                                : field.type.isHalf()
                                                && !instruction.opcode.is(Trait.WIDE_LITERAL)
                                                && !(lossy && field.isFixed())
                                        ? bits & 0xffff
                                        : bits & 0xffffffffL);
            }
        }
    }

    /** LLVM takes a modifier on an f64 literal only if that is written as a float. */
    private static boolean isModifiedDouble(Instruction instruction, Field field) {
        return field.type == ValueType.F64
                && ((instruction.get(Modifier.NEG) | instruction.get(Modifier.ABS)) & field.selectBit) != 0;
    }

    /** Whether an assembler would read the bare number as an inline constant. */
    private static boolean isInlinable(Instruction instruction, Field field, boolean lossy) {
        if (field.isFixed() || instruction.opcode.is(Trait.SPLAT_CONSTANTS) || (lossy && field.type == ValueType.F64)) {
            return false;
        }
        InstructionSet set = instruction.opcode.set;
        long bits = instruction.literal;
        boolean integer = field.type == ValueType.I16 || instruction.opcode.is(Trait.WIDE_LITERAL);
        return set.inlineConstant(bits, integer ? ValueType.I32 : field.type) != Operands.LITERAL
                || (field.type == ValueType.F64 && set.inlineConstant(bits << 32, field.type) != Operands.LITERAL);
    }

    /** Whether an assembler would read the bare number as a 32-bit literal, or for a fixed operand as a high half. */
    private static boolean fitsShorter(Instruction instruction, Field field, boolean lossy) {
        long bits = instruction.literal;
        if (field.type != ValueType.F64) {
            return bits >>> (lossy ? 32 : 31) == 0
                    || instruction.opcode.set.inlineConstant(bits, field.type) != Operands.LITERAL;
        }
        boolean fixed =
                instruction.opcode.shape.literalSources[instruction.opcode.shape.literalSources.length - 1].isFixed();
        return bits >>> 32 == 0 || ((int) bits == 0 && !fixed);
    }

    static ByteSink register(ByteSink out, int operand, int dwords) {
        if (Operands.isVector(operand)) {
            out.put8(operand < Operands.AGPR0 ? 'v' : 'a');
        } else if (Operands.isSgpr(operand)) {
            out.put8('s');
        } else if (Operands.isTtmp(operand)) {
            word(out, "ttmp");
        } else {
            return word(out, specialName(operand, dwords > 1));
        }
        int number = Operands.number(operand);
        if (dwords <= 1) {
            return number(out, number);
        }
        return number(number(out.put8('['), number).put8(':'), number + dwords - 1)
                .put8(']');
    }

    /** Up to three digits, written as one word without a branch on their count, which a processor cannot predict. */
    private static ByteSink number(ByteSink out, int number) {
        if (number > 999) {
            return out.decimal(number);
        }
        int digits = 0x303030 | number / 100 | (number / 10 % 10) << 8 | (number % 10) << 16;
        int missing = ((number - 10) >>> 31) + ((number - 100) >>> 31);
        out.put32(digits >> (8 * missing)).truncate(out.size() - 1 - missing);
        return out;
    }

    private static String specialName(int operand, boolean pair) {
        return switch (operand) {
            case Operands.VCC -> pair ? "vcc" : "vcc_lo";
            case Operands.VCC_HI -> "vcc_hi";
            case Operands.EXEC -> pair ? "exec" : "exec_lo";
            case Operands.EXEC_HI -> "exec_hi";
            case Operands.M0 -> "m0";
            case Operands.NULL -> "null";
            case Operands.OFF -> "off";
            case Operands.FLAT_SCRATCH -> pair ? "flat_scratch" : "flat_scratch_lo";
            case Operands.FLAT_SCRATCH_HI -> "flat_scratch_hi";
            case Operands.XNACK_MASK -> pair ? "xnack_mask" : "xnack_mask_lo";
            case Operands.XNACK_MASK_HI -> "xnack_mask_hi";
            case Operands.TBA -> pair ? "tba" : "tba_lo";
            case Operands.TBA_HI -> "tba_hi";
            case Operands.TMA -> pair ? "tma" : "tma_lo";
            case Operands.TMA_HI -> "tma_hi";
            case Operands.FLAT_SCRATCH_BASE -> "src_flat_scratch_base_lo";
            case Operands.FLAT_SCRATCH_BASE_HI -> "src_flat_scratch_base_hi";
            case Operands.SHARED_BASE -> "src_shared_base";
            case Operands.SHARED_LIMIT -> "src_shared_limit";
            case Operands.PRIVATE_BASE -> "src_private_base";
            case Operands.PRIVATE_LIMIT -> "src_private_limit";
            case Operands.POPS_EXITING_WAVE_ID -> "src_pops_exiting_wave_id";
            case Operands.VCCZ -> "src_vccz";
            case Operands.EXECZ -> "src_execz";
            case Operands.SCC -> "src_scc";
            case Operands.LDS_DIRECT -> "src_lds_direct";
            case Operands.LITERAL, Operands.LITERAL64 -> "a literal";
            default -> "a constant";
        };
    }
}
