package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.base.LongHeap;
import dev.wavesmith.compiler.machine.Bank;
import java.util.Arrays;

/** Makes one order of a region from another, by taking next whatever costs the fewest registers. */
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
    private final Values values;
    private final Style style;
    private final boolean isDownward;
    private final LongHeap ready = new LongHeap();
    private final IntList changed = new IntList();

    /** By node: its place in the given order, counted from where the sweep starts; and the reverse. */
    private final int[] rank;

    private final int[] byRank;
    /** By node: the neighbours that must be taken first, or -1 once it is taken. */
    private final int[] blockers;

    private final int[] readySince;
    /** By node: how many more registers are live on its far side. */
    private final int[] vectorCost;

    private final int[] scalarCost;
    /** By value: its users that are still to be taken. */
    private final int[] waiting;

    private int taken;

    private Sweep(Region region, int[] order, Style style) {
        this.region = region;
        this.style = style;
        values = region.values;
        isDownward = style == Style.RISE;
        rank = new int[region.size];
        byRank = new int[region.size];
        blockers = new int[region.size];
        readySince = new int[region.size];
        vectorCost = new int[region.size];
        scalarCost = new int[region.size];
        waiting = Arrays.copyOf(values.userCount, values.count);
        for (int position = 0; position < region.size; position++) {
            rank[order[position]] = fromStart(position);
            byRank[fromStart(position)] = order[position];
        }
    }

    static int[] run(Region region, int[] order, Style style) {
        return new Sweep(region, order, style).run();
    }

    private int fromStart(int position) {
        return isDownward ? position : region.size - 1 - position;
    }

    private int[] run() {
        int[] before = region.edges.starts(!isDownward);
        for (int node = 0; node < region.size; node++) {
            findCost(node);
            blockers[node] = before[node + 1] - before[node];
            offer(node);
        }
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

    private void findCost(int node) {
        int sign = isDownward ? 1 : -1;
        for (int file = 0; file < Bank.COUNT; file++) {
            charge(node, file, sign * region.defined[Region.FILES * node + file]);
        }
        for (int use = region.useStarts[node]; use < region.useStarts[node + 1]; use++) {
            int value = values.usedValue[use];
            if (!values.outlives[value] && (!isDownward || waiting[value] == 1)) {
                charge(node, values.file[value], -sign);
            }
        }
    }

    private void charge(int node, int file, int dwords) {
        if (file < Bank.COUNT) {
            (file == SCALAR ? scalarCost : vectorCost)[node] += dwords;
        }
    }

    /** Stores and barriers are taken only in their turn, or a cheap one would pull all work to its other side. */
    private void offer(int node) {
        if (blockers[node] != 0 || region.hasEffect[node] && !isDownward) {
            return;
        }
        boolean isFree = vectorCost[node] <= 0 && scalarCost[node] <= 0;
        if (isFree || style == Style.CHEAPEST || style == Style.DEPTH_FIRST) {
            long cost = isFree ? 0 : Math.min(MOST_COST, Math.max(1, 2 * vectorCost[node] + scalarCost[node]));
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
        changed.clear();
        for (int use = region.useStarts[node]; use < region.useStarts[node + 1]; use++) {
            int value = values.usedValue[use];
            int left = --waiting[value];
            // Going down, the last user frees the value. Going up, the first has paid for it.
            if (!values.outlives[value] && left > 0 && left == (isDownward ? 1 : values.userCount[value] - 1)) {
                relieveUsers(value);
            }
        }
        for (int i = 0; i < changed.size(); i++) {
            offer(changed.get(i));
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
        for (int use = values.lastUse[value]; use >= 0; use = values.earlierUse[use]) {
            int user = values.user[use];
            charge(user, values.file[value], -1);
            if (blockers[user] == 0 && (changed.isEmpty() || changed.get(changed.size() - 1) != user)) {
                changed.add(user);
            }
        }
    }
}
