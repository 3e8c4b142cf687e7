package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import org.jspecify.annotations.Nullable;

/** An opcode with its operands and modifiers. Mutable; setters return the instruction. */
public final class Instruction {
    private int tag;

    /** Modifiers start at their defaults, fixed operands (VCC, a literal) are set, and other operands are OFF. */
    public Instruction(Opcode opcode) {}

    public Opcode opcode() { throw new UnsupportedOperationException(); }
    /** Changes the opcode and keeps each operand and modifier that the new one has too. */
    public Instruction setOpcode(Opcode opcode) { throw new UnsupportedOperationException(); }
    public Instruction copy() { throw new UnsupportedOperationException(); }
    /** The operand code, or OFF if the opcode has no such operand. */
    public int get(Role role) { throw new UnsupportedOperationException(); }
    public Instruction set(Role role, int operand) { throw new UnsupportedOperationException(); }
    /** The value, or 0 if the opcode has no such modifier. */
    public int get(Modifier modifier) { throw new UnsupportedOperationException(); }
    public Instruction set(Modifier modifier, int value) { throw new UnsupportedOperationException(); }
    /** Sets a source to the inline constant for these bits, or else to the literal. */
    public Instruction setConstant(Role role, long bits) { throw new UnsupportedOperationException(); }
    /** The literal as it is encoded: for an f64 operand, the high half. */
    public int literal() { throw new UnsupportedOperationException(); }
    public Instruction setLiteral(int literal) { throw new UnsupportedOperationException(); }
    public long literal64() { throw new UnsupportedOperationException(); }
    public Instruction setLiteral64(long literal) { throw new UnsupportedOperationException(); }
    public boolean hasLiteral() { throw new UnsupportedOperationException(); }
    /** A number for the instruction's owner. */
    public int tag() { return tag; }
    public Instruction setTag(int tag) { this.tag = tag; return this; }
    /** Makes this VOPD_X instruction a pair with a VOPD_Y one. */
    public Instruction pairWith(Instruction y) { throw new UnsupportedOperationException(); }
    /** The second half of a pair, or null. */
    public @Nullable Instruction dualY() { throw new UnsupportedOperationException(); }
    /** The size of an operand in this instruction; 0 if it is absent. */
    public int dwords(Role role) { throw new UnsupportedOperationException(); }
    /** Whether this is an atomic that returns the old value. */
    public boolean returnsOldValue() { throw new UnsupportedOperationException(); }
    public boolean uses(Counter counter) { throw new UnsupportedOperationException(); }
    public void listRegisters(RegisterList list) { throw new UnsupportedOperationException(); }
    /** Why this cannot be encoded or would not run, or null if it is legal. */
    public @Nullable String check() { throw new UnsupportedOperationException(); }
    /** In bytes. A literal is always last. */
    public int size() { throw new UnsupportedOperationException(); }
    /** Appends the machine code of a legal instruction. */
    public void encode(ByteSink out) { throw new UnsupportedOperationException(); }
    /** Appends the text, without indentation or newline. */
    public void print(ByteSink out) { throw new UnsupportedOperationException(); }
    /** The same, with a symbolic text in place of the literal or the branch offset. */
    public void print(ByteSink out, @Nullable String symbolic) { throw new UnsupportedOperationException(); }
}
