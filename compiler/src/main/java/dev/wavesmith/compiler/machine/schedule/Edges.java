package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import java.util.Arrays;

/** The edges of a graph whose nodes come one by one, each with edges from earlier ones only. */
final class Edges {
    /** What an edge carries, from the least binding to the most. */
    static final int ORDER = 0;

    /** A value that the later node updates in place. */
    static final int ACCUMULATOR = 1;

    static final int VECTOR_VALUE = 2;
    static final int SCALAR_VALUE = 3;

    private static final int KIND_BITS = 2;

    /** Each is a node and a kind. Those of one node stand together, from its entry in the starts. */
    private int[] incoming = new int[256];

    private int[] incomingStarts = new int[65];
    /** By node: where its latest edge is in {@link #incoming}. */
    private int[] latest = new int[64];

    private int count;
    private int nodes;

    void clear() {
        count = 0;
        nodes = 0;
    }

    void addNode() {
        if (nodes == latest.length) {
            latest = Arrays.copyOf(latest, 2 * nodes);
            incomingStarts = Arrays.copyOf(incomingStarts, 2 * nodes + 1);
        }
        latest[nodes] = -1;
        incomingStarts[nodes++] = count;
    }

    /** Adds an edge to the newest node. A negative {@code from} stands for none. */
    void add(int from, int kind) {
        if (from < 0 || from == nodes - 1) {
            return;
        }
        if (latest[from] >= incomingStarts[nodes - 1]) {
            incoming[latest[from]] = Math.max(incoming[latest[from]], of(from, kind));
            return;
        }
        if (count == incoming.length) {
            incoming = Arrays.copyOf(incoming, 2 * count);
        }
        latest[from] = count;
        incoming[count++] = of(from, kind);
    }

    void addAll(IntList from) {
        for (int i = 0; i < from.size(); i++) {
            add(from.get(i), ORDER);
        }
    }

    Dependences finish() {
        incomingStarts[nodes] = count;
        return new Dependences(Arrays.copyOf(incomingStarts, nodes + 1), Arrays.copyOf(incoming, count));
    }

    static int of(int node, int kind) {
        return node << KIND_BITS | kind;
    }

    /** The node at the other end. */
    static int node(int edge) {
        return edge >> KIND_BITS;
    }

    static int kind(int edge) {
        return edge & (1 << KIND_BITS) - 1;
    }
}
