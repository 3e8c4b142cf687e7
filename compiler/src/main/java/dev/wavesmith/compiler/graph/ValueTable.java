package dev.wavesmith.compiler.graph;

import org.jspecify.annotations.Nullable;

/** Finds a pure node that already computes a value. Nodes chain through themselves, so each is in one table at most. */
final class ValueTable {
    /** Copies of one value in many sibling blocks share a chain; searching all of it would be quadratic. */
    private static final int LONGEST_SEARCH = 16;

    private @Nullable Node[] buckets = new Node[128];
    private int size;

    /** A matching node in a block that dominates {@code user}, and not one that the wave may have computed again since. */
    @Nullable
    Node find(Op op, int dwords, Node[] inputs, long immediate, @Nullable Object detail, Block user) {
        Node node = buckets[hash(op, inputs, immediate) & buckets.length - 1];
        for (int steps = 0; node != null && (steps < LONGEST_SEARCH || op == Op.CONSTANT); steps++) {
            if (node.op == op
                    && node.immediate == immediate
                    && node.dwords == dwords
                    && node.detail == detail
                    && same(node.inputs, inputs)
                    && node.block.dominates(user)
                    && !node.outlivesDivergentLoop(user)) {
                return node;
            }
            node = node.nextWithHash;
        }
        return null;
    }

    /** {@code likelySize} spares it the steps on the way there, each of which visits every node. */
    void add(Node node, int likelySize) {
        if (++size > buckets.length) {
            grow(likelySize);
        }
        link(node);
    }

    private void grow(int likelySize) {
        @Nullable Node[] old = buckets;
        buckets = new Node[Math.max(4 * old.length, Integer.highestOneBit(likelySize))];
        for (Node chain : old) {
            while (chain != null) {
                Node next = chain.nextWithHash;
                link(chain);
                chain = next;
            }
        }
    }

    private void link(Node node) {
        int bucket = hash(node.op, node.inputs, node.immediate) & buckets.length - 1;
        node.nextWithHash = buckets[bucket];
        buckets[bucket] = node;
    }

    private static boolean same(Node[] first, Node[] second) {
        if (first.length != second.length) {
            return false;
        }
        for (int i = 0; i < first.length; i++) {
            if (first[i] != second[i]) {
                return false;
            }
        }
        return true;
    }

    private static int hash(Op op, Node[] inputs, long immediate) {
        long hash = immediate * 61 + op.ordinal();
        for (Node input : inputs) {
            hash = hash * 0x100000001b3L + input.id;
        }
        return (int) (hash * 0x9e3779b97f4a7c15L >>> 32);
    }
}
