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

    private int[] outgoing = {};
    private int[] incomingStarts = new int[65];
    private int[] outgoingStarts = {};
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
            incoming[latest[from]] = Math.max(incoming[latest[from]], from << KIND_BITS | kind);
            return;
        }
        if (count == incoming.length) {
            incoming = Arrays.copyOf(incoming, 2 * count);
        }
        latest[from] = count;
        incoming[count++] = from << KIND_BITS | kind;
    }

    void addAll(IntList from) {
        for (int i = 0; i < from.size(); i++) {
            add(from.get(i), ORDER);
        }
    }

    void finish() {
        incomingStarts[nodes] = count;
        if (outgoing.length < count) {
            outgoing = new int[incoming.length];
        }
        if (outgoingStarts.length < nodes + 2) {
            outgoingStarts = new int[latest.length + 2];
        }
        Arrays.fill(outgoingStarts, 0, nodes + 2, 0);
        for (int i = 0; i < count; i++) {
            outgoingStarts[node(incoming[i]) + 2]++;
        }
        for (int node = 0; node < nodes; node++) {
            outgoingStarts[node + 2] += outgoingStarts[node + 1];
        }
        for (int node = 0; node < nodes; node++) {
            for (int i = incomingStarts[node]; i < incomingStarts[node + 1]; i++) {
                outgoing[outgoingStarts[node(incoming[i]) + 1]++] = node << KIND_BITS | kind(incoming[i]);
            }
        }
    }

    /** The edges of a node are those from its start to the next node's. */
    int[] starts(boolean leaving) {
        return leaving ? outgoingStarts : incomingStarts;
    }

    int[] all(boolean leaving) {
        return leaving ? outgoing : incoming;
    }

    /** The node at the other end. */
    static int node(int edge) {
        return edge >> KIND_BITS;
    }

    static int kind(int edge) {
        return edge & (1 << KIND_BITS) - 1;
    }
}
