package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import java.util.Arrays;

/** Virtual registers that get their places together: those in one column share a register, and columns are neighbours. */
final class Group {
    final IntList members;

    /** The {@link Segments} of each column. A long chain of phis joins one by one, so they grow in place. */
    private int[][] columns;

    /** How much of each column's array is in use. */
    private int[] lengths;

    /** The first column's register number must be {@code residue} modulo {@code alignment}. */
    int alignment = 1;

    int residue;

    /** Whether some instruction can name it only in the first bank of VGPRs. */
    boolean staysLow;

    /** The number of its first column in the {@link Spans}. */
    int firstColumn;

    /** Its place in the list of all groups, once {@link BankUses} has seen that. */
    int index;

    /** The caller adds the members. */
    Group(int[]... columns) {
        this.columns = columns;
        members = new IntList(Math.max(2, columns.length));
        lengths = new int[columns.length];
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = columns[i].length;
        }
    }

    int width() {
        return columns.length;
    }

    int start() {
        int start = Integer.MAX_VALUE;
        for (int[] column : columns) {
            start = column.length == 0 ? start : Math.min(start, column[0]);
        }
        return start;
    }

    /** The positions that its columns take, all together. */
    long area() {
        long area = 0;
        for (int index = 0; index < columns.length; index++) {
            for (int at = 0; at < lengths[index]; at += Segments.STRIDE) {
                area += columns[index][at + 1] - columns[index][at];
            }
        }
        return area;
    }

    int segmentCount() {
        int length = 0;
        for (int ofColumn : lengths) {
            length += ofColumn;
        }
        return length / Segments.STRIDE;
    }

    /** Writes the starts and ends of a column from an index on, with segments that touch as one. Returns where they stop. */
    int copySpans(int index, int[] ends, int start) {
        int[] segments = columns[index];
        int stop = start;
        for (int at = 0; at < lengths[index]; at += Segments.STRIDE) {
            if (stop > start && segments[at] <= ends[stop - 1]) {
                ends[stop - 1] = Math.max(ends[stop - 1], segments[at + 1]);
            } else {
                ends[stop++] = segments[at];
                ends[stop++] = segments[at + 1];
            }
        }
        return stop;
    }

    int[] column(int index) {
        if (index < 0 || index >= columns.length) {
            return Segments.EMPTY;
        }
        if (columns[index].length > lengths[index]) {
            columns[index] = Arrays.copyOf(columns[index], lengths[index]);
        }
        return columns[index];
    }

    /** Whether this column can be at {@code wantedResidue} modulo {@code wantedAlignment}. */
    boolean canAlign(int column, int wantedAlignment, int wantedResidue) {
        return (residue + column - wantedResidue & Math.min(alignment, wantedAlignment) - 1) == 0;
    }

    void align(int column, int wantedAlignment, int wantedResidue) {
        if (wantedAlignment > alignment) {
            alignment = wantedAlignment;
            residue = wantedResidue - column & wantedAlignment - 1;
        }
    }

    /** Whether {@code other} fits with its first column at {@code shift}, which may be negative. */
    boolean accepts(Group other, int shift) {
        if (!canAlign(shift, other.alignment, other.residue)) {
            return false;
        }
        for (int i = 0; i < other.width(); i++) {
            int index = shift + i;
            if (index >= 0 && index < width() && Segments.conflict(columns[index], lengths[index], other.column(i))) {
                return false;
            }
        }
        return true;
    }

    /** Takes over the columns, not the members, of a group that it accepts at a shift of at least 0. */
    void absorb(Group other, int shift) {
        align(shift, other.alignment, other.residue);
        int oldWidth = width();
        if (shift + other.width() > oldWidth) {
            columns = Arrays.copyOf(columns, shift + other.width());
            lengths = Arrays.copyOf(lengths, columns.length);
            Arrays.fill(columns, oldWidth, columns.length, Segments.EMPTY);
        }
        for (int i = 0; i < other.width(); i++) {
            add(shift + i, other.column(i));
        }
    }

    /** Replaces the stretch of a column that the added segments span by its union with them. */
    private void add(int index, int[] added) {
        if (added.length == 0) {
            return;
        }
        int[] old = columns[index];
        int length = lengths[index];
        int from = Segments.firstEndingAfter(old, length, added[0]);
        int to = from;
        while (to < length && old[to] < added[added.length - 2]) {
            to += Segments.STRIDE;
        }
        int[] union = from == to ? added : Segments.union(Arrays.copyOfRange(old, from, to), added);
        lengths[index] = length - (to - from) + union.length;
        if (lengths[index] > old.length) {
            columns[index] = Arrays.copyOf(old, Math.max(lengths[index], 2 * length));
        }
        System.arraycopy(old, to, columns[index], from + union.length, length - to);
        System.arraycopy(union, 0, columns[index], from, union.length);
    }
}
