package dev.wavesmith.compiler.graph;

/** Checks what every pass may assume of a graph. A failure is a fault in the pass that ran last. */
public final class GraphVerifier {
    private GraphVerifier() {}

    public static void verify(Graph graph) {
        boolean[] defined = new boolean[graph.nodeCount()];
        for (Block block : graph.blocks) {
            for (Node phi : block.phis) {
                require(
                        phi.block == block && phi.inputs.length == block.predecessors.size(),
                        phi,
                        "does not match its block");
                defined[phi.id] = true;
            }
            for (Node node : block.nodes) {
                require(node.block == block && !defined[node.id], node, "is in the wrong list");
                require(
                        (node.op == Op.BRANCH) == (block.successors.size() == 2 && node == block.last()),
                        node,
                        "ends its block wrongly");
                for (Node input : node.inputs) {
                    require(
                            isAvailable(input, block, defined),
                            node,
                            "uses %" + input.id + ", which does not dominate it");
                }
                checkWidths(node);
                defined[node.id] = true;
            }
        }
        for (Block block : graph.blocks) {
            for (Node phi : block.phis) {
                for (int edge = 0; edge < phi.inputs.length; edge++) {
                    Node input = phi.inputs[edge];
                    boolean available = isAvailable(input, block.predecessors.get(edge), defined);
                    require(available && input.dwords == phi.dwords, phi, "has a bad input on edge " + edge);
                }
            }
        }
    }

    private static boolean isAvailable(Node input, Block user, boolean[] defined) {
        return input.isFloating() || defined[input.id] && input.block.dominates(user);
    }

    private static void checkWidths(Node node) {
        boolean agree = switch (node.op) {
            case ADD, SUB, MUL -> node.dwords <= 2 && node.a().dwords == node.dwords && node.b().dwords == node.dwords;
            case AND, OR, XOR, SMIN, SMAX, UMIN, UMAX ->
                node.dwords <= 1 && node.a().dwords == node.dwords && node.b().dwords == node.dwords;
            case SHL, LSHR, ASHR -> node.dwords <= 2 && node.a().dwords == node.dwords && node.b().dwords == 1;
            case COMPARE, FLOAT_COMPARE ->
                node.a().dwords == node.b().dwords && !node.a().isFlag();
            case SELECT -> node.a().isFlag() && node.b().dwords == 1 && node.c().dwords == 1;
            case BRANCH, NOT, BALLOT -> node.a().isFlag();
            case PART -> node.immediate < node.a().dwords;
            default -> true;
        };
        require(agree, node, "has inputs of the wrong width");
    }

    public static void require(boolean holds, Node node, String complaint) {
        if (!holds) {
            throw new IllegalStateException("%" + node.id + " (" + node.op + ") " + complaint);
        }
    }
}
