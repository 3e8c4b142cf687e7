package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where the lanes of a 32-bit or 64-bit value are: in rows of the wave's vector file, or in constant rows. */
final class Value {
    static final Value ZERO = rows(Wave.ZEROS, false);

    private final int row;
    private final boolean wide;
    private final int @Nullable [] constantLow;
    private final int @Nullable [] constantHigh;

    private Value(int row, boolean wide, int @Nullable [] constantLow, int @Nullable [] constantHigh) {
        this.row = row;
        this.wide = wide;
        this.constantLow = constantLow;
        this.constantHigh = constantHigh;
    }

    static Value rows(int first, boolean wide) {
        return new Value(first, wide, null, null);
    }

    static Value constant(long bits, boolean wide) {
        return new Value(Wave.ZEROS, wide, filled((int) bits), wide ? filled((int) (bits >>> 32)) : null);
    }

    static Value laneNumbers() {
        int[] numbers = new int[64];
        Arrays.setAll(numbers, lane -> lane);
        return new Value(Wave.ZEROS, false, numbers, null);
    }

    private static int[] filled(int bits) {
        int[] lanes = new int[64];
        Arrays.fill(lanes, bits);
        return lanes;
    }

    boolean isWide() {
        return wide;
    }

    /** One half of a 64-bit value. */
    Value dword(int index) {
        return index == 0 ? new Value(row, false, constantLow, null) : new Value(row + 1, false, constantHigh, null);
    }

    int[] low(int[][] rows) {
        return constantLow != null ? constantLow : rows[row];
    }

    int[] high(int[][] rows) {
        return constantHigh != null ? constantHigh : rows[wide ? row + 1 : Wave.ZEROS];
    }
}
