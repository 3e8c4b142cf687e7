package dev.wavesmith.isa;

import org.jspecify.annotations.Nullable;

/**
 * The register ranges that one instruction reads and writes, as {@link Instruction#listRegisters} fills it. Make one
 * and reuse it. Constants, {@code null} and {@code off} are left out; {@code vccz} and {@code execz} count as VCC and EXEC.
 */
public final class RegisterList {
    static final int READ = 1;
    static final int WRITTEN = 2;
    static final int LOW_HALF = 4;
    static final int HIGH_HALF = 8;
    static final int DUAL_Y = 16;

    private static final int CAPACITY = 32;

    private final int[] firsts = new int[CAPACITY];
    private final int[] sizes = new int[CAPACITY];
    private final int[] flags = new int[CAPACITY];
    private final @Nullable Role[] roles = new Role[CAPACITY];
    private int size;

    public int size() {
        return size;
    }

    /** The operand code of the range's first register; {@link Operands#SCC} for the condition code. */
    public int first(int index) {
        return firsts[index];
    }

    public int dwords(int index) {
        return sizes[index];
    }

    public boolean isRead(int index) {
        return (flags[index] & READ) != 0;
    }

    public boolean isWritten(int index) {
        return (flags[index] & WRITTEN) != 0;
    }

    /** Null for an implicit register. */
    public @Nullable Role role(int index) {
        return roles[index];
    }

    /** Whether this is a 16-bit VGPR operand in the low half, on a processor with {@link Feature#HALF_REGISTERS}. */
    public boolean isLowHalf(int index) {
        return (flags[index] & LOW_HALF) != 0;
    }

    /** Likewise for the high half. */
    public boolean isHighHalf(int index) {
        return (flags[index] & HIGH_HALF) != 0;
    }

    /** Whether the range belongs to the second half of a dual instruction. */
    public boolean isOfDualY(int index) {
        return (flags[index] & DUAL_Y) != 0;
    }

    void clear() {
        size = 0;
    }

    void add(int first, int dwords, int access, @Nullable Role role) {
        firsts[size] = first;
        sizes[size] = dwords;
        flags[size] = access;
        roles[size++] = role;
    }
}
