package dev.wavesmith.compiler.machine.schedule;

/** The finished {@link Edges} of a region, in both directions. */
final class Dependences {
    static final Dependences NONE = new Dependences(new int[1], new int[0]);

    private final int[] incomingStarts;
    private final int[] incoming;
    private final int[] outgoingStarts;
    private final int[] outgoing;

    Dependences(int[] incomingStarts, int[] incoming) {
        this.incomingStarts = incomingStarts;
        this.incoming = incoming;
        int nodes = incomingStarts.length - 1;
        outgoing = new int[incoming.length];
        outgoingStarts = new int[nodes + 2];
        for (int edge : incoming) {
            outgoingStarts[Edges.node(edge) + 2]++;
        }
        for (int node = 0; node < nodes; node++) {
            outgoingStarts[node + 2] += outgoingStarts[node + 1];
        }
        for (int node = 0; node < nodes; node++) {
            for (int i = incomingStarts[node]; i < incomingStarts[node + 1]; i++) {
                outgoing[outgoingStarts[Edges.node(incoming[i]) + 1]++] = Edges.of(node, Edges.kind(incoming[i]));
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
}
