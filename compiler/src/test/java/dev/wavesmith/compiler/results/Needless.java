package dev.wavesmith.compiler.results;

import dev.wavesmith.compiler.results.MemoryModelMutationTest.Mutant;
import org.jspecify.annotations.Nullable;

/** Why the memory model lets something that a compiler emits be deleted. */
enum Needless {
    /**
     * On gfx942, {@code sc0} by itself gets past L1 only in tgsplit mode. Otherwise a workgroup runs on one compute unit, whose
     * L1 takes the accesses of all its waves in order.
     */
    WORKGROUP_SHARES_L1,

    /** On gfx1250 a store that has finished has been translated too. */
    STORES_HAVE_FINISHED;

    static @Nullable Needless of(Mutant mutant) {
        if (mutant.deleted().startsWith("s_wait_xcnt")
                && mutant.lines().get(mutant.index() - 1).strip().equals("s_wait_storecnt 0x0")) {
            return STORES_HAVE_FINISHED;
        }
        boolean staysInUnit =
                mutant.processor().equals("gfx942") && mutant.scope().equals("workgroup");
        return staysInUnit && mutant.deleted().equals(" sc0") ? WORKGROUP_SHARES_L1 : null;
    }
}
