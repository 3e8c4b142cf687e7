package dev.wavesmith.analysis;

import dev.wavesmith.isa.Instruction;
import org.jspecify.annotations.Nullable;

/** What the compiler knows of its instructions, and their bits do not say. The defaults know nothing. */
public interface Knowledge {
    Knowledge NONE = new Knowledge() {};

    /** Whether a FLAT instruction's address is never in LDS. It is then waited for as a global access is. */
    default boolean avoidsLds(Instruction flat) {
        return false;
    }

    /**
     * Null if a store or an LDS access may touch anything; for a load into LDS, this is about where it writes. A scalar
     * load has one only if what it reads may be written while the kernel runs.
     */
    default @Nullable Reach reach(Instruction access) {
        return null;
    }

    /** Whether the program has asked for an order of its instructions, which must then stay. */
    default boolean keepsOrder() {
        return false;
    }

    /** Whether a wait may be made stricter, in place of adding another beside it, and whether arithmetic may be moved. */
    default boolean mayEdit(Instruction instruction) {
        return false;
    }
}
