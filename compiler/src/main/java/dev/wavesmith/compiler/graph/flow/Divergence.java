package dev.wavesmith.compiler.graph.flow;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Loop;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Uniformity;

/**
 * Finds the values that lanes can disagree on, and with them the wave's path: which blocks have lanes waiting while
 * each block runs. This is Moll and Hack's partial linearisation, so a uniform branch stays a branch even inside a
 * divergent region. Needs the {@link Layout}; leaves no lane mask or scalar that a lane could read after the wave has
 * overwritten it (see {@link LaneCopies}).
 */
public final class Divergence {
    private final Graph graph;
    private boolean changed;

    private Divergence(Graph graph) {
        this.graph = graph;
    }

    public static void run(Graph graph) {
        Divergence analysis = new Divergence(graph);
        do {
            analysis.changed = false;
            for (Block block : graph.blocks) {
                analysis.visit(block);
            }
        } while (analysis.changed);
        LaneCopies.insert(graph);
    }

    /** Facts flow forward within one sweep, except those of loops, which ask for another. */
    private void visit(Block block) {
        Loop loop = block.loop;
        if (loop != null && loop.header == block && loop.divergent) {
            for (Block exit : loop.exits) {
                block.pending = Pending.with(block.pending, exit.index);
                exit.gathersLanes = true;
            }
        }
        if (!block.isLoopHeader()) {
            updatePhis(block);
        }
        for (int i = 0; i < block.nodes.size(); i++) {
            Node node = block.nodes.get(i);
            for (Node input : node.inputs) {
                if (input.block.loop != loop && input.outlivesDivergentLoop(block)) {
                    node.divergent = true;
                }
            }
            Uniformity.update(node, graph.scalarUnit);
        }
        if (loop != null && loop.latch == block) {
            changed |= updatePhis(loop.header);
            passOn(block.pending);
        } else {
            followEdges(block);
        }
    }

    private boolean updatePhis(Block block) {
        boolean anyChanged = false;
        for (int i = 0; i < block.phis.size(); i++) {
            Node phi = block.phis.get(i);
            boolean wasDivergent = phi.divergent;
            phi.divergent |= block.gathersLanes;
            for (Node input : phi.inputs) {
                phi.divergent |= input.outlivesDivergentLoop(block);
            }
            anyChanged |= Uniformity.update(phi, graph.scalarUnit) || phi.divergent != wasDivergent;
        }
        return anyChanged;
    }

    private void followEdges(Block block) {
        // The branch's own flag, not its condition's: a uniform condition may come from a divergent loop.
        boolean splits = block.successors.size() == 2 && block.last().divergent;
        block.splitsLanes = splits;
        int[] both = block.pending;
        for (Block successor : block.successors) {
            if (splits) {
                both = Pending.with(both, successor.index);
                successor.gathersLanes = true;
            } else {
                passOn(Pending.with(block.pending, successor.index));
            }
            for (Loop left = block.loop; left != null && !left.contains(successor); left = left.parent) {
                boolean othersStay = splits || Pending.next(block.pending, successor.index) <= left.latch.index;
                changed |= othersStay && !left.divergent;
                left.divergent |= othersStay;
            }
        }
        passOn(both);
    }

    /** The wave goes to the first of these blocks, and the lanes of the others wait. */
    private void passOn(int[] wanted) {
        if (wanted.length > 0) {
            Block next = graph.blocks.get(wanted[0]);
            next.pending = Pending.withRest(next.pending, wanted);
            for (int i = 1; i < wanted.length; i++) {
                graph.blocks.get(wanted[i]).gathersLanes = true;
            }
        }
    }
}
