package dev.wavesmith.compiler.results;

import dev.wavesmith.compiler.results.MemoryModelMutationTest.Mutant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why the memory model lets something that a compiler emits be deleted. */
enum Needless {
    /**
     * On gfx942, {@code sc0} by itself gets past L1 only in tgsplit mode. Otherwise a workgroup runs on one compute unit, whose
     * L1 takes the accesses of all its waves in order.
     */
    WORKGROUP_SHARES_L1,

    /** An acquiring load has to have returned before the invalidation. The model asks for no wait for stores there. */
    STORES_BEFORE_ACQUIRE;

    static @Nullable Needless of(Mutant mutant) {
        if (mutant.processor().equals("gfx942")
                && mutant.scope().equals("workgroup")
                && mutant.deleted().equals(" sc0")) {
            return WORKGROUP_SHARES_L1;
        }
        List<String> lines = mutant.lines();
        boolean followsLoad = lines.get(mutant.index() - 2).contains("_load_");
        boolean invalidates = lines.get(mutant.index() + 1).contains("_inv");
        return mutant.deleted().matches("(s_waitcnt_vscnt|s_wait_storecnt) .*") && followsLoad && invalidates
                ? STORES_BEFORE_ACQUIRE
                : null;
    }
}
