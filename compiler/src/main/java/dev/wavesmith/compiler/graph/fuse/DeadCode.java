package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import java.util.ArrayList;

/** Removes the nodes that no effect depends on, and counts the uses of the rest. */
public final class DeadCode {
    private DeadCode() {}

    public static void run(Graph graph) {
        boolean[] live = new boolean[graph.nodeCount()];
        ArrayList<Node> work = new ArrayList<>();
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.nodes.size(); i++) {
                Node node = block.nodes.get(i);
                if (mustStay(node)) {
                    live[node.id] = true;
                    node.uses = 0;
                    work.add(node);
                }
            }
        }
        while (!work.isEmpty()) {
            for (Node input : work.remove(work.size() - 1).inputs) {
                if (!live[input.id]) {
                    live[input.id] = true;
                    input.uses = 0;
                    work.add(input);
                }
                input.uses++;
            }
        }
        for (Block block : graph.blocks) {
            retain(block.phis, live);
            retain(block.nodes, live);
        }
    }

    public static boolean mustStay(Node node) {
        return node.op.hasEffect() || node.op == Op.LOAD && !node.access().isPlain();
    }

    private static void retain(ArrayList<Node> nodes, boolean[] live) {
        int kept = 0;
        while (kept < nodes.size() && live[nodes.get(kept).id]) {
            kept++;
        }
        for (int i = kept; i < nodes.size(); i++) {
            if (live[nodes.get(i).id]) {
                nodes.set(kept++, nodes.get(i));
            }
        }
        while (nodes.size() > kept) {
            nodes.remove(nodes.size() - 1);
        }
    }
}
