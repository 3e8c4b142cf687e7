package dev.wavesmith.compiler.machine.allocate;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For each register or spill slot, a bit per position that says whether it is taken. */
final class Occupancy {
    private final int words;
    private long[] @Nullable [] taken = new long[128][];

    Occupancy(int positionCount) {
        words = (positionCount >> 6) + 1;
    }

    boolean isFree(int place, int[] segments) {
        long[] bits = place < taken.length ? taken[place] : null;
        if (bits == null) {
            return true;
        }
        for (int i = 0; i < segments.length; i += Segments.STRIDE) {
            int last = segments[i + 1] - 1;
            long mask = -1L << segments[i];
            for (int word = segments[i] >> 6; word < last >> 6; word++, mask = -1) {
                if ((bits[word] & mask) != 0) {
                    return false;
                }
            }
            if ((bits[last >> 6] & mask & -1L >>> ~last) != 0) {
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

    void take(int place, int start, int end) {
        if (place >= taken.length) {
            taken = Arrays.copyOf(taken, 2 * place);
        }
        long[] bits = taken[place];
        if (bits == null) {
            bits = new long[words];
            taken[place] = bits;
        }
        int last = end - 1;
        long mask = -1L << start;
        for (int word = start >> 6; word < last >> 6; word++, mask = -1) {
            bits[word] |= mask;
        }
        bits[last >> 6] |= mask & -1L >>> ~last;
    }
}
