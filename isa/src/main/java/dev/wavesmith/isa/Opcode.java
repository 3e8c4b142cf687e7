package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One instruction in one encoding, in one {@link InstructionSet}. Compare opcodes by identity. */
public final class Opcode {
    /** In the order of {@link Layout#IMPLICIT_NAMES}. */
    static final int[] IMPLICIT = {Operands.SCC, Operands.VCC, Operands.EXEC, Operands.M0, Operands.FLAT_SCRATCH};

    final InstructionSet set;
    final Shape shape;
    final long bitsLow;
    final long bitsHigh;
    /** The mnemonic with its suffix. */
    final byte[] text;

    private final int id;
    private final String mnemonic;
    private final Key key;
    private final int keyEntry;
    /** By encoding: the id of what {@link #in} gives plus one, -1 for nothing, or 0 until it is asked. Threads may race to fill it. */
    private final short[] siblings = new short[Shape.ENCODINGS.length];

    /** Null until {@link Timing#of} is asked. Threads may race to fill it. */
    @Nullable
    Timing timing;

    Opcode(InstructionSet set, int id, Table table, int at, Shape shape) {
        this.set = set;
        this.id = id;
        this.shape = shape;
        mnemonic = table.string(table.get(at + Layout.OPCODE_MNEMONIC));
        key = Key.ALL[table.get(at + Layout.OPCODE_KEY)];
        byte[] keyBytes = key.text().getBytes(StandardCharsets.ISO_8859_1);
        keyEntry = table.nameEntry(table.findName(keyBytes, 0, keyBytes.length));
        bitsLow = table.getLong(at + Layout.OPCODE_BITS);
        bitsHigh = table.getLong(at + Layout.OPCODE_BITS + 2);
        text = mnemonic.concat(shape.suffix).getBytes(StandardCharsets.ISO_8859_1);
    }

    public InstructionSet set() {
        return set;
    }

    /** Dense, from 0 to the set's size. */
    public int id() {
        return id;
    }

    /** The name on this processor, without a suffix for the encoding. */
    public String mnemonic() {
        return mnemonic;
    }

    /** The name of the semantics, the same on every generation and in every encoding. */
    public Key key() {
        return key;
    }

    public boolean is(Key other) {
        return key == other;
    }

    public Encoding encoding() {
        return shape.encoding;
    }

    /** The same instruction in another encoding, or null. */
    public @Nullable Opcode in(Encoding other) {
        int known = siblings[other.ordinal()];
        if (known == 0) {
            Opcode found = set.withKey(keyEntry, other);
            known = found == null ? -1 : found.id + 1;
            siblings[other.ordinal()] = (short) known;
        }
        return known < 0 ? null : set.opcode(known - 1);
    }

    public Unit unit() {
        return shape.unit;
    }

    public boolean is(Trait trait) {
        return shape.is(trait);
    }

    /**
     * The passes of a matrix instruction on CDNA; 0 for anything else. For f8f6f4 they are those of an MFMA with 4- and 6-bit
     * inputs, and those of a WMMA unless both of its inputs have 4 bits, which halves them.
     */
    public int passes() {
        return is(Trait.MATRIX) ? shape.detail : 0;
    }

    /** Whether it may use a counter. See also {@link Instruction#uses}. */
    public boolean uses(Counter counter) {
        return (shape.counters >> counter.ordinal() & 1) != 0;
    }

    /** Whether it reads SCC, VCC, EXEC, M0 or FLAT_SCRATCH without naming it. */
    public boolean readsImplicitly(int register) {
        return (shape.implicit & implicitBit(register)) != 0;
    }

    public boolean writesImplicitly(int register) {
        return (shape.implicit >> 8 & implicitBit(register)) != 0;
    }

    /** Its place in {@link #IMPLICIT}. */
    private static int implicitBit(int register) {
        return switch (register) {
            case Operands.SCC -> 1;
            case Operands.VCC -> 1 << 1;
            case Operands.EXEC -> 1 << 2;
            case Operands.M0 -> 1 << 3;
            case Operands.FLAT_SCRATCH -> 1 << 4;
            default -> 0;
        };
    }

    public boolean has(Role role) {
        return shape.byRole[role.ordinal()] != null;
    }

    public boolean has(Modifier modifier) {
        return shape.byModifier[modifier.ordinal()] != null;
    }

    /** Whether the modifier can take this value, as an offset in range or ABS on a floating-point source. */
    public boolean accepts(Modifier modifier, int value) {
        Field field = shape.byModifier[modifier.ordinal()];
        if (field == null) {
            return value == 0;
        }
        if (modifier == Modifier.OFFSET && shape.encoding == Encoding.SMEM && !field.isEncoded) {
            return ScalarOffsets.fits(this, value);
        }
        return field.holds(value) && (modifier != Modifier.OFFSET || value >= 0 || !has(Role.RESOURCE));
    }

    /** The operand in a role that the opcode has. */
    public Field operand(Role role) {
        Field field = shape.byRole[role.ordinal()];
        if (field == null) {
            throw new IllegalArgumentException(this + " has no operand " + role);
        }
        return field;
    }

    /** Whether {@link Instruction#dwords} can differ from {@link Field#dwords} for an operand that is there. */
    public boolean hasVariableSizes() {
        return shape.hasVariableSizes;
    }

    /** The description of a modifier that the opcode has. */
    public Field modifier(Modifier modifier) {
        Field field = shape.byModifier[modifier.ordinal()];
        if (field == null) {
            throw new IllegalArgumentException(this + " has no modifier " + modifier);
        }
        return field;
    }

    /** All operands, tied ones too. */
    public List<Field> operands() {
        return shape.operandList;
    }

    /** All operands and modifiers, in the order of the text. */
    public List<Field> fields() {
        return shape.fieldList;
    }

    /** Whether this source is always the destination register, as the accumulator of {@code v_fmac_f32} is. */
    public boolean isTied(Role role) {
        Field field = shape.byRole[role.ordinal()];
        return field != null && field.is(Layout.TIED);
    }

    @Override
    public String toString() {
        return mnemonic + shape.suffix;
    }
}
