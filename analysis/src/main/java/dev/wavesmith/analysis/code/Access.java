package dev.wavesmith.analysis.code;

import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import org.jspecify.annotations.Nullable;

/** A range of registers that an instruction reads or writes, packed into an int. 0 is the empty range. */
public final class Access {
    public static final int READ = 1 << 22;
    public static final int WRITE = 1 << 23;
    public static final int ANY = READ | WRITE;
    /** Only the low 16 bits are meant. */
    public static final int LOW_HALF = 1 << 24;

    public static final int HIGH_HALF = 1 << 25;
    public static final int EXEC = of(Operands.EXEC, 2, READ, null);
    public static final int VCC = of(Operands.VCC, 2, READ, null);

    private static final int ROLE_SHIFT = 26;
    private static final int CODE_BITS = 11;
    private static final int CODE_MASK = (1 << CODE_BITS) - 1;

    private Access() {}

    public static int of(int first, int count, int mode, @Nullable Role role) {
        return first | (first + count) << CODE_BITS | mode | (role == null ? 0 : role.ordinal() + 1) << ROLE_SHIFT;
    }

    public static int first(int access) {
        return access & CODE_MASK;
    }

    /** One past the last register. */
    public static int end(int access) {
        return access >> CODE_BITS & CODE_MASK;
    }

    public static int count(int access) {
        return end(access) - first(access);
    }

    public static boolean reads(int access) {
        return (access & READ) != 0;
    }

    public static boolean writes(int access) {
        return (access & WRITE) != 0;
    }

    public static boolean isVector(int access) {
        return first(access) >= Operands.VGPR0;
    }

    public static boolean isImplicit(int access) {
        return access >>> ROLE_SHIFT == 0;
    }

    public static boolean hasRole(int access, Role role) {
        return access >>> ROLE_SHIFT == role.ordinal() + 1;
    }

    public static boolean overlap(int one, int other) {
        return first(one) < end(other) && first(other) < end(one);
    }

    public static boolean areOtherHalves(int one, int other) {
        return ((one | other) & (LOW_HALF | HIGH_HALF)) == (LOW_HALF | HIGH_HALF);
    }

    public static boolean sameRange(int one, int other) {
        return first(one) == first(other) && end(one) == end(other);
    }
}
