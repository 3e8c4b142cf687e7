package dev.wavesmith.compiler.machine.allocate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For each register or spill slot, a bit per position that says whether it is taken. */
final class Occupancy {
    /** The places of one table. It has a row for every 64 positions, so a search for a place reads neighbouring words. */
    private static final int WIDTH = 16;

    private final int rows;
    private final long[] @Nullable [] tables;

    Occupancy(int positionCount, int places) {
        rows = (positionCount >> 6) + 1;
        tables = new long[places / WIDTH + 1][];
    }

    void clear() {
        for (long[] table : tables) {
            if (table != null) {
                Arrays.fill(table, 0);
            }
        }
    }

    private long @Nullable [] tableOf(int place) {
        return place / WIDTH < tables.length ? tables[place / WIDTH] : null;
    }

    private static int word(int place, int position) {
        return (position >> 6) * WIDTH + (place & WIDTH - 1);
    }

    /** The lowest of {@code first}, {@code first + step} and so on that is free as the segments start. */
    int nextCandidate(int first, int step, int[] segments) {
        if (segments.length == 0) {
            return first;
        }
        int from = segments[0];
        long mask = -1L << from & -1L >>> ~Math.min(segments[1] - 1, from | 63);
        int place = first;
        for (long[] table = tableOf(place); table != null; table = tableOf(place)) {
            int end = (place | WIDTH - 1) + 1;
            for (int offset = word(place, from) - place; place < end; place += step) {
                if ((table[offset + place] & mask) == 0) {
                    return place;
                }
            }
        }
        return place;
    }

    boolean isFree(int place, int[] segments) {
        long[] table = tableOf(place);
        for (int i = 0; table != null && i < segments.length; i += Segments.STRIDE) {
            int last = segments[i + 1] - 1;
            int end = word(place, last);
            long mask = -1L << segments[i];
            for (int word = word(place, segments[i]); word < end; word += WIDTH, mask = -1) {
                if ((table[word] & mask) != 0) {
                    return false;
                }
            }
            if ((table[end] & mask & -1L >>> ~last) != 0) {
                return false;
            }
        }
        return true;
    }

    void take(int place, int[] segments) {
        for (int i = 0; i < segments.length; i += Segments.STRIDE) {
            take(place, segments[i], segments[i + 1]);
        }
    }

    void take(int place, int from, int until) {
        long[] table = tables[place / WIDTH];
        if (table == null) {
            table = new long[rows * WIDTH];
            tables[place / WIDTH] = table;
        }
        int last = until - 1;
        int end = word(place, last);
        long mask = -1L << from;
        for (int word = word(place, from); word < end; word += WIDTH, mask = -1) {
            table[word] |= mask;
        }
        table[end] |= mask & -1L >>> ~last;
    }
}
