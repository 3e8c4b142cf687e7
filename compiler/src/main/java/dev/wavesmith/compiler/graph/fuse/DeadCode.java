package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import java.util.ArrayList;

/**
 * Removes the nodes that no effect depends on, and counts the uses of the rest. It goes backwards, so it meets a node's
 * users before the node, and touches most nodes only once. Only a phi can revive what it has already passed.
 */
public final class DeadCode {
    private static final byte LIVE = 1;
    private static final byte PASSED_OVER = 2;

    private final byte[] states;
    private final ArrayList<Node> revived = new ArrayList<>();
    /** The lists that may hold dead nodes. */
    private final ArrayList<ArrayList<Node>> lists = new ArrayList<>();
    /** For each of them in turn, pairs of an index and an id, the last first; and before them, a -1. */
    private final IntList doubtful = new IntList();

    private DeadCode(Graph graph) {
        states = new byte[graph.nodeCount()];
    }

    public static void run(Graph graph) {
        DeadCode pass = new DeadCode(graph);
        for (int i = graph.blocks.size() - 1; i >= 0; i--) {
            pass.visit(graph.blocks.get(i).nodes);
            pass.visit(graph.blocks.get(i).phis);
        }
        while (!pass.revived.isEmpty()) {
            pass.useInputs(pass.revived.remove(pass.revived.size() - 1));
        }
        for (int i = pass.lists.size() - 1; i >= 0; i--) {
            pass.removeDead(pass.lists.get(i));
        }
    }

    private void visit(ArrayList<Node> nodes) {
        int before = doubtful.size();
        for (int i = nodes.size() - 1; i >= 0; i--) {
            Node node = nodes.get(i);
            if (states[node.id] != LIVE) {
                if (!mustStay(node)) {
                    if (doubtful.size() == before) {
                        lists.add(nodes);
                        doubtful.add(-1);
                    }
                    states[node.id] = PASSED_OVER;
                    doubtful.add(i);
                    doubtful.add(node.id);
                    continue;
                }
                states[node.id] = LIVE;
                node.uses = 0;
            }
            useInputs(node);
        }
    }

    private void useInputs(Node node) {
        for (Node input : node.inputs) {
            byte state = states[input.id];
            if (state == PASSED_OVER) {
                revived.add(input);
            }
            states[input.id] = LIVE;
            input.uses = state == LIVE ? input.uses + 1 : 1;
        }
    }

    private void removeDead(ArrayList<Node> nodes) {
        int kept = 0;
        int next = 0;
        for (int id = doubtful.removeLast(); id >= 0; id = doubtful.removeLast()) {
            int index = doubtful.removeLast();
            if (states[id] != LIVE) {
                kept = moveDown(nodes, next, index, kept);
                next = index + 1;
            }
        }
        kept = moveDown(nodes, next, nodes.size(), kept);
        while (nodes.size() > kept) {
            nodes.remove(nodes.size() - 1);
        }
    }

    private static int moveDown(ArrayList<Node> nodes, int from, int until, int to) {
        for (int i = to == from ? until : from; i < until; i++) {
            nodes.set(to + i - from, nodes.get(i));
        }
        return to + until - from;
    }

    public static boolean mustStay(Node node) {
        return node.op.hasEffect() || node.op == Op.LOAD && !node.access().isPlain();
    }
}
