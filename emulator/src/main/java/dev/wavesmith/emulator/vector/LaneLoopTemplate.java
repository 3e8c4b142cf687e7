package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;

/** The class that {@link LaneLoop#of} copies. It must have one constructor, and no nested classes or lambdas. */
final class LaneLoopTemplate extends LaneLoop {
    private static final long DWORD = 0xffffffffL;

    private final boolean wide;

    LaneLoopTemplate(LaneFunction function, Value result, Value first, Value second, Value third) {
        super(function, result, first, second, third);
        this.wide = result.isWide() || first.isWide() || second.isWide() || third.isWide();
    }

    @Override
    public void execute(Wave wave) {
        run(wave, wave.exec());
    }

    @Override
    public void run(Wave wave, long lanes) {
        int[][] rows = wave.vector;
        if (wide) {
            runWide(rows, lanes, lanes == wave.allLanes);
            return;
        }
        LaneFunction lane = function;
        int[] d = result.low(rows);
        int[] a = first.low(rows);
        int[] b = second.low(rows);
        int[] c = third.low(rows);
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

    private void runWide(int[][] rows, long lanes, boolean all) {
        LaneFunction lane = function;
        int[] aLow = first.low(rows);
        int[] aHigh = first.high(rows);
        int[] bLow = second.low(rows);
        int[] bHigh = second.high(rows);
        int[] cLow = third.low(rows);
        int[] cHigh = third.high(rows);
        int[] low = result.low(rows);
        // A narrow result's high half goes to the same row, where the low half overwrites it.
        int[] high = result.isWide() ? result.high(rows) : low;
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
    long mask(Wave wave, long lanes) {
        int[][] rows = wave.vector;
        if (wide) {
            return wideMask(rows, lanes);
        }
        LaneFunction lane = function;
        int[] a = first.low(rows);
        int[] b = second.low(rows);
        int[] c = third.low(rows);
        long mask = 0;
        for (int i = wave.lanes - 1; i >= 0; i--) {
            mask = mask << 1 | (lane.apply(a[i] & DWORD, b[i] & DWORD, c[i] & DWORD) & 1);
        }
        return mask & lanes;
    }

    private long wideMask(int[][] rows, long lanes) {
        LaneFunction lane = function;
        int[] aLow = first.low(rows);
        int[] aHigh = first.high(rows);
        int[] bLow = second.low(rows);
        int[] bHigh = second.high(rows);
        int[] cLow = third.low(rows);
        int[] cHigh = third.high(rows);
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
