package dev.wavesmith.compiler.graph.address;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import org.jspecify.annotations.Nullable;

/** A node as it enters a {@link Polynomial}: as it is, or one dword with a constant added and then extended to two. */
record Factor(Node node, int addend, Extension extension) {
    Factor(Node node, Extension extension) {
        this(node, 0, extension);
    }

    /** How a dword becomes as wide as the polynomial. */
    enum Extension {
        NONE(0),
        SIGNED(Node.NO_SIGNED_WRAP),
        UNSIGNED(Node.NO_UNSIGNED_WRAP);

        /** The promise under which the extension of a result is the result of the extended operands. */
        final int promise;

        Extension(int promise) {
            this.promise = promise;
        }

        long of(Node constant) {
            return this == UNSIGNED ? constant.immediate & 0xffffffffL : constant.immediate;
        }
    }

    static boolean areEqual(@Nullable Factor a, @Nullable Factor b) {
        if (a == null || b == null) {
            return a == null && b == null;
        }
        return a.node == b.node
                && a.addend == b.addend
                && (a.extension == b.extension || a.addend == 0 && a.node.fitsUnsigned(31));
    }

    Node build(Builder build) {
        return extension == Extension.NONE
                ? node
                : build.widen(build.binary(Op.ADD, node, addend), extension == Extension.SIGNED);
    }
}
