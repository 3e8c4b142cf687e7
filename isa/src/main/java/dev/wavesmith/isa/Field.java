package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import java.util.List;

/** The description of one operand or one modifier of an opcode. */
public final class Field {
    final boolean isOperand;
    final Role role;
    final Modifier modifier;
    final Notation notation;
    final byte[] nameBytes;
    final ValueType type;
    final int dwords;
    final int accepts;
    final int flags;
    final int slot;
    final int defaultValue;
    final int flipped;
    final int special;
    final int specialBits;
    /** The bit that stands for this operand in OP_SEL, and in ABS and NEG if it is a source. */
    final int selectBit;

    final boolean isEncoded;
    /** How many of v0, v1, ... are legal here for certain, if the operand has its usual size. */
    final int plainVgprs;

    private final String name;
    private final List<String> choices;
    private final int listed;
    private final int[] pieces;
    private final int width;

    Field(Table table, int at, Target target) {
        isOperand = table.get(at + Layout.FIELD_ROLE) >= 0;
        role = Role.ALL[Math.max(0, table.get(at + Layout.FIELD_ROLE))];
        modifier = Modifier.ALL[Math.max(0, table.get(at + Layout.FIELD_MODIFIER))];
        notation = Notation.ALL[table.get(at + Layout.FIELD_NOTATION)];
        name = table.string(table.get(at + Layout.FIELD_NAME));
        nameBytes = table.bytes(table.get(at + Layout.FIELD_NAME));
        choices = notation == Notation.CHOICE
                ? List.of(table.string(table.get(at + Layout.FIELD_CHOICES)).split(",", -1))
                : List.of();
        type = ValueType.ALL[table.get(at + Layout.FIELD_TYPE)];
        boolean wave64 = target.waveSize() == 64 && (target.has(Feature.WAVE64) || type == ValueType.LANE_MASK);
        dwords = table.get(at + (wave64 ? Layout.FIELD_DWORDS_WAVE64 : Layout.FIELD_DWORDS_WAVE32));
        accepts = table.get(at + Layout.FIELD_ACCEPTS);
        flags = table.get(at + Layout.FIELD_FLAGS);
        slot = table.get(at + Layout.FIELD_SLOT);
        defaultValue = table.get(at + Layout.FIELD_DEFAULT);
        flipped = table.get(at + Layout.FIELD_FLIPPED);
        listed = table.get(at + Layout.FIELD_LISTED);
        special = table.get(at + Layout.FIELD_SPECIAL);
        specialBits = table.get(at + Layout.FIELD_SPECIAL + 1);
        pieces = new int[table.get(at + Layout.FIELD_PIECES)];
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = table.get(at + Layout.FIELD_PIECES + 1 + i);
        }
        isEncoded = pieces.length > 0;
        boolean takesVgpr = isOperand && dwords == 1 && accepts(Operands.VGPR0);
        plainVgprs = !takesVgpr ? 0 : is(Layout.HALF_IN_FIELD) ? 128 : 256;
        width = Integer.bitCount(accepts);
        int source = role.sourceIndex();
        selectBit = role == Role.DST || is(Layout.TIED) ? 8 : source >= 0 && source < 3 ? 1 << source : 0;
    }

    /** Whether this is an operand, with a {@link #role}; otherwise it is a {@link #modifier}. */
    public boolean isOperand() {
        return isOperand;
    }

    public Role role() {
        return role;
    }

    public Modifier modifier() {
        return modifier;
    }

    public ValueType type() {
        return type;
    }

    /** The usual size. Where other operands or modifiers change it, {@link Instruction#dwords} has the true one. */
    public int dwords() {
        return dwords;
    }

    public boolean isRead() {
        return is(Layout.READ);
    }

    public boolean isWritten() {
        return is(Layout.WRITTEN);
    }

    /** Whether an operand of this kind can stand here: ask with any SGPR, any VGPR, ZERO or LITERAL for its whole class. */
    public boolean accepts(int operand) {
        return is(Layout.FIXED) ? operand == defaultValue : (accepts & OperandCodes.classOf(operand)) != 0;
    }

    public Notation notation() {
        return notation;
    }

    /** The word that introduces a modifier in text, such as {@code offset}; empty if there is none or several. */
    public String name() {
        return name;
    }

    /** The names of the values from 0 up, for {@link Notation#CHOICE}. */
    public List<String> choices() {
        return choices;
    }

    /** The bits of the value that a {@link Notation#BITS} list spells, lowest first. */
    public int listedBits() {
        return listed;
    }

    /** What a new instruction has here. */
    public int defaultValue() {
        return defaultValue;
    }

    /** Whether the operand can only be its {@link #defaultValue}: VCC or the literal. */
    public boolean isFixed() {
        return is(Layout.FIXED);
    }

    /** Whether text leaves the operand out when it is OFF. */
    public boolean isOptional() {
        return is(Layout.OPTIONAL);
    }

    /** Whether text may name half of a VGPR here. */
    public boolean isHalfRegister() {
        return is(Layout.HALF);
    }

    /** Whether this is a modifier that LLVM accepts here although the encoding has no bit for it. */
    public boolean isDropped() {
        return is(Layout.DROPPED);
    }

    /** Whether text may not give a negative number for this immediate. */
    public boolean isUnsigned() {
        return is(Layout.UNSIGNED);
    }

    /** What this operand accepts, in words: "a VGPR or an inline constant". */
    public String expectation() {
        return OperandCodes.describe(this);
    }

    boolean is(int flag) {
        return (flags & flag) != 0;
    }

    /** Whether a modifier's bits can hold the value. */
    boolean holds(int value) {
        if (is(Layout.SIGNED)) {
            return signExtend(value) == value;
        }
        return (value & ~(accepts | defaultValue)) == 0 && (notation != Notation.CHOICE || value < choices.size());
    }

    int signExtend(int value) {
        return value << (32 - width) >> (32 - width);
    }

    int minimum() {
        return is(Layout.SIGNED) ? -1 << (width - 1) : 0;
    }

    int maximum() {
        return is(Layout.SIGNED) ? ~minimum() : notation == Notation.CHOICE ? choices.size() - 1 : accepts;
    }

    /** The field's bits, from an instruction's first and second 64. */
    int extract(long low, long high) {
        int value = 0;
        for (int piece : pieces) {
            long word = (piece & 64) == 0 ? low : high;
            value |= ((int) (word >>> (piece & 63)) & ((1 << (piece >> 8 & 255)) - 1)) << (piece >> 16);
        }
        return value;
    }

    /** The share of a value that lies in an instruction's first 64 bits (half 0) or its second (half 64). */
    long deposit(int value, int half) {
        long word = 0;
        for (int piece : pieces) {
            if ((piece & 64) == half) {
                word |= (long) (value >> (piece >> 16) & ((1 << (piece >> 8 & 255)) - 1)) << (piece & 63);
            }
        }
        return word;
    }
}
