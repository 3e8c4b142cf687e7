package dev.wavesmith.compiler.machine.schedule;

import java.util.Arrays;

/** The registers of one bank that are taken at each node, with a bound for each stretch that lets a search pass over it. */
final class Demand {
    private static final int STRETCH_BITS = 4;
    private static final int REMOVED = Integer.MIN_VALUE / 2;
    private static final int UNKNOWN = Integer.MAX_VALUE / 2;

    private final int[] counts;
    /** No count of the stretch is higher. Additions may leave a bound too high, and searches lower it again. */
    private final int[] bounds;

    Demand(int[] counts) {
        this.counts = counts;
        bounds = new int[(counts.length >> STRETCH_BITS) + 1];
        Arrays.fill(bounds, UNKNOWN);
    }

    /** The last node from {@code from} to before {@code until} whose count is above {@code most}, or -1. Nodes before {@code from} are never asked for again. */
    int lastAbove(int most, int from, int until) {
        for (int stretch = until - 1 >> STRETCH_BITS; stretch >= from >> STRETCH_BITS; stretch--) {
            if (bounds[stretch] <= most) {
                continue;
            }
            int start = stretch << STRETCH_BITS;
            int highest = REMOVED;
            for (int at = Math.min(counts.length, start + (1 << STRETCH_BITS)) - 1; at >= Math.max(from, start); at--) {
                if (counts[at] > most && at < until) {
                    return at;
                }
                highest = Math.max(highest, counts[at]);
            }
            bounds[stretch] = highest;
        }
        return -1;
    }

    void add(int from, int until, int amount) {
        for (int at = from; at < until; at++) {
            counts[at] += amount;
        }
        for (int stretch = from >> STRETCH_BITS; amount > 0 && stretch <= until - 1 >> STRETCH_BITS; stretch++) {
            bounds[stretch] += amount;
        }
    }

    void remove(int node) {
        counts[node] = REMOVED;
    }
}
