package dev.wavesmith.analysis;

import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;

/**
 * A placeholder that asks {@link LatePasses#run} to wait for all outstanding operations of some kinds. It is
 * merged with the wait that the next instruction needs, and dropped when nothing of its kinds is outstanding.
 */
public final class WaitRequest {
    /** Also returning atomics, samples, and loads straight into LDS. */
    public static final int VECTOR_LOADS = 1;
    /** Also atomics that return nothing, and cache write-backs. */
    public static final int VECTOR_STORES = 2;
    /** Also GDS, and the part of a FLAT access that goes to LDS. */
    public static final int LDS = 4;

    public static final int SCALAR = 8;

    /** Only the scalar loads of memory that may be written while the kernel runs. */
    public static final int WRITABLE_SCALAR = 16;

    /** Only the loads straight into LDS. */
    public static final int LOADS_TO_LDS = 32;

    /** As {@link #LDS}, but only in a function with loads straight into LDS, which alone can pass those accesses. */
    public static final int LDS_IF_PASSED = 64;

    /**
     * The translation of every vector address, on gfx12.5, so that a page fault cannot make the next access happen twice.
     * A volatile access or an atomic store needs it; other atomics get it unasked.
     */
    public static final int TRANSLATIONS = 128;

    private WaitRequest() {}

    /** A request for these kinds, of which there must be one or more. */
    public static Instruction of(Target target, int kinds) {
        if (kinds <= 0 || kinds >= 2 * TRANSLATIONS) {
            throw new IllegalArgumentException("no kinds of operation are numbered " + kinds);
        }
        // A real wait has no literal, which leaves that field free to mark a request.
        return new Instruction(Counters.requestOpcode(target)).setLiteral(kinds);
    }

    public static boolean is(Instruction instruction) {
        return instruction.literal() != 0
                && instruction.opcode()
                        == Counters.requestOpcode(instruction.opcode().set().target());
    }
}
