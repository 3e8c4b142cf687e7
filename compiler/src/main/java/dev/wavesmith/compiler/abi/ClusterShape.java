package dev.wavesmith.compiler.abi;

import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IrFunction;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code amdgpu-cluster-dims} promises of the clusters that a function runs in.
 *
 * @param sizes the workgroups along each axis, if they are fixed
 */
public record ClusterShape(Kind kind, List<Integer> sizes) {
    /** How much is known. */
    public enum Kind {
        /** It may be launched with clusters or without. */
        UNKNOWN,
        NONE,
        /** It is launched with clusters, of any size. */
        VARIABLE,
        FIXED
    }

    private static final String ATTRIBUTE = "amdgpu-cluster-dims";
    private static final List<Integer> NO_CLUSTERS = List.of(0, 0, 0);
    private static final List<Integer> ANY_CLUSTERS = List.of(1024, 1024, 1024);
    private static final int MOST_ALONG_AN_AXIS = 16;

    public static ClusterShape of(IrFunction function) {
        String value = function.attributes().value(ATTRIBUTE);
        if (value == null) {
            return new ClusterShape(Kind.UNKNOWN, List.of());
        }
        List<Integer> sizes;
        try {
            sizes = Stream.of(value.split(",", -1))
                    .map(size -> Integer.valueOf(size.strip()))
                    .toList();
        } catch (NumberFormatException malformed) {
            throw unsupported(value);
        }
        if (sizes.equals(NO_CLUSTERS) || sizes.equals(ANY_CLUSTERS)) {
            return new ClusterShape(sizes.equals(NO_CLUSTERS) ? Kind.NONE : Kind.VARIABLE, List.of());
        }
        if (sizes.size() != 3 || sizes.stream().anyMatch(size -> size < 1 || size > MOST_ALONG_AN_AXIS)) {
            throw unsupported(value);
        }
        return new ClusterShape(Kind.FIXED, sizes);
    }

    private static UnsupportedException unsupported(String value) {
        return new UnsupportedException("the value \"" + value + "\" of " + ATTRIBUTE);
    }
}
