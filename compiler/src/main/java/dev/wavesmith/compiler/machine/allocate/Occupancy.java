package dev.wavesmith.compiler.machine.allocate;

import java.util.Arrays;

/** For each register or spill slot, a bit per position that says whether it is taken. */
final class Occupancy {
    private static final int FEW = 32;

    private final int rows;
    /** A row for every 64 positions, with a word for each place, so that a search for a place reads neighbouring words. */
    private long[] taken = {};

    private int places;

    Occupancy(int positionCount, int likelyPlaces) {
        rows = (positionCount >> 6) + 1;
        widen(likelyPlaces);
    }

    void clear() {
        Arrays.fill(taken, 0);
    }

    /** The lowest of {@code first}, {@code first + step} and so on that is free as the segments start. */
    int nextCandidate(int first, int step, int[] segments) {
        int place = first;
        if (segments.length > 0) {
            int row = (segments[0] >> 6) * places;
            int last = Math.min(segments[1] - 1, segments[0] | 63);
            long mask = -1L << segments[0] & -1L >>> ~last;
            while (place < places && (taken[row + place] & mask) != 0) {
                place += step;
            }
        }
        return place;
    }

    boolean isFree(int place, int[] segments) {
        for (int i = 0; i < segments.length && place < places; i += Segments.STRIDE) {
            int last = segments[i + 1] - 1;
            int end = (last >> 6) * places + place;
            long mask = -1L << segments[i];
            for (int word = (segments[i] >> 6) * places + place; word < end; word += places, mask = -1) {
                if ((taken[word] & mask) != 0) {
                    return false;
                }
            }
            if ((taken[end] & mask & -1L >>> ~last) != 0) {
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
        if (place >= places) {
            widen(place + Math.max(FEW, place / 2));
        }
        int last = until - 1;
        int end = (last >> 6) * places + place;
        long mask = -1L << from;
        for (int word = (from >> 6) * places + place; word < end; word += places, mask = -1) {
            taken[word] |= mask;
        }
        taken[end] |= mask & -1L >>> ~last;
    }

    private void widen(int wider) {
        long[] old = taken;
        taken = new long[Math.multiplyExact(rows, wider)];
        for (int row = 0; row < rows && places > 0; row++) {
            System.arraycopy(old, row * places, taken, row * wider, places);
        }
        places = wider;
    }
}
