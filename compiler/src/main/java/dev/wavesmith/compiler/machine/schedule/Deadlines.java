package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.isa.Timing;
import java.util.Arrays;

/**
 * When each node must start if the region is to run in its present order with no stall. So a load is due as much before
 * its use as it takes, and a run of matrix instructions is due while the work before it still goes on.
 */
final class Deadlines {
    /** Memory is slower than its figures whenever other waves use it too. */
    static final int SAFETY_FACTOR = 3;

    /** By node, in cycles before the region's end, so none is positive. */
    final int[] due;
    /** By node: whether it is a load, or a load needs it. */
    final boolean[] servesLoad;

    private final Region region;
    private final Latencies latencies;

    Deadlines(Region region, Latencies latencies) {
        this.region = region;
        this.latencies = latencies;
        due = new int[region.size];
        servesLoad = new boolean[region.size];
        int issueAt = 0;
        int matrixAt = 0;
        int loadsDoneAt = 0;
        int ldsDoneAt = 0;
        for (int node = region.size - 1; node >= 0; node--) {
            Timing timing = latencies.timing[node];
            issueAt -= latencies.issue[node];
            due[node] = issueAt;
            if (isLoad(node)) {
                int doneAt = timing == Timing.VECTOR_MEMORY ? loadsDoneAt : ldsDoneAt;
                due[node] = Math.min(issueAt, doneAt - SAFETY_FACTOR * latencies.of(timing));
                servesLoad[node] = true;
            }
            meetFollowers(node);
            if (latencies.matrixCycles[node] > 0) {
                matrixAt = Math.min(due[node], matrixAt - latencies.matrixCycles[node]);
                due[node] = matrixAt;
            }
            loadsDoneAt = (latencies.drains[node] & WaitRequest.VECTOR_LOADS) != 0 ? due[node] : loadsDoneAt;
            ldsDoneAt = (latencies.drains[node] & WaitRequest.LDS) != 0 ? due[node] : ldsDoneAt;
        }
    }

    private boolean isLoad(int node) {
        int results = 0;
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            results += region.defined[Region.FILES * node + bank];
        }
        return results > 0 && isMemory(latencies.timing[node]);
    }

    private static boolean isMemory(Timing timing) {
        return timing == Timing.VECTOR_MEMORY || timing == Timing.LDS || timing == Timing.SCALAR_MEMORY;
    }

    private void meetFollowers(int node) {
        int[] starts = region.edges.starts(true);
        int[] edges = region.edges.all(true);
        int factor = isMemory(latencies.timing[node]) ? SAFETY_FACTOR : 1;
        for (int i = starts[node]; i < starts[node + 1]; i++) {
            int follower = Edges.node(edges[i]);
            int kind = Edges.kind(edges[i]);
            due[node] = Math.min(due[node], due[follower] - factor * latencies.between(node, follower, kind));
            servesLoad[node] |= servesLoad[follower] && kind != Edges.ORDER;
        }
    }

    /** The nodes, the most urgent first. */
    int[] ranking() {
        long[] keys = new long[region.size];
        for (int node = 0; node < keys.length; node++) {
            keys[node] = (long) due[node] << 32 | node;
        }
        Arrays.sort(keys);
        int[] nodes = new int[keys.length];
        for (int rank = 0; rank < keys.length; rank++) {
            nodes[rank] = (int) keys[rank];
        }
        return nodes;
    }
}
