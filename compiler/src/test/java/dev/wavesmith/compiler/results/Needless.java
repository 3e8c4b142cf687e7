package dev.wavesmith.compiler.results;

import dev.wavesmith.compiler.results.MemoryModelMutationTest.Mutant;
import org.jspecify.annotations.Nullable;

/** Why the memory model lets something that a compiler emits be deleted. */
enum Needless {
    /**
     * On gfx942, {@code sc0} by itself gets past L1 only in tgsplit mode. Otherwise a workgroup runs on one compute unit, whose
     * L1 takes the accesses of all its waves in order.
     */
    WORKGROUP_SHARES_L1;

    static @Nullable Needless of(Mutant mutant) {
        boolean staysInUnit =
                mutant.processor().equals("gfx942") && mutant.scope().equals("workgroup");
        return staysInUnit && mutant.deleted().equals(" sc0") ? WORKGROUP_SHARES_L1 : null;
    }
}
