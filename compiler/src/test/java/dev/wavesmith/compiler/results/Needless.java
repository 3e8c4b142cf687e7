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

    /** On gfx1250 a store that has finished has been translated too. */
    STORES_HAVE_FINISHED,

    /**
     * On gfx1250 Wavesmith waits before a write-back and after an invalidation, in case other accesses pass them. llc 22 does
     * not, and its code has to draw no finding.
     */
    AROUND_CACHE_CONTROL;

    static @Nullable Needless of(Mutant mutant) {
        String before = mutant.lines().get(mutant.index() - 1).strip();
        String after = mutant.lines().get(mutant.index() + 1).strip();
        if (mutant.deleted().startsWith("s_wait_xcnt") && List.of(before, after).contains("s_wait_storecnt 0x0")) {
            return STORES_HAVE_FINISHED;
        }
        if (mutant.processor().equals("gfx1250")
                && mutant.deleted().startsWith("s_wait")
                && (after.startsWith("global_wb") || before.startsWith("global_inv"))) {
            return AROUND_CACHE_CONTROL;
        }
        boolean staysInUnit =
                mutant.processor().equals("gfx942") && mutant.scope().equals("workgroup");
        return staysInUnit && mutant.deleted().equals(" sc0") ? WORKGROUP_SHARES_L1 : null;
    }
}
