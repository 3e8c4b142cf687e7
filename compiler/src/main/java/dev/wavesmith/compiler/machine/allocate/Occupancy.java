package dev.wavesmith.compiler.machine.allocate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For each register or spill slot, a bit per moment of the {@link Spans} that says whether it is taken. */
final class Occupancy {
    /** The places of one table. It has a row for every 64 moments, so a search for a place reads neighbouring words. */
    private static final int WIDTH = 64;

    private static final long[] EVERY_STEP = {-1L, 0x5555555555555555L, 0x1111111111111111L};

    private final Spans spans;
    private final int rows;
    private final long[] @Nullable [] tables;
    /** By row and table: a bit for each place that is taken all through the row, and that a search can pass over. */
    private final long[] full;

    Occupancy(Spans spans, int places) {
        this.spans = spans;
        rows = (spans.momentCount >> 6) + 1;
        tables = new long[places / WIDTH + 1][];
        full = new long[rows * tables.length];
    }

    void clear() {
        Arrays.fill(full, 0);
        for (long[] table : tables) {
            if (table != null) {
                Arrays.fill(table, 0);
            }
        }
    }

    private long @Nullable [] tableOf(int place) {
        return place >> 6 < tables.length ? tables[place >> 6] : null;
    }

    private static int word(int place, int moment) {
        return moment & -WIDTH | place & WIDTH - 1;
    }

    /** The lowest of {@code first}, {@code first + step} and so on that is free as the group starts. The step is 1, 2 or 4. */
    int nextCandidate(Group group, int first, int step) {
        int index = spans.start(group.firstColumn);
        if (index == spans.stop(group.firstColumn)) {
            return first;
        }
        int from = spans.from(index);
        long mask = -1L << from & -1L >>> ~Math.min(spans.until(index) - 1, from | 63);
        long everyStep = EVERY_STEP[Integer.numberOfTrailingZeros(step)] << (first & step - 1);
        int place = first;
        for (long[] table = tableOf(place); table != null; table = tableOf(place)) {
            long untried = everyStep & -1L << place & ~full[(from >> 6) * tables.length + (place >> 6)];
            for (; untried != 0; untried &= untried - 1) {
                if ((table[from & -WIDTH | Long.numberOfTrailingZeros(untried)] & mask) == 0) {
                    return place & -WIDTH | Long.numberOfTrailingZeros(untried);
                }
            }
            place = (place | WIDTH - 1) + 1 + (first & step - 1);
        }
        return place;
    }

    /** 0 if the group's columns are free from this place on. Otherwise it cannot start less than this much higher. */
    int obstacle(Group group, int place) {
        boolean areAlike = true;
        for (int i = 0; i < group.width(); i++) {
            areAlike &= spans.areShared(group.firstColumn, group.firstColumn + i);
            if (!isFree(place + i, group.firstColumn + i)) {
                return areAlike ? i + 1 : 1;
            }
        }
        return 0;
    }

    private boolean isFree(int place, int column) {
        long[] table = tableOf(place);
        for (int i = spans.start(column), stop = spans.stop(column); table != null && i < stop; i += 2) {
            int last = spans.until(i) - 1;
            int end = word(place, last);
            long mask = -1L << spans.from(i);
            for (int word = word(place, spans.from(i)); word < end; word += WIDTH, mask = -1) {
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

    void take(Group group, int place) {
        for (int column = 0; column < group.width(); column++) {
            int stop = spans.stop(group.firstColumn + column);
            for (int i = spans.start(group.firstColumn + column); i < stop; i += 2) {
                take(place + column, spans.from(i), spans.until(i));
            }
        }
    }

    void takeAt(int place, int position) {
        take(place, spans.moment(position), spans.moment(position) + 1);
    }

    private void take(int place, int from, int until) {
        long[] table = tables[place >> 6];
        if (table == null) {
            table = new long[rows * WIDTH];
            tables[place >> 6] = table;
        }
        int last = until - 1;
        long mask = -1L << from;
        for (int row = from >> 6; row <= last >> 6; row++, mask = -1) {
            int word = word(place, row << 6);
            table[word] |= row == last >> 6 ? mask & -1L >>> ~last : mask;
            full[row * tables.length + (place >> 6)] |= table[word] == -1 ? 1L << place : 0;
        }
    }
}
