package dev.wavesmith.emulator.vector;

import dev.wavesmith.emulator.machine.Wave;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where the lanes of a 32-bit or 64-bit value are: in rows of the wave's vector file, or in constant rows. */
public final class Value {
    static final Value ZERO = rows(Wave.ZEROS, false);
    public static final Value LANE_NUMBERS = laneNumbers();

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

    private static Value laneNumbers() {
        int[] numbers = new int[64];
        Arrays.setAll(numbers, lane -> lane);
        return new Value(Wave.ZEROS, false, numbers, null);
    }

    private static int[] filled(int bits) {
        int[] lanes = new int[64];
        Arrays.fill(lanes, bits);
        return lanes;
    }

    /** Whether all lanes of all waves have {@link #constantBits}. */
    public boolean isConstant() {
        return constantLow == null ? row == Wave.ZEROS : constantLow[0] == constantLow[1];
    }

    public long constantBits() {
        return Wave.join(constantLow == null ? 0 : constantLow[0], constantHigh == null ? 0 : constantHigh[0]);
    }

    /** Its first row, if it is neither a constant nor {@link #LANE_NUMBERS}. */
    public int row() {
        return row;
    }

    /** How many rows of the wave it takes. */
    public int rows() {
        return constantLow != null || row == Wave.ZEROS ? 0 : wide ? 2 : 1;
    }

    public boolean isWide() {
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
