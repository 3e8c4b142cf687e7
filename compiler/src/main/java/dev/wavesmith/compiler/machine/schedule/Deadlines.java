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

    /** The nodes, the most urgent first; and the reverse. */
    final int[] byRank;

    final int[] rank;

    private final Region region;
    private final TimedRegion timed;

    Deadlines(TimedRegion timed, Latencies latencies) {
        this.timed = timed;
        region = timed.region;
        byRank = new int[region.size];
        rank = new int[region.size];
        due = new int[region.size];
        servesLoad = new boolean[region.size];
        int issueAt = 0;
        int matrixAt = 0;
        int loadsDoneAt = 0;
        int ldsDoneAt = 0;
        for (int node = region.size - 1; node >= 0; node--) {
            Timing timing = timed.timing[node];
            issueAt -= timed.issue[node];
            due[node] = issueAt;
            if (isLoad(node)) {
                int doneAt = timing == Timing.VECTOR_MEMORY ? loadsDoneAt : ldsDoneAt;
                due[node] = Math.min(issueAt, doneAt - SAFETY_FACTOR * latencies.of(timing));
                servesLoad[node] = true;
            }
            meetFollowers(node);
            if (timed.matrixCycles[node] > 0) {
                matrixAt = Math.min(due[node], matrixAt - timed.matrixCycles[node]);
                due[node] = matrixAt;
            }
            loadsDoneAt = (timed.drains[node] & WaitRequest.VECTOR_LOADS) != 0 ? due[node] : loadsDoneAt;
            ldsDoneAt = (timed.drains[node] & WaitRequest.LDS) != 0 ? due[node] : ldsDoneAt;
        }
        rankNodes();
    }

    private boolean isLoad(int node) {
        int results = 0;
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            results += region.lives.defined[Bank.COUNT * node + bank];
        }
        return results > 0 && isMemory(timed.timing[node]);
    }

    private static boolean isMemory(Timing timing) {
        return timing == Timing.VECTOR_MEMORY || timing == Timing.LDS || timing == Timing.SCALAR_MEMORY;
    }

    private void meetFollowers(int node) {
        int[] starts = region.edges.starts(true);
        int[] edges = region.edges.all(true);
        int factor = isMemory(timed.timing[node]) ? SAFETY_FACTOR : 1;
        for (int i = starts[node]; i < starts[node + 1]; i++) {
            int follower = Edges.node(edges[i]);
            int kind = Edges.kind(edges[i]);
            due[node] = Math.min(due[node], due[follower] - factor * timed.edgeCycles[i]);
            servesLoad[node] |= servesLoad[follower] && kind != Edges.ORDER;
        }
    }

    private void rankNodes() {
        long[] keys = new long[region.size];
        for (int node = 0; node < keys.length; node++) {
            keys[node] = (long) due[node] << 32 | node;
        }
        Arrays.sort(keys);
        for (int i = 0; i < keys.length; i++) {
            byRank[i] = (int) keys[i];
            rank[byRank[i]] = i;
        }
    }
}
