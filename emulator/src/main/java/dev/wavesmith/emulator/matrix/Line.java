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

    private static void readSingles(int[] row, int lane, double[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = Float.intBitsToFloat(row[lane + i]);
        }
    }

    private void lookUp(int[] row, int shift, double[] values, double[] into, int count) {
        for (int i = 0; i < count; i++) {
            into[i] = values[row[lane + i] >>> shift & (values.length - 1)];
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

    /** Returns whether any of the values is a NaN. */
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

    private static boolean writeSingles(int[] row, int lane, double[] values, int count) {
        boolean anyNaN = false;
        for (int i = 0; i < count; i++) {
            if (Double.isNaN(values[i])) {
                anyNaN = true;
            }
            row[lane + i] = Float.floatToRawIntBits((float) values[i]);
        }
        return anyNaN;
    }
}
