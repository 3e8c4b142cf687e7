package dev.wavesmith.compiler.graph;

import java.util.ArrayList;

/** One sweep over a graph that rebuilds each block's list, and points every input at its node's replacement. */
public abstract class Rewriter {
    protected final Graph graph;
    protected final Builder build;

    protected Rewriter(Graph graph) {
        this.graph = graph;
        this.build = new Builder(graph);
    }

    /** Returns {@link #keep}, {@link #refold}, or another node with the same value. */
    protected abstract Node rewrite(Node node);

    protected final Node keep(Node node) {
        node.block.nodes.add(node);
        return node;
    }

    /** Keeps the node unless it now folds, or repeats one that this sweep has refolded. */
    protected final Node refold(Node node) {
        return build.refold(node);
    }

    public final void sweep() {
        for (Block block : graph.blocks) {
            ArrayList<Node> old = block.nodes;
            block.nodes = new ArrayList<>(old.size() + 4);
            build.appendTo(block);
            for (int i = 0; i < old.size(); i++) {
                Node node = old.get(i);
                if (node.replacement != null) {
                    continue;
                }
                resolveInputs(node);
                build.standFor(node);
                Node result = rewrite(node);
                if (result != node) {
                    node.replacement = result;
                    result.isAddress |= node.isAddress;
                }
            }
        }
        for (Block block : graph.blocks) {
            for (int i = 0; i < block.phis.size(); i++) {
                resolveInputs(block.phis.get(i));
            }
        }
    }

    private static void resolveInputs(Node node) {
        Node[] inputs = node.inputs;
        for (int i = 0; i < inputs.length; i++) {
            if (inputs[i].replacement != null) {
                inputs[i] = inputs[i].resolved();
            }
        }
    }
}
