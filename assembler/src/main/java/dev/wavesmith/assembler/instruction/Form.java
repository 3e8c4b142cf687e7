package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Notation;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.List;

/** An opcode's fields, sorted as the parser needs them. */
final class Form {
    /** A mnemonic's ending, which asks for some encodings only. */
    enum Suffix {
        E64_DPP("_e64_dpp"),
        E32("_e32"),
        E64("_e64"),
        DPP("_dpp"),
        SDWA("_sdwa"),
        NONE("");

        final String text;

        Suffix(String text) {
            this.text = text;
        }
    }

    final Opcode opcode;
    final Suffix suffix;
    final Field[] operands;
    final Field[] modifiers;
    /** A bit for each of {@link #modifiers} that the text must have. */
    final int requiredModifiers;
    /** Whether the text may leave out an operand that is not its last. */
    final boolean hasShortSpelling;

    Form(Opcode opcode) {
        this.opcode = opcode;
        List<Field> positional = new ArrayList<>();
        List<Field> trailing = new ArrayList<>();
        int required = 0;
        boolean omissible = false;
        for (Field field : opcode.fields()) {
            Notation notation = field.notation();
            if (notation.isPositional()) {
                positional.add(field);
                omissible |= canOmit(field);
            } else if (notation != Notation.HIDDEN) {
                boolean needed = notation == Notation.DPP
                        || notation == Notation.DPP8
                        || notation == Notation.DIMENSION
                        || (notation == Notation.FLAG && field.defaultValue() != 0);
                required |= needed ? 1 << trailing.size() : 0;
                trailing.add(field);
            }
        }
        operands = positional.toArray(new Field[0]);
        modifiers = trailing.toArray(new Field[0]);
        requiredModifiers = required;
        hasShortSpelling = omissible;
        suffix = suffixOf(opcode.encoding());
    }

    private static Suffix suffixOf(Encoding encoding) {
        boolean isLong =
                encoding.base() == Encoding.VOP3 || encoding.base() == Encoding.VOP3P || encoding == Encoding.VINTERP;
        if (encoding.isDpp() || encoding.isDpp8()) {
            return isLong ? Suffix.E64_DPP : Suffix.DPP;
        }
        return encoding.isSdwa() ? Suffix.SDWA : isLong ? Suffix.E64 : Suffix.E32;
    }

    /** The short spelling leaves out a VCC that is implied, or a destination that an atomic or a load to LDS lacks. */
    boolean canOmit(Field field) {
        if (field.isOperand() && field.role() == Role.DST) {
            return field.isOptional() || opcode.has(Modifier.LDS);
        }
        boolean carries = opcode.has(Role.DST) && opcode.has(Role.SDST);
        boolean implied = !carries || opcode.set().target().generation().atLeast(Generation.GFX10);
        return implied && field.isFixed() && field.defaultValue() == Operands.VCC;
    }
}
