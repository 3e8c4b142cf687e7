package dev.wavesmith.emulator.machine;

import org.jspecify.annotations.Nullable;

/** Reads code that no wave may have reached. */
public interface Lookahead {
    /** The step at an address under a setting of the VGPR banks, or null if there is none to be had. */
    @Nullable
    Step peek(long address, int banks);
}
