package dev.wavesmith.compiler.abi;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;

/** A function that states no denormal mode, as those of device libraries do not, runs in its callers'. */
public final class InheritedModes {
    private InheritedModes() {}

    /** Tells each such function if a caller may flush. */
    public static void passDown(Map<FunctionUse, FunctionModes> modes) {
        Deque<FunctionUse> flushing = new ArrayDeque<>();
        for (Map.Entry<FunctionUse, FunctionModes> entry : modes.entrySet()) {
            if (entry.getValue().mayFlushSingleDenormals()) {
                flushing.add(entry.getKey());
            }
        }
        while (!flushing.isEmpty()) {
            for (FunctionUse callee : flushing.remove().callees) {
                if (Objects.requireNonNull(modes.get(callee)).inheritDenormals()) {
                    flushing.add(callee);
                }
            }
        }
    }
}
