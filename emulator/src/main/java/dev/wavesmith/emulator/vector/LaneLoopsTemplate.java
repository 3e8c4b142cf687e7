package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;

/** The class that {@link LaneLoops#of} copies. It must have no nested classes or lambdas. */
final class LaneLoopsTemplate extends LaneLoops {
    private static final long DWORD = 0xffffffffL;

    @Override
    void all(LaneFunction function, int[] result, int[] a, int[] b, int[] c) {
        for (int i = 0; i < result.length; i++) {
            result[i] = (int) function.apply(a[i] & DWORD, b[i] & DWORD, c[i] & DWORD);
        }
    }

    @Override
    void some(LaneFunction function, long lanes, int[] result, int[] a, int[] b, int[] c) {
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            result[i] = (int) function.apply(a[i] & DWORD, b[i] & DWORD, c[i] & DWORD);
        }
    }

    @Override
    void wide(LaneFunction function, long lanes, int[][] rows, Value result, Value a, Value b, Value c) {
        int[] aLow = a.low(rows);
        int[] aHigh = a.high(rows);
        int[] bLow = b.low(rows);
        int[] bHigh = b.high(rows);
        int[] cLow = c.low(rows);
        int[] cHigh = c.high(rows);
        int[] low = result.low(rows);
        // A narrow result's high half goes to the same row, where the low half overwrites it.
        int[] high = result.isWide() ? result.high(rows) : low;
        for (int i = 0; i < low.length; i++) {
            if ((lanes >>> i & 1) != 0) {
                long value = function.apply(
                        Wave.join(aLow[i], aHigh[i]), Wave.join(bLow[i], bHigh[i]), Wave.join(cLow[i], cHigh[i]));
                high[i] = (int) (value >>> 32);
                low[i] = (int) value;
            }
        }
    }

    @Override
    long mask(LaneFunction function, int count, int[] a, int[] b, int[] c) {
        long mask = 0;
        for (int i = count - 1; i >= 0; i--) {
            mask = mask << 1 | (function.apply(a[i] & DWORD, b[i] & DWORD, c[i] & DWORD) & 1);
        }
        return mask;
    }

    @Override
    long wideMask(LaneFunction function, long lanes, int[][] rows, Value a, Value b, Value c) {
        int[] aLow = a.low(rows);
        int[] aHigh = a.high(rows);
        int[] bLow = b.low(rows);
        int[] bHigh = b.high(rows);
        int[] cLow = c.low(rows);
        int[] cHigh = c.high(rows);
        long mask = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            long flag = function.apply(
                    Wave.join(aLow[i], aHigh[i]), Wave.join(bLow[i], bHigh[i]), Wave.join(cLow[i], cHigh[i]));
            mask |= (flag & 1) << i;
        }
        return mask;
    }
}
