package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.machine.Bank;
import java.util.Arrays;

/**
 * The registers that a region will need if the nodes that are left run in their present order. A node may run early
 * only if they still fit then, so scheduling never has to back out.
 */
final class Headroom {
    private static final int PLACED = Integer.MIN_VALUE / 2;

    private final Region region;
    private final Values values;
    /** By bank and node. */
    private final int[][] demand;
    /** By value: its users that are left, and its last use that may be among them. */
    private final int[] waiting;

    private final int[] lastUse;
    private final boolean[] isPlaced;
    private final int[] live = new int[Region.FILES];
    private final int[] growth = new int[Region.FILES];

    /** The first node that is left. */
    int first;

    Headroom(Region region, int banks) {
        this.region = region;
        values = region.values;
        int[] order = region.presentOrder();
        demand = new int[banks][];
        for (int bank = 0; bank < banks; bank++) {
            demand[bank] = region.demand(order, bank);
            live[bank] = region.liveAtStart(bank);
        }
        waiting = Arrays.copyOf(values.userCount, values.count);
        lastUse = Arrays.copyOf(values.lastUse, values.count);
        isPlaced = new boolean[region.size];
    }

    /** The last node on the way at which running this one now would pass a bank's limit; -1 if there is none. */
    int obstacle(int node, int[] limits, int extraVgprs) {
        System.arraycopy(region.defined, Region.FILES * node, growth, 0, Region.FILES);
        growth[Bank.VECTOR.ordinal()] += extraVgprs;
        for (int use = region.useStarts[node]; use < region.useStarts[node + 1]; use++) {
            int value = values.usedValue[use];
            growth[values.file[value]] -= waiting[value] == 1 && !values.outlives[value] ? 1 : 0;
        }
        for (int bank = 0; bank < demand.length; bank++) {
            int more = growth[bank] + region.unread[Region.FILES * node + bank];
            int most = limits[bank] - more;
            int[] ofBank = demand[bank];
            for (int at = more > 0 ? node - 1 : -1; at >= first; at--) {
                if (ofBank[at] > most) {
                    return at;
                }
            }
            if (more > 0 && live[bank] > most && node != first) {
                return first;
            }
        }
        return -1;
    }

    void place(int node) {
        isPlaced[node] = true;

        for (int use = region.useStarts[node]; use < region.useStarts[node + 1]; use++) {
            int value = values.usedValue[use];
            live[values.file[value]] -= --waiting[value] == 0 && !values.outlives[value] ? 1 : 0;
        }
        for (int bank = 0; bank < demand.length; bank++) {
            live[bank] += region.defined[Region.FILES * node + bank];
        }
        if (node != first) {
            moveUp(node);
        }
        while (first < region.size && isPlaced[first]) {
            first++;
        }
    }

    private void moveUp(int node) {
        for (int bank = 0; bank < demand.length; bank++) {
            add(bank, first, node, region.defined[Region.FILES * node + bank]);
            demand[bank][node] = PLACED;
        }
        // The dwords of a tuple tend to die together, and are taken off together.
        int runFile = 0;
        int runStart = 0;
        int runLength = 0;
        for (int use = region.useStarts[node]; use < region.useStarts[node + 1]; use++) {
            int value = values.usedValue[use];
            int deadFrom = values.outlives[value] ? node : Math.max(first, lastUserLeft(value));
            if (deadFrom >= node) {
                continue;
            }
            if (values.file[value] != runFile || deadFrom != runStart) {
                add(runFile, runStart, node, -runLength);
                runFile = values.file[value];
                runStart = deadFrom;
                runLength = 0;
            }
            runLength++;
        }
        add(runFile, runStart, node, -runLength);
    }

    private int lastUserLeft(int value) {
        int use = lastUse[value];
        while (use >= 0 && isPlaced[values.user[use]]) {
            use = values.earlierUse[use];
        }
        lastUse[value] = use;
        return use < 0 ? -1 : values.user[use];
    }

    private void add(int file, int from, int to, int amount) {
        if (amount != 0 && file < demand.length) {
            int[] ofBank = demand[file];
            for (int at = from; at < to; at++) {
                ofBank[at] += amount;
            }
        }
    }
}
