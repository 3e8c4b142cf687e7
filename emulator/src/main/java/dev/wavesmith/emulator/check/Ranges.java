package dev.wavesmith.emulator.check;

/** The bytes of one access, as runs. Neighbouring lanes share a run if their bytes adjoin or are the same. */
final class Ranges {
    final int[] starts = new int[64];
    final int[] ends = new int[64];
    int count;

    /** Whether each lane's bytes lie beyond those of the lane before, so that no two overlap. */
    boolean ascends;

    void set(int[] offsets, long lanes, int size) {
        int runs = 0;
        int start = 0;
        int end = -1;
        boolean rising = true;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int offset = offsets[lane];
            if (offset == end) {
                end += size;
                continue;
            }
            rising &= offset > end;
            if (offset < start || offset + size > end) {
                if (runs > 0) {
                    ends[runs - 1] = end;
                }
                starts[runs++] = offset;
                start = offset;
                end = offset + size;
            }
        }
        ends[runs - 1] = end;
        count = runs;
        ascends = rising;
    }

    static boolean areWholeDwords(int[] offsets, long lanes, int size) {
        int lowBits = size;
        for (int lane = 0; lane < offsets.length; lane++) {
            lowBits |= offsets[lane] & -(int) (lanes >>> lane & 1);
        }
        return (lowBits & 3) == 0;
    }

    /** The first lane that touches a byte. */
    static int laneAt(int[] offsets, long lanes, int size, int offset) {
        long rest = lanes;
        while (Long.bitCount(rest) > 1
                && Integer.compareUnsigned(offset - offsets[Long.numberOfTrailingZeros(rest)], size) >= 0) {
            rest &= rest - 1;
        }
        return Long.numberOfTrailingZeros(rest);
    }
}
