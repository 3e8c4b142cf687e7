package dev.wavesmith.compiler.graph.flow;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import java.util.ArrayList;
import java.util.List;

/** Leads some of the edges into a block through one new block. */
final class Funnel {
    private Funnel() {}

    /** Takes a flag for each predecessor. Returns the new block, which becomes the target's last predecessor. */
    static Block insert(Graph graph, Block target, boolean[] redirected) {
        Block funnel = graph.newBlock();
        List<Block> old = List.copyOf(target.predecessors);
        target.predecessors.clear();
        for (int i = 0; i < redirected.length; i++) {
            Block source = old.get(i);
            if (redirected[i]) {
                source.successors.set(source.successors.indexOf(target), funnel);
            }
            (redirected[i] ? funnel : target).predecessors.add(source);
        }
        funnel.addSuccessor(target);
        for (Node phi : target.phis) {
            ArrayList<Node> kept = new ArrayList<>();
            ArrayList<Node> moved = new ArrayList<>();
            boolean alike = true;
            for (int i = 0; i < redirected.length; i++) {
                (redirected[i] ? moved : kept).add(phi.inputs[i]);
                alike &= !redirected[i] || phi.inputs[i] == moved.get(0);
            }
            kept.add(alike ? moved.get(0) : graph.newPhi(funnel, phi.dwords, moved.toArray(Node.NO_INPUTS)));
            phi.inputs = kept.toArray(Node.NO_INPUTS);
        }
        return funnel;
    }
}
