package dev.wavesmith.emulator.machine;

import dev.wavesmith.isa.Operands;

/**
 * What a memory instruction does at each address.
 *
 * @param size in bytes
 * @param coherent whether its cache bits make it an atomic load or store at device scope
 * @param register the first that holds its data as it lies in memory, or OFF
 * @param high whether the data is in that register's high half
 */
public record Access(Kind kind, int size, boolean coherent, int register, boolean high) {
    public Access(Kind kind, int size, boolean coherent) {
        this(kind, size, coherent, Operands.OFF, false);
    }

    /** The direction of an access. */
    public enum Kind {
        LOAD,
        STORE,
        ATOMIC,
        RETURNING_ATOMIC,
        /** The LDS side of a load that goes straight to LDS. */
        DIRECT_FILL
    }

    public boolean isAtomic() {
        return kind == Kind.ATOMIC || kind == Kind.RETURNING_ATOMIC;
    }

    public boolean reads() {
        return kind == Kind.LOAD || isAtomic();
    }

    public boolean writes() {
        return kind != Kind.LOAD;
    }

    @Override
    public String toString() {
        return (isAtomic() ? "atomic" : writes() ? "store" : "load") + " of " + size + (size == 1 ? " byte" : " bytes");
    }
}
