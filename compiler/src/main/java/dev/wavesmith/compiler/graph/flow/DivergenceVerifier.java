package dev.wavesmith.compiler.graph.flow;

import static dev.wavesmith.compiler.graph.GraphVerifier.require;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Uniformity;

/** Checks, from {@link Divergence} on, that nothing is taken to be the same in all lanes which may not be. */
public final class DivergenceVerifier {
    private DivergenceVerifier() {}

    public static void verify(Graph graph) {
        for (Block block : graph.blocks) {
            for (Node phi : block.phis) {
                require(!block.gathersLanes || isPerLane(phi), phi, "is not kept for each lane where lanes gather");
                for (int edge = 0; edge < phi.inputs.length; edge++) {
                    checkUse(phi, phi.inputs[edge], block.predecessors.get(edge));
                }
                checkFlags(graph, phi);
            }
            for (Node node : block.nodes) {
                for (Node input : node.inputs) {
                    checkUse(node, input, block);
                }
                checkFlags(graph, node);
            }
            if (block.successors.size() == 2) {
                require(block.splitsLanes || !block.last().a().divergent, block.last(), "takes all lanes one way");
            }
        }
    }

    private static void checkUse(Node user, Node input, Block place) {
        require(
                isPerLane(input) || !input.outlivesDivergentLoop(place),
                user,
                "uses %" + input.id + ", which a divergent loop overwrites for all lanes");
    }

    private static void checkFlags(Graph graph, Node node) {
        require(!Uniformity.update(node, graph.scalarUnit), node, "is more uniform than its inputs");
    }

    private static boolean isPerLane(Node node) {
        return node.divergent && node.vector && !node.isFlag();
    }
}
