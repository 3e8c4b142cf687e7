package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;

/**
 * Elements that consecutive lanes hold at one place of their registers: a column of A, or a row of B, C or D.
 *
 * @param lane the first of them
 * @param index counts elements, from the start of the register
 * @param flushes whether denormals read as zero
 */
record Line(Element type, int register, int lane, int index, boolean negates, boolean flushes) {
    /** One element, not flushed. */
    double element(Wave wave, int position) {
        double value = type.read(wave, register, lane + position, index);
        return negates ? -value : value;
    }

    void read(Wave wave, double[] into, int count) {
        int width = type.width();
        int[] row = wave.vector[register + index * width / 32];
        FloatFormat format = type.format();
        double[] values = type.table();
        if (format == FloatFormat.F32) {
            readSingles(row, lane, into, count);
        } else if (values != null) {
            lookUp(row, index * width % 32, values, into, count);
        } else if (format == null) {
            readIntegers(row, into, count);
        } else {
            for (int i = 0; i < count; i++) {
                into[i] = type.read(wave, register, lane + i, index);
            }
        }
        if (flushes && format != null) {
            double smallest = format.decode(1L << format.fractionBits);
            for (int i = 0; i < count; i++) {
                into[i] = Math.abs(into[i]) < smallest ? Math.copySign(0.0, into[i]) : into[i];
            }
        }
        for (int i = 0; negates && i < count; i++) {
            into[i] = -into[i];
        }
    }

    // Lines are too short for HotSpot's own unrolling to pay, so the commonest loops take four elements at a time.

    private static void readSingles(int[] row, int lane, double[] into, int count) {
        for (int i = 0; i < count - 3; i += 4) {
            into[i] = Float.intBitsToFloat(row[lane + i]);
            into[i + 1] = Float.intBitsToFloat(row[lane + i + 1]);
            into[i + 2] = Float.intBitsToFloat(row[lane + i + 2]);
            into[i + 3] = Float.intBitsToFloat(row[lane + i + 3]);
        }
    }

    private void lookUp(int[] row, int shift, double[] values, double[] into, int count) {
        int mask = values.length - 1;
        for (int i = 0; i < count - 3; i += 4) {
            into[i] = values[row[lane + i] >>> shift & mask];
            into[i + 1] = values[row[lane + i + 1] >>> shift & mask];
            into[i + 2] = values[row[lane + i + 2] >>> shift & mask];
            into[i + 3] = values[row[lane + i + 3] >>> shift & mask];
        }
    }

    private void readIntegers(int[] row, double[] into, int count) {
        int below = 32 - type.width();
        int above = below - index * type.width() % 32;
        int kept = type.signed() ? -1 : -1 >>> below;
        for (int i = 0; i < count; i++) {
            into[i] = row[lane + i] << above >> below & kept;
        }
    }

    /** Returns whether any of the values may be a NaN. */
    boolean write(Wave wave, double[] values, int count, boolean clamp) {
        if (type.format() == FloatFormat.F32) {
            return writeSingles(wave.vector[register + index], lane, values, count);
        }
        boolean anyNaN = false;
        for (int i = 0; i < count; i++) {
            anyNaN |= Double.isNaN(values[i]);
            Elements.put(wave, register, lane + i, index, type.width(), type.encode(values[i], clamp));
        }
        return anyNaN;
    }

    /** Infinities of both signs count as a NaN too. */
    private static boolean writeSingles(int[] row, int lane, double[] values, int count) {
        double sum = 0;
        for (int i = 0; i < count - 3; i += 4) {
            double a = values[i];
            double b = values[i + 1];
            double c = values[i + 2];
            double d = values[i + 3];
            sum += (a + b) + (c + d);
            row[lane + i] = Float.floatToRawIntBits((float) a);
            row[lane + i + 1] = Float.floatToRawIntBits((float) b);
            row[lane + i + 2] = Float.floatToRawIntBits((float) c);
            row[lane + i + 3] = Float.floatToRawIntBits((float) d);
        }
        return Double.isNaN(sum);
    }
}
