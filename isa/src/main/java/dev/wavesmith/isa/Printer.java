package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.tables.Layout;
import org.jspecify.annotations.Nullable;

/** Instructions to text, spelled as LLVM spells them. */
final class Printer {
    private Printer() {}

    static void print(Instruction instruction, ByteSink out, @Nullable String symbolic, boolean lossy) {
        out.put(instruction.opcode.text);
        boolean comma = false;
        for (Field field : instruction.opcode.shape.fields) {
            int value = instruction.values[field.slot];
            if (field.notation.isPositional()) {
                if (!isLeftOut(instruction, field, value)) {
                    (comma ? out.put8(',') : out).put8(' ');
                    positional(instruction, field, out, symbolic, lossy);
                    comma = field.notation != Notation.EXPORT_TARGET;
                }
            } else if (field.notation != Notation.HIDDEN
                    && isWritten(field, value)
                    && !isUnspelled(instruction, field, lossy)) {
                ModifierPrinter.print(
                        instruction, field, lossy ? value : spelledValue(instruction, field), out.put8(' '));
            }
        }
        if (instruction.dualY != null) {
            print(instruction.dualY, word(out, " :: "), symbolic, lossy);
        }
        if (instruction.oddities != null) {
            instruction.oddities.print(out);
        }
    }

    private static boolean isLeftOut(Instruction instruction, Field field, int value) {
        if (field.isOperand) {
            return value == Operands.OFF
                    && (field.isOptional() || (field.role == Role.DST && instruction.get(Modifier.LDS) != 0));
        }
        return value == 0 && field.notation == Notation.OPTIONAL_COUNT;
    }

    private static boolean isWritten(Field field, int value) {
        if (field.is(Layout.ALWAYS_PRINTED) || field.notation == Notation.DPP || field.notation == Notation.DPP8) {
            return true;
        }
        return ((value ^ field.defaultValue) & (field.notation == Notation.BITS ? field.listedBits() : -1)) != 0;
    }

    /** An accumulator is in the destination's half, and {@code op_sel} must say so although no bit does. */
    private static int spelledValue(Instruction instruction, Field field) {
        int value = instruction.values[field.slot];
        boolean accumulates =
                field.modifier == Modifier.OP_SEL && instruction.opcode.isTied(Role.SRC2) && !field.holds(4);
        return accumulates ? value | value >> 1 & 4 : value;
    }

    private static boolean isUnspelled(Instruction instruction, Field field, boolean lossy) {
        if (field.modifier != Modifier.OP_SEL) {
            return false;
        }
        boolean spellable = instruction.opcode.is(Trait.WHOLE_REGISTER_OP_SEL) || namesHalves(instruction, lossy);
        return !spellable || instruction.get(Modifier.HALF_NAMES) == 2;
    }

    private static void positional(
            Instruction instruction, Field field, ByteSink out, @Nullable String symbolic, boolean lossy) {
        if (field.notation == Notation.OPERAND) {
            if (instruction.opcode.shape.encoding == Encoding.EXP && instruction.get(Modifier.COMPRESSED) != 0) {
                OperandPrinter.register(out, instruction.get(Role.source(field.role.sourceIndex() / 2)), 1);
            } else {
                OperandPrinter.print(instruction, field, out, symbolic, lossy);
            }
        } else if (field.notation == Notation.SCALAR_OFFSET) {
            ScalarOffsets.print(instruction, out);
        } else if (field.notation == Notation.ADDRESSES) {
            addresses(instruction, out);
        } else if (field.notation == Notation.BRANCH && symbolic != null) {
            out.text(symbolic);
        } else if (field.notation == Notation.VERSION && !lossy) {
            hex(out, instruction.values[field.slot]);
        } else {
            ImmediatePrinter.print(instruction.opcode.set, field.notation, instruction.values[field.slot], out);
        }
    }

    private static void addresses(Instruction instruction, ByteSink out) {
        int count = Images.listed(instruction);
        for (int i = 0; i < count; i++) {
            word(out, i > 0 ? ", " : count > 1 ? "[" : "");
            OperandPrinter.register(out, instruction.get(Role.address(i)), instruction.dwords(Role.address(i)));
        }
        word(out, count > 1 ? "]" : "");
    }

    /** Whether 16-bit operands are written {@code v0.l}: by choice, or because nothing else spells the instruction. */
    static boolean namesHalves(Instruction instruction, boolean lossy) {
        Opcode opcode = instruction.opcode;
        return instruction.get(Modifier.HALF_NAMES) != 0
                || opcode.is(Trait.ONLY_HALVES)
                || (!lossy && instruction.get(Modifier.OP_SEL) != 0 && !opcode.is(Trait.WHOLE_REGISTER_OP_SEL));
    }

    /** Appends ASCII text without allocating. */
    static ByteSink word(ByteSink out, String text) {
        for (int i = 0; i < text.length(); i++) {
            out.put8(text.charAt(i));
        }
        return out;
    }

    static ByteSink hex(ByteSink out, long value) {
        return out.put8('0').put8('x').hex(value, 1);
    }

    static void signedHex(ByteSink out, long value) {
        hex(value < 0 ? out.put8('-') : out, Math.abs(value));
    }
}
