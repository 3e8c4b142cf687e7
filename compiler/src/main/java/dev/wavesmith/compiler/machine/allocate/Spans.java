package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import java.util.List;

/**
 * The lives of finished groups, in the least form that says which of them overlap. Two spans overlap only if one holds the
 * other's start, so time is counted in starts, called <em>moments</em>. Segments that touch are one span, and columns in a
 * row that have the same spans share them.
 */
final class Spans {
    final int momentCount;

    /** Pairs of a first moment and the one after the last. */
    private final int[] ends;
    /** By {@link Group#firstColumn} and on: where its pairs start and stop. */
    private final int[] columns;

    /** A bit for each position at which something starts, and by word, how many bits come before it. */
    private final long[] isStart;

    private final int[] startsBefore;

    /** {@code otherStarts} are further positions that will be asked for. */
    Spans(List<Group> groups, int positionCount, IntList otherStarts) {
        isStart = new long[(positionCount >> 6) + 1];
        for (int i = 0; i < otherStarts.size(); i++) {
            markStart(otherStarts.get(i));
        }
        int columnCount = 0;
        int room = 0;
        for (Group group : groups) {
            group.firstColumn = columnCount;
            columnCount += group.width();
            room += 2 * group.segmentCount();
        }
        columns = new int[2 * columnCount];
        ends = new int[room];
        int size = 0;
        for (Group group : groups) {
            for (int i = 0; i < group.width(); i++) {
                size = addColumn(group, i, size);
            }
        }
        startsBefore = new int[isStart.length + 1];
        for (int word = 0; word < isStart.length; word++) {
            startsBefore[word + 1] = startsBefore[word] + Long.bitCount(isStart[word]);
        }
        momentCount = startsBefore[isStart.length];
        for (int i = 0; i < size; i++) {
            ends[i] = moment(ends[i]);
        }
    }

    private void markStart(int position) {
        isStart[position >> 6] |= 1L << position;
    }

    /** Returns the new size of {@link #ends}. */
    private int addColumn(Group group, int index, int start) {
        int stop = group.copySpans(index, ends, start);
        int column = group.firstColumn + index;
        if (index > 0 && repeats(column - 1, start, stop)) {
            columns[2 * column] = start(column - 1);
            columns[2 * column + 1] = stop(column - 1);
            return start;
        }
        for (int at = start; at < stop; at += 2) {
            markStart(ends[at]);
        }
        columns[2 * column] = start;
        columns[2 * column + 1] = stop;
        return stop;
    }

    private boolean repeats(int column, int start, int stop) {
        boolean isEqual = stop - start == stop(column) - start(column);
        for (int at = start, other = start(column); isEqual && at < stop; at++, other++) {
            isEqual = ends[at] == ends[other];
        }
        return isEqual;
    }

    /** The first moment from this position on. */
    int moment(int position) {
        return startsBefore[position >> 6] + Long.bitCount(isStart[position >> 6] & ~(-1L << position));
    }

    /** A column's spans are {@link #from} and {@link #until} of every second index from here to its {@link #stop}. */
    int start(int column) {
        return columns[2 * column];
    }

    int stop(int column) {
        return columns[2 * column + 1];
    }

    int from(int index) {
        return ends[index];
    }

    int until(int index) {
        return ends[index + 1];
    }

    boolean areShared(int column, int other) {
        return start(column) == start(other) && stop(column) == stop(other);
    }
}
