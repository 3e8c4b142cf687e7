package dev.wavesmith.compiler.graph;

/** Derives from a node's inputs whether lanes can disagree on it, and which unit computes it. */
public final class Uniformity {
    private static final int DEEPEST_SEARCH = 4;

    private Uniformity() {}

    /**
     * Whether all lanes agree on the value in {@code user}, whatever divergence is found later. A phi rules that out, and
     * so does a load elsewhere, which may be in a loop that lanes leave at different times.
     */
    public static boolean isCertain(Node value, Block user) {
        return isCertain(value, user, DEEPEST_SEARCH);
    }

    private static boolean isCertain(Node value, Block user, int depth) {
        boolean isSettledLoad = value.op == Op.LOAD && (value.block == user || value.block.predecessors.isEmpty());
        boolean isUniform =
                depth > 0 && !value.divergent && (value.op.isPure() || value.op == Op.INPUT || isSettledLoad);
        for (int i = 0; isUniform && i < value.inputs.length; i++) {
            isUniform = isCertain(value.inputs[i], user, depth - 1);
        }
        return isUniform;
    }

    /** Raises the node's two flags as far as its inputs require, and says whether either changed. */
    public static boolean update(Node node, ScalarUnit scalarUnit) {
        boolean divergent = node.divergent;
        boolean vectorInput = false;
        for (Node input : node.inputs) {
            divergent |= input.divergent;
            vectorInput |= input.vector && !input.isFlag();
        }
        boolean vector = node.vector || divergent || vectorInput;
        switch (node.op) {
            case BALLOT, READ_LANE -> {
                divergent = false;
                vector = false;
            }
            case CROSS_LANE, SIDE_EFFECT -> {
                Placement placement =
                        node.detail instanceof Placement.Source source ? source.placement() : Placement.SCALAR;
                divergent = placement == Placement.PER_LANE || divergent && placement != Placement.SCALAR;
                vector =
                        !node.isFlag() && (placement == Placement.LIKE_INPUTS ? vector : placement != Placement.SCALAR);
            }
            case PER_LANE, ATOMIC, NAMED_ACCESS, CALL, SET_INACTIVE -> {
                divergent = true;
                vector = true;
            }
            case ORDERED_VECTOR, SECOND_RESULT, STORE -> vector = true;
            case VECTOR, FLOAT_COMPARE -> vector = vector || !scalarUnit.computes(node);
            case SHARED -> vector = divergent;
            case MUL_HIGH_UNSIGNED, MUL_HIGH_SIGNED, MUL_WIDE_UNSIGNED, MUL_WIDE_SIGNED ->
                vector |= !scalarUnit.hasHighMultiply();
            case MUL -> vector |= node.dwords == 2 && !scalarUnit.hasHighMultiply();
            case SELECT -> vector |= node.a().vector && node.a().op != Op.COMPARE;
            case COMPARE ->
                vector |= node.a().dwords == 2 && !(node.relation().isEquality() && scalarUnit.hasWideEquality());
            case LOAD -> {
                divergent |= node.access().mayDifferByLane() || node.access().transposition != null;
                vector |= divergent;
                vector |= !node.access().scalarSafe;
            }
            case AND, OR, XOR, NOT, PHI, WIDER_LANES -> vector &= !node.isFlag();
            default -> {}
        }
        boolean changed = divergent != node.divergent || vector != node.vector;
        node.divergent = divergent;
        node.vector = vector;
        return changed;
    }
}
