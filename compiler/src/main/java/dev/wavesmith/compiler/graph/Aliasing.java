package dev.wavesmith.compiler.graph;

import dev.wavesmith.analysis.Reach;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the IR says about which other accesses one access cannot overlap. It orders units that the hardware does not, and
 * is no leave to move an access: front ends use scopes to say that their own waits keep two accesses apart.
 *
 * @param distinctObject as in {@link Access}
 * @param scopes its {@code !alias.scope}, by domain
 * @param excluded its {@code !noalias}
 */
public record Aliasing(@Nullable Object distinctObject, Map<Object, Set<Object>> scopes, Set<Object> excluded)
        implements Reach {
    public static final Aliasing UNKNOWN = new Aliasing(null, Map.of(), Set.of());

    @Override
    public boolean mayOverlap(Reach reach) {
        if (!(reach instanceof Aliasing other)) {
            return true;
        }
        boolean distinct =
                distinctObject != null && other.distinctObject != null && distinctObject != other.distinctObject;
        return !distinct && !excludes(other) && !other.excludes(this);
    }

    private boolean excludes(Aliasing other) {
        for (Set<Object> ofDomain : other.scopes.values()) {
            if (excluded.containsAll(ofDomain)) {
                return true;
            }
        }
        return false;
    }
}
