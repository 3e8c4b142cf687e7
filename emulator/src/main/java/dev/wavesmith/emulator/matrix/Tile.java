package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.numeric.FloatFormat;

/** One thread's working copy of a product's matrices. Its loops run along rows, so that HotSpot vectorises them. */
final class Tile {
    private static final int MOST_COLUMNS = 32;
    private static final int MOST_DEPTH = 256;
    private static final double SPLITTER = 0x1p29 + 1;
    private static final ThreadLocal<Tile> OF_THREAD = ThreadLocal.withInitial(Tile::new);

    /** Indexed by block times depth plus k, and then by row. */
    final double[][] left = new double[MOST_DEPTH][MOST_COLUMNS];

    /** Indexed by block times depth plus k, and then by column. */
    final double[][] right = new double[MOST_DEPTH][MOST_COLUMNS];

    /** Indexed by block times rows plus row, and then by column. */
    final double[][] sums = new double[64][MOST_COLUMNS];

    private final float[][] rightSingles = new float[4][MOST_COLUMNS];
    private final float[] singles = new float[MOST_COLUMNS];

    private Tile() {}

    static Tile ofThread() {
        return OF_THREAD.get();
    }

    /** Adds one block's products to its sums, in the order of k. */
    void multiply(Shape shape, int block) {
        int size = shape.rows();
        int k = block * shape.depth();
        int end = k + shape.depth();
        for (; k + 4 <= end; k += 4) {
            for (int row = 0; row < size; row++) {
                addFour(sums[block * size + row], row, k, size);
            }
        }
        for (; k < end; k++) {
            for (int row = 0; row < size; row++) {
                addOne(sums[block * size + row], left[k][row], right[k], size);
            }
        }
    }

    /** With more terms, HotSpot would find the loop too large to vectorise. */
    private void addFour(double[] sum, int row, int k, int columns) {
        double a0 = left[k][row];
        double a1 = left[k + 1][row];
        double a2 = left[k + 2][row];
        double a3 = left[k + 3][row];
        double[] b0 = right[k];
        double[] b1 = right[k + 1];
        double[] b2 = right[k + 2];
        double[] b3 = right[k + 3];
        for (int i = 0; i < columns; i++) {
            sum[i] = Math.fma(a3, b3[i], Math.fma(a2, b2[i], Math.fma(a1, b1[i], Math.fma(a0, b0[i], sum[i]))));
        }
    }

    private static void addOne(double[] sum, double a, double[] b, int columns) {
        for (int i = 0; i < columns; i++) {
            sum[i] = Math.fma(a, b[i], sum[i]);
        }
    }

    /**
     * Rounds the sums to 24 bits, ties to even, by Veltkamp's splitting: HotSpot does not vectorise a cast. An infinity
     * becomes a NaN, and the range of f32 is not heeded.
     */
    void roundToSingles(int rows, int columns) {
        for (int row = 0; row < rows; row++) {
            double[] sum = sums[row];
            for (int i = 0; i < columns; i++) {
                double scaled = sum[i] * SPLITTER;
                sum[i] = scaled - (scaled - sum[i]);
            }
        }
    }

    /** For sums that are too small to overflow when they are added up. Columns come in fours. */
    boolean isFinite(int rows, int columns) {
        double total = 0;
        for (int row = 0; row < rows; row++) {
            double[] sum = sums[row];
            for (int i = 0; i < columns; i += 4) {
                total += (sum[i] + sum[i + 1]) + (sum[i + 2] + sum[i + 3]);
            }
        }
        return Double.isFinite(total);
    }

    /** As {@link #multiply}, rounding each step to f32. */
    void multiplySingles(Shape shape, int block) {
        int size = shape.rows();
        int first = block * shape.depth();
        for (int k = 0; k < shape.depth(); k++) {
            narrow(right[first + k], rightSingles[k], size);
        }
        for (int row = 0; row < size; row++) {
            double[] sum = sums[block * size + row];
            narrow(sum, singles, size);
            for (int k = 0; k < shape.depth(); k++) {
                addOne(singles, (float) left[first + k][row], rightSingles[k], size);
            }
            for (int i = 0; i < size; i++) {
                sum[i] = singles[i];
            }
        }
    }

    private static void narrow(double[] from, float[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = (float) from[i];
        }
    }

    private static void addOne(float[] sum, float a, float[] b, int columns) {
        for (int i = 0; i < columns; i++) {
            sum[i] = Math.fma(a, b[i], sum[i]);
        }
    }

    /** Which of several NaNs the host keeps depends on how it was compiled. This gives a sum the first in A or B. */
    void settleNaNs(Shape shape, int block, int row) {
        double[] sum = sums[block * shape.rows() + row];
        for (int k = (block + 1) * shape.depth() - 1; k >= block * shape.depth(); k--) {
            for (int i = 0; i < shape.columns(); i++) {
                double source = Double.isNaN(left[k][row]) ? left[k][row] : right[k][i];
                if (Double.isNaN(source)) {
                    sum[i] = Double.longBitsToDouble(FloatFormat.F64.quiet(Double.doubleToRawLongBits(source)));
                }
            }
        }
    }
}
