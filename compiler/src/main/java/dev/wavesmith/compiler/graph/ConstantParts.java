package dev.wavesmith.compiler.graph;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Brings the constants inside a dword's sums, shifts and masks to its top, where an access can add them for nothing. Swizzled and padded layouts give many addresses that differ only in this way. */
public final class ConstantParts {
    /** A value as {@code rest + constant}, which may wrap. */
    public record Split(Node rest, int constant) {
        /** Whether no bit is set in both, so that the sum is also an OR. */
        public boolean isDisjoint() {
            return (~rest.knownZeros & constant) == 0;
        }
    }

    private static final int DEEPEST = 7;

    private final Builder build;
    /** What has been found in the block {@link #knownIn}. */
    private Map<Node, Split> known = new HashMap<>();

    private @Nullable Block knownIn;

    public ConstantParts(Builder build) {
        this.build = build;
    }

    /** New nodes go where the builder is. */
    public Split split(Node dword) {
        if (knownIn != build.block()) {
            knownIn = build.block();
            known = known.isEmpty() ? known : new HashMap<>();
        }
        return split(dword, DEEPEST);
    }

    private Split split(Node node, int depth) {
        if (node.isConstant()) {
            return new Split(build.constant(0), (int) node.immediate);
        }
        boolean isOpen = switch (node.op) {
            case ADD, OR, XOR, FIELD_UNSIGNED -> true;
            case SHL, LSHR, AND, MUL -> node.b().isConstant();
            default -> false;
        };
        Split split = isOpen && depth > 0 ? known.get(node) : new Split(node, 0);
        if (split == null) {
            split = open(node, depth - 1);
            split = split != null ? split : new Split(node, 0);
            known.put(node, split);
        }
        return split;
    }

    private @Nullable Split open(Node node, int depth) {
        Split first = split(node.a(), depth);
        if (node.op == Op.ADD || node.op == Op.OR || node.op == Op.XOR) {
            return combine(node.op, first, split(node.b(), depth));
        }
        if (first.constant == 0 || node.op != Op.SHL && node.op != Op.MUL && !first.isDisjoint()) {
            return null;
        }
        Node constant = build.pure(node.op, 1, node.immediate, null, withFirst(node, build.constant(first.constant)));
        return new Split(
                build.pure(node.op, 1, node.immediate, null, withFirst(node, first.rest)), (int) constant.immediate);
    }

    private static Node[] withFirst(Node node, Node first) {
        Node[] inputs = node.inputs.clone();
        inputs[0] = first;
        return inputs;
    }

    private @Nullable Split combine(Op op, Split a, Split b) {
        if ((a.constant | b.constant) == 0) {
            return null;
        }
        if (op == Op.ADD) {
            return new Split(build.add(a.rest, b.rest), a.constant + b.constant);
        }
        int both = op == Op.OR ? a.constant | b.constant : a.constant ^ b.constant;
        int free = both & (int) (a.rest.knownZeros & b.rest.knownZeros);
        if (free == 0 || !a.isDisjoint() || !b.isDisjoint()) {
            return null;
        }
        return new Split(build.binary(op, build.binary(op, a.rest, b.rest), both & ~free), free);
    }
}
