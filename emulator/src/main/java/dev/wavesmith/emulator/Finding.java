package dev.wavesmith.emulator;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a kernel did wrong, or that kept it from being run.
 *
 * @param other the earlier access of a race, or the load that was not waited for
 */
public record Finding(
        Kind kind, String detail, Site site, @Nullable Site other) {
    /** What was found. */
    public enum Kind {
        GLOBAL_OUT_OF_BOUNDS,
        USE_AFTER_FREE,
        LDS_OUT_OF_BOUNDS,
        SCRATCH_OUT_OF_BOUNDS,
        /** A misaligned atomic, a store to constant memory, a jump out of the code, and the like. */
        MEMORY_VIOLATION,
        LDS_RACE,
        GLOBAL_RACE,
        /** A read that is ordered after a write, but may not see it for want of a write-back or an invalidation. */
        STALE_READ,
        VARIABLE_OVERFLOW,
        UNINITIALISED_REGISTER,
        UNINITIALISED_GLOBAL,
        UNINITIALISED_LDS,
        UNINITIALISED_SCRATCH,
        BARRIER_NOT_REACHED,
        /** A named or cluster barrier is used so that it may not hold waves back as it should. */
        BARRIER_MISUSE,
        MISSING_WAIT,
        /** A function is entered or left with VGPR banks other than the first. */
        CALLING_CONVENTION,
        REGISTER_OUT_OF_RANGE,
        ILLEGAL_INSTRUCTION,
        TRAP,
        UNSUPPORTED_INSTRUCTION,
        STEP_LIMIT;

        /** The name in messages, such as {@code lds-race}. */
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        /** False if the emulator gave up on a kernel that may be right. */
        public boolean blamesKernel() {
            return this != UNSUPPORTED_INSTRUCTION && this != STEP_LIMIT;
        }
    }

    /**
     * One instruction, as one work-item executed it.
     *
     * @param address as a disassembly of the code object shows it
     * @param symbol the function and offset, such as {@code saxpy+0x1c}
     * @param sourceLine {@code file:line:column}, or empty without line tables
     * @param workItem within the workgroup
     */
    public record Site(
            String kernel,
            long address,
            String symbol,
            String instruction,
            String sourceLine,
            Dimensions workgroup,
            Dimensions workItem) {}
}
