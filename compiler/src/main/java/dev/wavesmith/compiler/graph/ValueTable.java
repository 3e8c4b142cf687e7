package dev.wavesmith.compiler.graph;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pure node that already computes a value. Nodes chain through themselves, so each is in one table at most. A
 * bucket's number is close to the ids of its nodes' inputs. So a sweep moves along the table as it moves along the graph,
 * and stays in the cache however large that is; and the table grows without being filled again.
 */
final class ValueTable {
    /** Copies of one value in many sibling blocks share a chain; searching all of it would be quadratic. */
    private static final int LONGEST_SEARCH = 16;

    /** The nodes that have the same inputs are spread over this many buckets. */
    private static final int SPREAD = 128;

    private @Nullable Node[] buckets = Node.NO_INPUTS;

    /** A matching node in a block that dominates {@code user}, and not one that the wave may have computed again since. */
    @Nullable
    Node find(Op op, int dwords, Node[] inputs, long immediate, @Nullable Object detail, Block user) {
        int bucket = bucket(op, inputs, immediate);
        Node node = bucket < buckets.length ? buckets[bucket] : null;
        for (int steps = 0; node != null && steps < LONGEST_SEARCH; steps++) {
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

    void add(Node node, int nodeCount) {
        int bucket = bucket(node.op, node.inputs, node.immediate);
        if (bucket >= buckets.length) {
            buckets = Arrays.copyOf(buckets, Math.max(2 * buckets.length, nodeCount + SPREAD));
        }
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

    private static int bucket(Op op, Node[] inputs, long immediate) {
        int first = inputs.length == 0 ? 0 : inputs[0].id;
        int middle = inputs.length == 0 ? 0 : inputs[inputs.length >> 1].id;
        int last = inputs.length == 0 ? 0 : inputs[inputs.length - 1].id;
        long hash = ((immediate * 61 + op.ordinal()) * 0x100000001b3L + middle) * 31 + first;
        return (first + last >>> 1) + (int) (hash * 0x9e3779b97f4a7c15L >>> 32 & SPREAD - 1);
    }
}
