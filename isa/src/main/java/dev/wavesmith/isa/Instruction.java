package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.tables.Layout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An opcode with its operands and modifiers. Mutable; setters return the instruction. */
public final class Instruction {
    Opcode opcode;
    /** Indexed by each field's slot. */
    int[] values;

    long literal;
    boolean literalForced;

    @Nullable
    Instruction dualY;

    @Nullable
    Oddities oddities;

    int indexedDwords;

    private int tag;

    /** Modifiers start at their defaults, fixed operands (VCC, a literal) are set, and other operands are OFF. */
    public Instruction(Opcode opcode) {
        this.opcode = opcode;
        values = Arrays.copyOf(opcode.shape.defaults, opcode.shape.defaults.length);
    }

    public Opcode opcode() {
        return opcode;
    }

    /** Makes this like a new instruction, without allocating. The tag stays. */
    public Instruction reset(Opcode newOpcode) {
        int[] defaults = newOpcode.shape.defaults;
        if (values.length < defaults.length) {
            values = new int[defaults.length];
        }
        System.arraycopy(defaults, 0, values, 0, defaults.length);
        opcode = newOpcode;
        literal = 0;
        literalForced = false;
        dualY = null;
        oddities = null;
        indexedDwords = 0;
        return this;
    }

    /** Says how many registers, from the one that it names, a {@code v_movrels} or {@code v_movreld} may reach. That is not encoded. */
    public Instruction setIndexedDwords(int dwords) {
        indexedDwords = dwords;
        return this;
    }

    /** Changes the opcode and keeps each operand and modifier that the new one has too. */
    public Instruction setOpcode(Opcode newOpcode) {
        Shape old = opcode.shape;
        int[] kept = Arrays.copyOf(newOpcode.shape.defaults, newOpcode.shape.defaults.length);
        for (Field field : newOpcode.shape.fields) {
            Field from = field.isOperand ? old.byRole[field.role.ordinal()] : old.byModifier[field.modifier.ordinal()];
            if (from != null && !field.is(Layout.TIED) && !(field.isOperand && values[from.slot] == Operands.OFF)) {
                kept[field.slot] = values[from.slot];
            }
        }
        opcode = newOpcode;
        values = kept;
        return this;
    }

    public Instruction copy() {
        Instruction copy = new Instruction(opcode);
        System.arraycopy(values, 0, copy.values, 0, copy.values.length);
        copy.literal = literal;
        copy.literalForced = literalForced;
        copy.dualY = dualY == null ? null : dualY.copy();
        copy.oddities = oddities;
        copy.indexedDwords = indexedDwords;
        copy.tag = tag;
        return copy;
    }

    /** The operand code, or OFF if the opcode has no such operand. */
    public int get(Role role) {
        Field field = opcode.shape.byRole[role.ordinal()];
        return field == null ? Operands.OFF : values[field.slot];
    }

    /** Sets an operand. For a role that the opcode lacks, only OFF is allowed. */
    public Instruction set(Role role, int operand) {
        Field field = opcode.shape.byRole[role.ordinal()];
        if (field != null) {
            values[field.slot] = operand;
        } else if (operand != Operands.OFF) {
            throw new IllegalArgumentException(opcode + " has no operand " + role);
        }
        return this;
    }

    /** The value, or 0 if the opcode has no such modifier. */
    public int get(Modifier modifier) {
        Field field = opcode.shape.byModifier[modifier.ordinal()];
        return field == null ? 0 : values[field.slot];
    }

    /** Sets a modifier. For one that the opcode lacks, only 0 is allowed. A negative IMMEDIATE becomes its 16 bits. */
    public Instruction set(Modifier modifier, int value) {
        Field field = opcode.shape.byModifier[modifier.ordinal()];
        if (field != null) {
            values[field.slot] = modifier == Modifier.IMMEDIATE && value == (short) value ? value & 0xffff : value;
        } else if (value != 0) {
            throw new IllegalArgumentException(opcode + " has no modifier " + modifier);
        }
        return this;
    }

    /**
     * Sets a source to the inline constant for these bits, or else to the literal.
     *
     * @throws IllegalArgumentException for a 64-bit value that no literal gives on this target: an f64 whose low half is
     *     not zero, or an integer outside 0 to 2^31 - 1, as its extension would depend on the opcode
     */
    public Instruction setConstant(Role role, long bits) {
        Field field = opcode.operand(role);
        int operand = field.isFixed() ? field.defaultValue : opcode.set.inlineConstant(bits, field.type);
        if (Operands.isLiteral(operand)) {
            boolean fits =
                    field.type == ValueType.F64 ? (int) bits == 0 : field.type != ValueType.I64 || bits >>> 31 == 0;
            if (operand == Operands.LITERAL && fits) {
                setLiteral(
                        (int) (field.type == ValueType.F64 ? bits >>> 32 : field.type.isHalf() ? bits & 0xffff : bits));
            } else if (field.accepts(Operands.LITERAL64) && opcode.set.hasOperand(Operands.LITERAL64)) {
                operand = Operands.LITERAL64;
                literal = bits;
            } else {
                throw new IllegalArgumentException("no literal of " + opcode + " is 0x" + Long.toHexString(bits));
            }
        }
        values[field.slot] = operand;
        return this;
    }

    /** The literal as it is encoded: for an f64 operand, the high half. */
    public int literal() {
        return (int) literal;
    }

    public Instruction setLiteral(int bits) {
        literal = bits & 0xffffffffL;
        return this;
    }

    public long literal64() {
        return literal;
    }

    public Instruction setLiteral64(long bits) {
        literal = bits;
        return this;
    }

    /** Makes the text say {@code lit(...)} even where the value needs a literal anyway. */
    public Instruction forceLiteral() {
        literalForced = true;
        return this;
    }

    public boolean hasLiteral() {
        return literalBytes() > 0;
    }

    /** The size of the literal of this half alone. */
    int ownLiteralBytes() {
        for (Field field : opcode.shape.literalSources) {
            if (Operands.isLiteral(values[field.slot])) {
                return values[field.slot] == Operands.LITERAL ? 4 : 8;
            }
        }
        return 0;
    }

    /** 0, 4 or 8. */
    public int literalBytes() {
        int own = ownLiteralBytes();
        return own > 0 || dualY == null ? own : dualY.ownLiteralBytes();
    }

    /** They become part of its encoding and its text. */
    public Instruction setOddities(Oddities value) {
        oddities = value;
        return this;
    }

    /** A number for the instruction's owner. */
    public int tag() {
        return tag;
    }

    public Instruction setTag(int newTag) {
        tag = newTag;
        return this;
    }

    /** Makes this VOPD_X instruction a pair with a VOPD_Y one. */
    public Instruction pairWith(Instruction y) {
        dualY = y;
        return this;
    }

    /** The second half of a pair, or null. */
    public @Nullable Instruction dualY() {
        return dualY;
    }

    /** The size of an operand in this instruction; 0 if it is absent. */
    public int dwords(Role role) {
        Field field = opcode.shape.byRole[role.ordinal()];
        return field == null ? 0 : dwords(field);
    }

    int dwords(Field field) {
        if (values[field.slot] == Operands.OFF) {
            return 0;
        }
        return opcode.shape.hasVariableSizes ? OperandSizes.of(this, field) : field.dwords;
    }

    /** Whether this is an atomic that returns the old value. */
    public boolean returnsOldValue() {
        if (!opcode.is(Trait.ATOMIC)) {
            return false;
        }
        return opcode.encoding() == Encoding.DS
                ? opcode.has(Role.DST)
                : ((get(Modifier.GLC) | get(Modifier.TH)) & 1) != 0;
    }

    /** Whether it uses a counter: an atomic counts as a load if it returns a value, and otherwise as a store. */
    public boolean uses(Counter counter) {
        if (opcode.is(Trait.ATOMIC) && opcode.unit() == Unit.VMEM && counter.ordinal() <= Counter.STORE.ordinal()) {
            return returnsOldValue() == (counter == Counter.LOAD);
        }
        return opcode.uses(counter) || (counter == Counter.EXPORT && get(Modifier.GDS) != 0);
    }

    /** Fills the list with the registers that this reads and writes, implicit ones too. */
    public void listRegisters(RegisterList list) {
        list.clear();
        list.addAll(this);
        if (dualY != null) {
            list.addAll(dualY);
        }
    }

    /** Why this cannot be encoded, would not run or would not do what it says; null if it is legal. */
    public @Nullable String check() {
        String reason = checkRunnable();
        return reason == null && selectsSecondScalar()
                ? "only the first SGPR of a packed f32 source is read, so its op_sel and op_sel_hi must be 0"
                : reason;
    }

    /** The same, but it may ask for what the hardware ignores, as AMD's kernels do. */
    public @Nullable String checkRunnable() {
        return Legality.check(this);
    }

    /** Whether it asks for the second SGPR of a packed f32 source, on a processor that reads only the first. */
    public boolean selectsSecondScalar() {
        return VectorRules.selectsSecondScalar(this);
    }

    /** In bytes. A literal is always last. */
    public int size() {
        Shape shape = opcode.shape;
        if (shape.encoding == Encoding.MIMG) {
            return shape.bytes + Images.extraBytes(this);
        }
        return shape.bytes + (shape.encoding == Encoding.SMEM ? ScalarOffsets.extraBytes(this) : literalBytes());
    }

    /** Appends the machine code of a legal instruction. */
    public void encode(ByteSink out) {
        int start = out.size();
        Encoder.encode(this, out);
        if (oddities != null) {
            oddities.flip(out, start);
        }
    }

    /** Appends the text, without indentation or newline. */
    public void print(ByteSink out) {
        Printer.print(this, out, null, false);
    }

    /**
     * Appends the text that LLVM's disassembler prints. Unlike that of {@link #print}, it does not always assemble to
     * the same instruction: a float constant of a 16-bit integer operand is shown as f16 bits, and an {@code op_sel}
     * that only half registers can spell is left out unless the target has {@code real-true16}.
     */
    public void printDisassembly(ByteSink out, @Nullable String symbolic) {
        Printer.print(this, out, symbolic, true);
    }

    /** The same, with a symbolic text in place of the literal or the branch offset. */
    public void print(ByteSink out, @Nullable String symbolic) {
        Printer.print(this, out, symbolic, false);
    }

    @Override
    public String toString() {
        ByteSink out = new ByteSink();
        print(out);
        return out.toString();
    }
}
