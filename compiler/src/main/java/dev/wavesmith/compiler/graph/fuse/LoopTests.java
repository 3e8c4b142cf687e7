package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import java.util.ArrayList;

/** Ends a loop by a test of its stepped counter rather than of the old one, which would need a register and a move. */
public final class LoopTests {
    private LoopTests() {}

    /** Needs divergence and use counts. */
    public static void run(Graph graph) {
        for (Block block : graph.blocks) {
            Loop loop = block.loop;
            Node test =
                    loop != null && block.successors.size() == 2 ? block.last().a() : null;
            if (loop != null
                    && test != null
                    && test.op == Op.COMPARE
                    && test.relation().isEquality()
                    && test.uses == 1
                    && test.block == block) {
                retest(graph, loop, test, isCounter(test.a(), loop) ? 0 : 1);
            }
        }
    }

    private static boolean isCounter(Node node, Loop loop) {
        return node.op == Op.PHI
                && node.block == loop.header
                && node.b().isWithConstant(Op.ADD)
                && node.b().a() == node;
    }

    private static void retest(Graph graph, Loop loop, Node test, int side) {
        Node counter = test.inputs[side];
        Node bound = test.inputs[1 - side];
        if (!isCounter(counter, loop) || !counter.b().block.dominates(test.block) || loop.contains(bound.block)) {
            return;
        }
        Node next = counter.b();
        Builder build = new Builder(graph);
        build.appendTo(loop.preheader);
        test.inputs[1 - side] = build.add(bound, next.b());
        test.inputs[1 - side].uses++;
        test.inputs[side] = next;
        next.uses++;
        ArrayList<Node> nodes = test.block.nodes;
        nodes.remove(test);
        nodes.add(nodes.size() - 1, test);
    }
}
