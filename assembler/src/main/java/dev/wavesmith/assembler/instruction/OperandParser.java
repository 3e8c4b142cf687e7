package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.InstructionSet;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Notation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.util.Locale;

/** Operands that are registers or constants, with their {@code -}, {@code |...|}, {@code sext} and {@code lit}. */
final class OperandParser {
    private static final int NEG = 1;
    private static final int ABS = 2;
    private static final int SEXT = 4;
    private static final int LIT = 8;
    private static final int LIT64 = 16;
    private static final int BARS = 32;
    private static final int LONGEST_ADDRESS_LIST = 13;

    private final InstructionSet set;
    private final Cursor in;
    private final RegisterParser registers;

    OperandParser(InstructionSet set, Cursor in) {
        this.set = set;
        this.in = in;
        registers = new RegisterParser(in);
    }

    void parse(Draft draft, Field field) {
        int start = in.at;
        if (Cursor.isDigit(in.peek())) {
            constant(draft, field, 0);
        } else if (registers.accept()) {
            place(draft, field, start);
        } else if (in.acceptWord("off")) {
            require(field, Operands.OFF, start);
        } else {
            modified(draft, field);
        }
    }

    boolean isAtRegister() {
        return registers.startsHere();
    }

    private void modified(Draft draft, Field field) {
        int start = in.at;
        int modifiers = acceptMinus() ? NEG : 0;
        int open = 0;
        if (in.peek() >= 'a') {
            modifiers |= modifiers == 0 && in.acceptWord("sext", '(') ? SEXT : 0;
            int wrappers = modifiers & SEXT;
            wrappers |= modifiers == 0 && in.acceptWord("neg", '(') ? NEG : 0;
            wrappers |= modifiers != SEXT && in.acceptWord("abs", '(') ? ABS : 0;
            modifiers |= wrappers;
            open = Integer.bitCount(wrappers);
            if (wrappers == 0 && (in.isWord("abs") || in.isWord("neg"))) {
                in.moveTo(in.wordEnd());
                throw in.expected("'('");
            }
        }
        modifiers |= (modifiers & (ABS | SEXT)) == 0 && in.accept('|') ? ABS | BARS : 0;
        modifiers |= in.acceptWord("lit", '(') ? LIT : in.acceptWord("lit64", '(') ? LIT64 : 0;
        int inner = in.at;
        if ((modifiers & (LIT | LIT64)) == 0 && modifiers != 0 && registers.accept()) {
            place(draft, field, inner);
        } else {
            modifiers = constant(draft, field, modifiers);
        }
        if ((modifiers & (LIT | LIT64)) != 0) {
            in.expect(')');
        }
        if ((modifiers & BARS) != 0) {
            in.expect('|');
        }
        for (int i = 0; i < open; i++) {
            in.expect(')');
        }
        if ((modifiers & (NEG | ABS | SEXT)) != 0) {
            apply(draft.instruction, field, Modifier.NEG, (modifiers & NEG) != 0, start);
            apply(draft.instruction, field, Modifier.ABS, (modifiers & ABS) != 0, start);
            apply(draft.instruction, field, Modifier.SEXT, (modifiers & SEXT) != 0, start);
        }
    }

    /** A minus is a modifier before a register or an absolute value, and otherwise part of a number. */
    private boolean acceptMinus() {
        int start = in.at;
        if (!in.accept('-')) {
            return false;
        }
        if (in.peek() == '-') {
            throw new SyntaxException(start, "write neg(...) to negate a negative constant");
        }
        if (in.peek() == '|' || in.isWord("abs") || registers.startsHere()) {
            return true;
        }
        in.at = start;
        return false;
    }

    private static int sourceBit(Field field) {
        int index = field.role().sourceIndex();
        return index >= 0 && index < 3 ? 1 << index : 8;
    }

    /** Packed instructions have NEG too, but spell it {@code neg_lo}. */
    private static boolean takes(Instruction instruction, Field field, Modifier modifier) {
        return instruction.opcode().accepts(modifier, sourceBit(field))
                && instruction.opcode().modifier(modifier).notation() == Notation.HIDDEN;
    }

    private static void apply(Instruction instruction, Field field, Modifier modifier, boolean wanted, int offset) {
        if (wanted) {
            if (!takes(instruction, field, modifier)) {
                String name = modifier.name().toLowerCase(Locale.ROOT);
                throw new SyntaxException(
                        offset, name + " does not apply to " + nameOf(field) + " of " + instruction.opcode());
            }
            instruction.set(modifier, instruction.get(modifier) | sourceBit(field));
        }
    }

    static String nameOf(Field field) {
        return (field.isOperand() ? field.role().name() : field.modifier().name())
                .toLowerCase(Locale.ROOT)
                .replace('_', ' ');
    }

    private void require(Field field, int operand, int start) {
        if (!field.accepts(operand)) {
            String text = in.slice(start, in.at).trim();
            String found = Operands.isLiteral(operand) ? "the literal " + text : text;
            throw new SyntaxException(start, nameOf(field) + " must be " + field.expectation() + ", not " + found);
        }
    }

    private void place(Draft draft, Field field, int start) {
        int operand = registers.operand;
        require(field, operand, start);
        if (!set.hasOperand(operand)) {
            throw new SyntaxException(
                    start,
                    in.slice(start, in.at).trim() + " does not exist on "
                            + set.target().name());
        }
        if (operand >= Operands.FLAT_SCRATCH_BASE && !Operands.isVector(operand)) {
            warnOfReserved(draft, field, start);
        }
        Instruction instruction = draft.instruction.set(field.role(), operand);
        if (registers.dwords != RegisterParser.ANY_SIZE) {
            draft.stateSize(field, registers.dwords, start);
        }
        if (registers.half == RegisterParser.WHOLE) {
            draft.namedWholes |= field.isHalfRegister() && Operands.isVgpr(operand) ? sourceBit(field) : 0;
        } else if (!field.isHalfRegister()) {
            throw new SyntaxException(start, nameOf(field) + " of " + instruction.opcode() + " is a whole register");
        } else if (!set.target().true16()) {
            throw new SyntaxException(start, "half registers need -mattr=+real-true16");
        } else {
            draft.namedHalves |= sourceBit(field);
            instruction.set(Modifier.HALF_NAMES, instruction.opcode().encoding() == Encoding.VINTERP ? 2 : 1);
            if (registers.half == RegisterParser.HIGH) {
                instruction.set(Modifier.OP_SEL, instruction.get(Modifier.OP_SEL) | sourceBit(field));
            }
        }
    }

    /** These have an encoding, and LLVM accepts them, but the hardware gives them no meaning. */
    private void warnOfReserved(Draft draft, Field field, int start) {
        if (field.isWritten()
                || (registers.operand == Operands.LDS_DIRECT && !set.target().has(Feature.LDS_DIRECT))) {
            String name = in.slice(start, in.at).trim();
            draft.warn(
                    start,
                    name
                            + (field.isWritten()
                                    ? " cannot be written"
                                    : " is reserved on " + set.target().name()));
        }
    }

    /** Returns the modifiers that are left: a short encoding has no bits for them, so they go into the constant. */
    private int constant(Draft draft, Field field, int modifiers) {
        int start = in.at;
        if (in.atEnd() || !(field.accepts(Operands.ZERO) || field.isFixed()) || field.defaultValue() == Operands.VCC) {
            throw in.expected(field.expectation() + " for " + nameOf(field));
        }
        Encoding encoding = draft.instruction.opcode().encoding();
        boolean isShort = encoding == Encoding.VOP1 || encoding == Encoding.VOP2 || encoding == Encoding.VOPC;
        int folded = isShort ? modifiers & (NEG | ABS) : 0;
        int digits = in.peek() == '-' ? start + 1 : start;
        int floatEnd = Floats.end(in, digits);
        if (floatEnd >= 0) {
            double value = Double.parseDouble(in.slice(start, floatEnd));
            in.moveTo(floatEnd);
            value = (folded & ABS) != 0 ? Math.abs(value) : value;
            floating(draft, field, (folded & NEG) != 0 ? -value : value, modifiers, start);
            return modifiers & ~folded;
        }
        long value = in.value((modifiers & BARS) != 0);
        if (in.pending != null) {
            if (modifiers != 0) {
                throw new SyntaxException(start, "a value that is not known yet takes no modifier");
            }
            boolean wide = hasLiteral64(field);
            if (!wide && (field.type().elementBits() != 32 || field.isFixed())) {
                throw new SyntaxException(
                        start, "the value of '" + in.slice(start, in.at).trim() + "' must be known here");
            }
            literal(draft, field, wide ? Operands.LITERAL64 : Operands.LITERAL, 0, start);
            draft.unresolved = in.pending;
            return 0;
        }
        if (field.type().elementBits() == 64) {
            wideInteger(draft, field, value, modifiers, start);
            return modifiers;
        }
        narrowInteger(draft, field, value, folded, modifiers, start);
        return modifiers & ~folded;
    }

    private void floating(Draft draft, Field field, double value, int modifiers, int start) {
        ValueType type = field.type();
        if (type.elementBits() < 64) {
            long bits = Floats.narrow(value, type);
            if (bits == Floats.OUT_OF_RANGE) {
                throw new SyntaxException(start, value + " is out of range for " + nameOf(field));
            }
            narrow(draft, field, bits, type == ValueType.I16 ? ValueType.I32 : type, modifiers, start);
            return;
        }
        long bits = Double.doubleToRawLongBits(value);
        if (inline(draft, field, bits, type, modifiers, start)) {
            return;
        }
        if (type != ValueType.F64) {
            throw new SyntaxException(start, "a 64-bit integer operand takes a float only if it is an inline constant");
        }
        if ((modifiers & LIT64) != 0 || hasFixedLiteral(draft) || ((int) bits != 0 && hasLiteral64(field))) {
            literal(draft, field, Operands.LITERAL64, bits, start);
        } else {
            literal(draft, field, Operands.LITERAL, bits >>> 32, start);
            if ((int) bits != 0) {
                draft.warn(start, "an f64 literal holds only the high 32 bits; the low 32 will be zero");
            }
        }
        force(draft, modifiers);
    }

    /** The literal of {@code v_fmaak_f64} has 64 bits, so a first source that shares it has too. */
    private static boolean hasFixedLiteral(Draft draft) {
        return draft.instruction.get(Role.SRC1) == Operands.LITERAL64
                || draft.instruction.get(Role.SRC2) == Operands.LITERAL64;
    }

    private boolean hasLiteral64(Field field) {
        return field.accepts(Operands.LITERAL64) && set.hasOperand(Operands.LITERAL64);
    }

    private void narrowInteger(Draft draft, Field field, long value, int folded, int modifiers, int start) {
        boolean wide = draft.instruction.opcode().is(Trait.WIDE_LITERAL);
        int width = field.type().isHalf() && !wide ? 16 : 32;
        if (value >> width != 0 && value >> (width - 1) != -1) {
            throw new SyntaxException(start, in.slice(start, in.at).trim() + " does not fit in " + width + " bits");
        }
        long sign = 1L << (width - 1);
        long bits = (folded & ABS) != 0 ? value & ~sign : value;
        bits = (folded & NEG) != 0 ? bits ^ sign : bits;
        ValueType type = field.type() == ValueType.I16 || wide ? ValueType.I32 : field.type();
        narrow(draft, field, type.isHalf() && !field.isFixed() ? bits & 0xffff : bits, type, modifiers, start);
    }

    private void narrow(Draft draft, Field field, long bits, ValueType type, int modifiers, int start) {
        if (!inline(draft, field, bits, type, modifiers, start)) {
            literal(draft, field, (modifiers & LIT64) != 0 ? Operands.LITERAL64 : Operands.LITERAL, bits, start);
            force(draft, modifiers);
        }
    }

    /** A number of 32 bits is the high half of an f64, and is extended for an integer. */
    private void wideInteger(Draft draft, Field field, long value, int modifiers, int start) {
        ValueType type = field.type();
        boolean fits = value >> 32 == 0 || value >> 31 == -1;
        boolean highHalf = type == ValueType.F64 && fits && (modifiers & LIT64) == 0;
        if (inline(draft, field, value, type, modifiers, start)
                || (highHalf && inline(draft, field, value << 32, type, modifiers, start))) {
            return;
        }
        if (hasFixedLiteral(draft)) {
            literal(draft, field, Operands.LITERAL64, highHalf ? value << 32 : value, start);
        } else if ((modifiers & LIT64) != 0) {
            literal(draft, field, Operands.LITERAL64, value, start);
        } else if (hasLiteral64(field) && (type == ValueType.F64 ? !fits : value >>> 31 != 0)) {
            boolean onlyHigh = type == ValueType.F64 && (int) value == 0;
            literal(
                    draft,
                    field,
                    onlyHigh ? Operands.LITERAL : Operands.LITERAL64,
                    onlyHigh ? value >>> 32 : value,
                    start);
        } else if (fits) {
            boolean printedWhole = type == ValueType.I64 && set.hasOperand(Operands.LITERAL64);
            literal(draft, field, Operands.LITERAL, printedWhole ? value : value & 0xffffffffL, start);
        } else {
            throw new SyntaxException(start, in.slice(start, in.at).trim() + " does not fit in a 32-bit literal");
        }
        force(draft, modifiers);
    }

    private boolean inline(Draft draft, Field field, long bits, ValueType type, int modifiers, int start) {
        int operand =
                field.isFixed() || (modifiers & (LIT | LIT64)) != 0 ? Operands.LITERAL : set.inlineConstant(bits, type);
        boolean splat =
                operand >= Operands.FLOAT_HALF && draft.instruction.opcode().is(Trait.SPLAT_CONSTANTS);
        if (operand == Operands.LITERAL || splat) {
            return false;
        }
        require(field, operand, start);
        draft.instruction.set(field.role(), operand);
        return true;
    }

    private static void force(Draft draft, int modifiers) {
        if ((modifiers & (LIT | LIT64)) != 0) {
            draft.instruction.forceLiteral();
        }
    }

    private void literal(Draft draft, Field field, int operand, long bits, int start) {
        require(field, operand, start);
        Instruction instruction = draft.instruction;
        if (draft.hasLiteral) {
            boolean same =
                    operand == Operands.LITERAL ? instruction.literal() == (int) bits : instruction.literal64() == bits;
            if (!same || draft.unresolved != null || in.pending != null) {
                throw new SyntaxException(start, "an instruction can have only one literal");
            }
        }
        draft.hasLiteral = true;
        instruction.set(field.role(), operand).setLiteral64(bits);
    }

    /** An image instruction's address: one tuple, or from gfx10 on a list of any registers. */
    void addresses(Draft draft, Field field) {
        Instruction instruction = draft.instruction;
        if (!instruction.opcode().has(Role.ADDR1) || !in.accept('[')) {
            parse(draft, field);
            instruction.set(Modifier.ADDRESS_DWORDS, registers.dwords);
            return;
        }
        int count = 0;
        do {
            if (count == LONGEST_ADDRESS_LIST || !instruction.opcode().has(Role.address(count))) {
                throw in.error(set.target().name() + " lists at most " + count + " addresses");
            }
            if (!registers.startsHere()) {
                throw in.expected("a VGPR");
            }
            parse(draft, instruction.opcode().operand(Role.address(count++)));
        } while (in.accept(','));
        in.expect(']');
        instruction.set(Modifier.ADDRESS_DWORDS, count == 1 ? registers.dwords : 0);
    }

    /** A scalar access's offset: a number, or a register that {@code offset:} may follow. */
    void scalarOffset(Draft draft, Field field) {
        int start = in.at;
        Instruction instruction = draft.instruction;
        if (registers.accept()) {
            place(draft, field, start);
            if (!in.acceptWord("offset", ':')) {
                return;
            }
            instruction.set(Modifier.LONG_OFFSET, 1);
            start = in.at;
        }
        long value = in.absolute();
        boolean countsDwords = set.target().generation().isBefore(Generation.GFX8);
        if (countsDwords ? value >> 32 != 0 : value != (int) value) {
            throw new SyntaxException(start, "the offset " + value + " is out of range");
        }
        instruction.set(Modifier.OFFSET, (int) (countsDwords ? value << 2 : value));
        if (countsDwords && value > 255) {
            instruction.set(Modifier.LONG_OFFSET, (int) (value >> 30) << 1 | 1);
        }
    }
}
