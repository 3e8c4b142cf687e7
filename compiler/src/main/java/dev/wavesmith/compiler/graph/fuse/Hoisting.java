package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import java.util.ArrayList;

/**
 * Moves pure nodes out of the loops whose every iteration would compute them alike. The front end has done this for
 * its own instructions; what is left comes from expansions, such as the reciprocal of a divisor. Needs the layout.
 */
public final class Hoisting {
    private Hoisting() {}

    public static void run(Graph graph) {
        for (Block block : graph.blocks) {
            if (block.loop == null) {
                continue;
            }
            ArrayList<Node> staying = new ArrayList<>(block.nodes.size());
            for (Node node : block.nodes) {
                if (node.op.isPure()) {
                    node.block = highestPlace(node);
                }
                (node.block == block ? staying : node.block.nodes).add(node);
            }
            block.nodes = staying;
        }
    }

    private static Block highestPlace(Node node) {
        Block place = node.block;
        for (Loop loop = place.loop; loop != null && place.dominates(loop.latch); loop = loop.parent) {
            for (Node input : node.inputs) {
                if (loop.contains(input.block)) {
                    return place;
                }
            }
            place = loop.preheader;
        }
        return place;
    }
}
