package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.LongHeap;
import dev.wavesmith.compiler.machine.Bank;

/** Makes orders of a region from others, by taking next whatever costs the fewest registers. */
final class Sweep {
    /** Where it starts, and what it takes when every ready node costs registers. */
    enum Style {
        /** From the top, and then the next in the given order. It never raises the peak. */
        RISE,
        /** Likewise from the bottom, which puts each load right before its first use. */
        SINK,
        /** From the bottom, the cheapest. That walks a matrix product by the factors that its tiles share. */
        CHEAPEST,
        /** Likewise, and of equals the one that became ready last, which finishes a chain before it starts another. */
        DEPTH_FIRST
    }

    private static final int NODE_BITS = 24;
    private static final int MOST_COST = (1 << 12) - 1;
    private static final int SCALAR = Bank.SCALAR.ordinal();

    private final Region region;
    private final Lives lives;
    private final LongHeap ready = new LongHeap();

    /** By node: its place in the given order, counted from where the sweep starts; and the reverse. */
    private final int[] rank;

    private final int[] byRank;
    /** By node: the neighbours that must be taken first, or -1 once it is taken. */
    private final int[] blockers;

    private final int[] readySince;
    /** By node: how many more vector registers are live on its far side, and then how many more scalar ones. */
    private final int[] costs;
    /** Those before any node is taken. */
    private final int[] downwardCosts;

    private final int[] upwardCosts;
    /** By shared value: its users that are still to be taken. */
    private final int[] waiting;

    private Style style = Style.RISE;
    private boolean isDownward;
    private int taken;

    Sweep(Region region) {
        this.region = region;
        lives = region.lives;
        rank = new int[region.size];
        byRank = new int[region.size];
        blockers = new int[region.size];
        readySince = new int[region.size];
        costs = new int[2 * region.size];
        downwardCosts = new int[costs.length];
        upwardCosts = new int[costs.length];
        waiting = new int[lives.userCount.length];
        for (int node = 0; node < region.size; node++) {
            findCosts(node);
        }
    }

    private void findCosts(int node) {
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            int growth = lives.defined[Bank.COUNT * node + bank] - lives.freed[Bank.COUNT * node + bank];
            downwardCosts[costOf(node, bank)] += growth;
            upwardCosts[costOf(node, bank)] -= growth;
        }
        for (int use = lives.useStarts[node]; use < lives.useStarts[node + 1]; use++) {
            upwardCosts[costOf(node, lives.bank[lives.used[use]])] += lives.dwords[lives.used[use]];
        }
    }

    private static int costOf(int node, int bank) {
        return 2 * node + (bank == SCALAR ? 1 : 0);
    }

    int[] run(int[] given, Style itsStyle) {
        start(given, itsStyle);
        int[] order = new int[region.size];
        for (int next = 0; taken < region.size; ) {
            while (blockers[byRank[next]] < 0) {
                next++;
            }
            int node = pick(byRank[next]);
            order[fromStart(taken++)] = node;
            take(node);
        }
        return order;
    }

    private void start(int[] given, Style itsStyle) {
        style = itsStyle;
        isDownward = style == Style.RISE;
        taken = 0;
        ready.clear();
        System.arraycopy(isDownward ? downwardCosts : upwardCosts, 0, costs, 0, costs.length);
        System.arraycopy(lives.userCount, 0, waiting, 0, waiting.length);
        int[] before = region.edges.starts(!isDownward);
        for (int i = 0; i < region.size; i++) {
            int node = given[fromStart(i)];
            rank[node] = i;
            byRank[i] = node;
            readySince[node] = 0;
            blockers[node] = before[node + 1] - before[node];
            offer(node);
        }
    }

    private int fromStart(int position) {
        return isDownward ? position : region.size - 1 - position;
    }

    /** Stores and barriers are taken only in their turn, or a cheap one would pull all work to its other side. */
    private void offer(int node) {
        if (blockers[node] != 0 || region.hasEffect[node] && !isDownward) {
            return;
        }
        int vectorCost = costs[2 * node];
        int scalarCost = costs[2 * node + 1];
        boolean isFree = vectorCost <= 0 && scalarCost <= 0;
        if (isFree || style == Style.CHEAPEST || style == Style.DEPTH_FIRST) {
            long cost = isFree ? 0 : Math.min(MOST_COST, Math.max(1, 2 * vectorCost + scalarCost));
            long tie = style == Style.DEPTH_FIRST ? region.size - readySince[node] : 0;
            ready.add((cost << NODE_BITS | tie) << NODE_BITS | rank[node]);
        }
    }

    /** Costs only fall, so a node's first entry to come up is its present one. */
    private int pick(int inTurn) {
        while (!ready.isEmpty()) {
            long entry = ready.removeFirst();
            int node = byRank[(int) entry & (1 << NODE_BITS) - 1];
            if (blockers[node] < 0) {
                continue;
            }
            if (entry >> 2 * NODE_BITS > 0 && region.hasEffect[inTurn]) {
                ready.add(entry);
                break;
            }
            return node;
        }
        return inTurn;
    }

    private void take(int node) {
        blockers[node] = -1;
        for (int use = lives.useStarts[node]; use < lives.useStarts[node + 1]; use++) {
            int value = lives.used[use];
            // Going down, the last user frees the value. Going up, the first has paid for it.
            if (--waiting[value] == (isDownward ? 1 : lives.userCount[value] - 1)) {
                relieveUsers(value);
            }
        }
        int[] starts = region.edges.starts(isDownward);
        int[] edges = region.edges.all(isDownward);
        for (int i = starts[node]; i < starts[node + 1]; i++) {
            int other = Edges.node(edges[i]);
            if (--blockers[other] == 0) {
                readySince[other] = taken;
                offer(other);
            }
        }
    }

    private void relieveUsers(int value) {
        for (int use = lives.userStarts[value]; use < lives.userStarts[value + 1]; use++) {
            costs[costOf(lives.users[use], lives.bank[value])] -= lives.dwords[value];
            offer(lives.users[use]);
        }
    }
}
