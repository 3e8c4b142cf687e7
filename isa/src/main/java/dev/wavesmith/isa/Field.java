package dev.wavesmith.isa;

/** The description of one operand of an opcode. */
public final class Field {
    Role role = Role.DST;
    ValueType type = ValueType.BITS;
    int dwords;
    int access;

    Field() {}

    public Role role() {
        return role;
    }

    public ValueType type() {
        return type;
    }

    /** The usual size. Where other operands or modifiers change it, {@link Instruction#dwords} has the true one. */
    public int dwords() {
        return dwords;
    }

    public boolean isRead() {
        return (access & RegisterList.READ) != 0;
    }

    public boolean isWritten() {
        return (access & RegisterList.WRITTEN) != 0;
    }

    /** Whether an operand of this kind can stand here: ask with any SGPR, any VGPR, ZERO or LITERAL for its whole class. */
    public boolean accepts(int operand) {
        throw new UnsupportedOperationException();
    }
}
