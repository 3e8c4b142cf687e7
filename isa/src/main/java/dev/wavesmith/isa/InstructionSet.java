package dev.wavesmith.isa;

import org.jspecify.annotations.Nullable;

/** The opcodes of one target. Immutable and shared between threads. */
public final class InstructionSet {
    private InstructionSet() {}

    static InstructionSet of(Target target) { throw new UnsupportedOperationException(target.tableName()); }
    public Target target() { throw new UnsupportedOperationException(); }
    public int size() { throw new UnsupportedOperationException(); }
    public Opcode opcode(int id) { throw new UnsupportedOperationException(); }
    /** The opcode with this key, mnemonic or alias in this encoding, or null. */
    public @Nullable Opcode find(String name, Encoding encoding) { throw new UnsupportedOperationException(); }
    /** The same, in its shortest encoding. */
    public @Nullable Opcode find(String name) { throw new UnsupportedOperationException(); }
    /** The instruction at an offset, or null if the bytes before {@code end} hold none. */
    public @Nullable Instruction decode(byte[] code, int offset, int end) { throw new UnsupportedOperationException(); }
    /** Decodes into an existing instruction and returns its size, or 0. */
    public int decode(byte[] code, int offset, int end, Instruction into) { throw new UnsupportedOperationException(); }
    /** The inline constant that gives an operand of this type these bits, or {@link Operands#LITERAL}. */
    public int inlineConstant(long bits, ValueType type) { throw new UnsupportedOperationException(); }
    public Waitcnt waitcnt() { throw new UnsupportedOperationException(); }
}
