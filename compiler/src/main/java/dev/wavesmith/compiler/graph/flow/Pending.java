package dev.wavesmith.compiler.graph.flow;

import java.util.Arrays;

/** Sets of block indices as sorted arrays, which are never changed and so can be shared. */
public final class Pending {
    private Pending() {}

    /** Where the wave goes when its active lanes want block {@code wanted}: waiting lanes that come earlier go first. */
    public static int next(int[] pending, int wanted) {
        return pending.length == 0 ? wanted : Math.min(pending[0], wanted);
    }

    static int[] with(int[] set, int index) {
        int found = Arrays.binarySearch(set, index);
        if (found >= 0) {
            return set;
        }
        int place = -found - 1;
        int[] larger = Arrays.copyOf(set, set.length + 1);
        System.arraycopy(set, place, larger, place + 1, set.length - place);
        larger[place] = index;
        return larger;
    }

    /** The union of {@code set} with all but the first of {@code others}. */
    static int[] withRest(int[] set, int[] others) {
        if (others.length == 1 || Arrays.equals(set, 0, set.length, others, 1, others.length)) {
            return set;
        }
        int[] union = new int[set.length + others.length - 1];
        int size = 0;
        for (int i = 0, j = 1; i < set.length || j < others.length; size++) {
            int fromSet = i < set.length ? set[i] : Integer.MAX_VALUE;
            int fromOthers = j < others.length ? others[j] : Integer.MAX_VALUE;
            union[size] = Math.min(fromSet, fromOthers);
            i += fromSet <= fromOthers ? 1 : 0;
            j += fromOthers <= fromSet ? 1 : 0;
        }
        return size == union.length ? union : Arrays.copyOf(union, size);
    }
}
