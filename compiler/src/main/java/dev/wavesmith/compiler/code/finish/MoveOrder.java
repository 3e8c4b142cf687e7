package dev.wavesmith.compiler.code.finish;

import java.util.Arrays;

/** Puts the moves of a parallel copy in an order that reads each place before overwriting it. */
final class MoveOrder {
    /** Carries out moves. A place is any int. */
    interface Mover {
        /** Makes move number {@code index}, whose source may have been set aside. */
        void move(int index, int target, int source);

        /** Exchanges two places if it can, and says whether it did. */
        boolean swap(int first, int second);

        /** Copies a place to a temporary one, which it returns. */
        int setAside(int place);
    }

    private MoveOrder() {}

    /** No two targets are the same, and no move has its target as its source. */
    static void run(int[] targets, int[] sources, int count, Mover mover) {
        if (count == 1) {
            mover.move(0, targets[0], sources[0]);
            return;
        }
        int[] writerOfSource = writersOfSources(targets, sources, count);
        int[] readers = new int[count];
        for (int writer : writerOfSource) {
            if (writer >= 0) {
                readers[writer]++;
            }
        }
        boolean[] done = new boolean[count];
        for (int first = 0; first < count; first++) {
            // Each move may free the one that overwrites its source.
            for (int i = first; i >= 0 && !done[i] && readers[i] == 0; ) {
                mover.move(i, targets[i], sources[i]);
                done[i] = true;
                i = writerOfSource[i];
                if (i >= 0) {
                    readers[i]--;
                }
            }
        }
        for (int first = 0; first < count; first++) {
            if (!done[first]) {
                rotate(first, targets, sources, writerOfSource, done, mover);
            }
        }
    }

    /** What is left are cycles, in which each target is read once. */
    private static void rotate(
            int first, int[] targets, int[] sources, int[] writerOfSource, boolean[] done, Mover mover) {
        int i = first;
        // Each swap settles one target, and hands the first target's old value on to the next.
        while (writerOfSource[i] != first && mover.swap(targets[i], sources[i])) {
            done[i] = true;
            i = writerOfSource[i];
        }
        if (writerOfSource[i] != first) {
            int aside = mover.setAside(targets[i]);
            for (; writerOfSource[i] != first; i = writerOfSource[i]) {
                mover.move(i, targets[i], sources[i]);
                done[i] = true;
            }
            mover.move(i, targets[i], aside);
        }
        done[i] = true;
    }

    private static int[] writersOfSources(int[] targets, int[] sources, int count) {
        long[] byTarget = new long[count];
        for (int i = 0; i < count; i++) {
            byTarget[i] = (long) targets[i] << 32 | i;
        }
        Arrays.sort(byTarget);
        int[] writers = new int[count];
        for (int i = 0; i < count; i++) {
            int found = Arrays.binarySearch(byTarget, (long) sources[i] << 32);
            int at = found >= 0 ? found : -found - 1;
            writers[i] = at < count && byTarget[at] >> 32 == sources[i] ? (int) byTarget[at] : -1;
        }
        return writers;
    }
}
