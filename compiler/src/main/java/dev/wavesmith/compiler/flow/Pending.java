package dev.wavesmith.compiler.flow;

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
        if (set.length == 0) {
            return others.length == 1 ? set : Arrays.copyOfRange(others, 1, others.length);
        }
        int[] union = set;
        for (int i = 1; i < others.length; i++) {
            union = with(union, others[i]);
        }
        return union;
    }
}
