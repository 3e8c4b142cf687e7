package dev.wavesmith.compiler.graph.fuse;

import dev.wavesmith.compiler.graph.ByteSources;
import dev.wavesmith.compiler.graph.Graph;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import java.util.ArrayList;

/** Replaces trees of masks, shifts and ORs that only move bytes by {@code v_perm_b32}. Needs divergence and use counts. */
public final class BytePermutations {
    private static final int DEEPEST = 5;

    /** Two operations have instructions of their own, which need no selector. */
    private static final int FEWEST_REPLACED = 3;

    private BytePermutations() {}

    public static void run(Graph graph, Machine machine) {
        Opcode permute = machine.find(Key.V_PERM_B32);
        for (int index = graph.blocks.size() - 1; index >= 0 && permute != null; index--) {
            // Backwards, so that the largest tree is met first.
            ArrayList<Node> nodes = graph.blocks.get(index).nodes;
            for (int i = nodes.size() - 1; i >= 0; i--) {
                Node node = nodes.get(i);
                if (node.op == Op.OR && node.vector && node.dwords == 1 && node.uses > 0) {
                    replace(graph, node, permute);
                }
            }
        }
    }

    private static void replace(Graph graph, Node root, Opcode permute) {
        ByteSources bytes = null;
        for (int depth = DEEPEST; depth > 1 && bytes == null; depth--) {
            bytes = ByteSources.of(root, depth);
        }
        Node low = bytes == null ? null : bytes.low();
        Node high = bytes == null ? null : bytes.high();
        if (bytes == null || low == null || low == root || high == root) {
            return;
        }
        // A packed instruction reads any two halves of one register by itself.
        boolean picksHalves = bytes.half(0) >= 0 && bytes.half(1) >= 0;
        high = high != null ? high : low;
        if (picksHalves || 1 + owned(root.a(), low, high) + owned(root.b(), low, high) >= FEWEST_REPLACED) {
            Node[] old = root.inputs;
            root.op = Op.VECTOR;
            root.detail = permute;
            root.inputs = new Node[] {high, low, graph.constant(1, bytes.selector())};
            high.uses++;
            low.uses++;
            release(old, DEEPEST);
        }
    }

    /** How many instructions serve nothing but the tree. */
    private static int owned(Node node, Node low, Node high) {
        if (node == low || node == high || node.uses != 1 || !node.vector || !ByteSources.movesBytes(node)) {
            return 0;
        }
        return 1 + owned(node.a(), low, high) + (node.op == Op.OR ? owned(node.b(), low, high) : 0);
    }

    private static void release(Node[] inputs, int depth) {
        for (Node input : inputs) {
            if (--input.uses == 0 && depth > 0 && ByteSources.movesBytes(input)) {
                release(input.inputs, depth - 1);
            }
        }
    }
}
