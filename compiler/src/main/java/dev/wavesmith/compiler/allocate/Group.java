package dev.wavesmith.compiler.allocate;

import dev.wavesmith.base.IntList;
import java.util.Arrays;

/** Virtual registers that get their places together: those in one column share a register, and columns are neighbours. */
final class Group {
    final IntList members = new IntList(2);

    /** The {@link Segments} of each column. */
    int[][] columns;

    /** The first column's register number must be {@code residue} modulo {@code alignment}. */
    int alignment = 1;

    int residue;

    Group(int register, int[] segments) {
        members.add(register);
        columns = new int[][] {segments};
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

    int[] column(int index) {
        return index >= 0 && index < columns.length ? columns[index] : Segments.EMPTY;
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
            if (Segments.conflict(column(shift + i), other.columns[i])) {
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
            Arrays.fill(columns, oldWidth, columns.length, Segments.EMPTY);
        }
        for (int i = 0; i < other.width(); i++) {
            columns[shift + i] = Segments.union(columns[shift + i], other.columns[i]);
        }
    }
}
