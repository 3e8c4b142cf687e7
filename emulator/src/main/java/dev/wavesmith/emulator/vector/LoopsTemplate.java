package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;

/** The class that {@link Loops} copies. It must have no nested classes or lambdas. */
final class LoopsTemplate extends Loops {
    private static final long DWORD = 0xffffffffL;

    @Override
    void run(LaneLoop loop, Wave wave, long lanes) {
        int[][] rows = wave.vector;
        if (loop.wide) {
            runWide(loop, rows, lanes, lanes == wave.allLanes);
            return;
        }
        LaneFunction lane = loop.function;
        int[] d = loop.result.low(rows);
        int[] a = loop.first.low(rows);
        int[] b = loop.second.low(rows);
        int[] c = loop.third.low(rows);
        if (lanes == wave.allLanes) {
            for (int i = 0; i < d.length; i++) {
                d[i] = (int) lane.apply(a[i] & DWORD, b[i] & DWORD, c[i] & DWORD);
            }
            return;
        }
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            d[i] = (int) lane.apply(a[i] & DWORD, b[i] & DWORD, c[i] & DWORD);
        }
    }

    private static void runWide(LaneLoop loop, int[][] rows, long lanes, boolean all) {
        LaneFunction lane = loop.function;
        int[] aLow = loop.first.low(rows);
        int[] aHigh = loop.first.high(rows);
        int[] bLow = loop.second.low(rows);
        int[] bHigh = loop.second.high(rows);
        int[] cLow = loop.third.low(rows);
        int[] cHigh = loop.third.high(rows);
        int[] low = loop.result.low(rows);
        // A narrow result's high half goes to the same row, where the low half overwrites it.
        int[] high = loop.result.isWide() ? loop.result.high(rows) : low;
        for (int i = 0; i < low.length; i++) {
            if (all || (lanes >>> i & 1) != 0) {
                long value = lane.apply(
                        Wave.join(aLow[i], aHigh[i]), Wave.join(bLow[i], bHigh[i]), Wave.join(cLow[i], cHigh[i]));
                high[i] = (int) (value >>> 32);
                low[i] = (int) value;
            }
        }
    }

    @Override
    long mask(LaneLoop loop, Wave wave, long lanes) {
        int[][] rows = wave.vector;
        if (loop.wide) {
            return wideMask(loop, rows, lanes);
        }
        LaneFunction lane = loop.function;
        int[] a = loop.first.low(rows);
        int[] b = loop.second.low(rows);
        int[] c = loop.third.low(rows);
        long mask = 0;
        for (int i = wave.lanes - 1; i >= 0; i--) {
            mask = mask << 1 | (lane.apply(a[i] & DWORD, b[i] & DWORD, c[i] & DWORD) & 1);
        }
        return mask & lanes;
    }

    private static long wideMask(LaneLoop loop, int[][] rows, long lanes) {
        LaneFunction lane = loop.function;
        int[] aLow = loop.first.low(rows);
        int[] aHigh = loop.first.high(rows);
        int[] bLow = loop.second.low(rows);
        int[] bHigh = loop.second.high(rows);
        int[] cLow = loop.third.low(rows);
        int[] cHigh = loop.third.high(rows);
        long mask = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            long flag = lane.apply(
                    Wave.join(aLow[i], aHigh[i]), Wave.join(bLow[i], bHigh[i]), Wave.join(cLow[i], cHigh[i]));
            mask |= (flag & 1) << i;
        }
        return mask;
    }
}
