package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.vector.SmallFloatConversions;
import org.jspecify.annotations.Nullable;

/**
 * The type of a matrix's elements.
 *
 * @param format null for integers
 */
record Element(int width, @Nullable FloatFormat format, boolean signed) {
    static Element of(FloatFormat format) {
        return new Element(format.width, format, true);
    }

    /** The type that a word of a mnemonic names, such as {@code bf16} or {@code iu4}. */
    static Element of(String word, boolean signed, Settings settings) {
        FloatFormat format = SmallFloatConversions.format(word, settings);
        return format != null
                ? of(format)
                : new Element(Integer.parseInt(word.substring(word.startsWith("iu") ? 2 : 1)), null, signed);
    }

    /** A double holds each of them exactly, and every sum of integer products too. */
    double read(Wave wave, int register, int lane, int index) {
        long bits = Elements.get(wave, register, lane, index, width);
        if (format != null) {
            return format.decode(bits);
        }
        return (double) (signed ? bits << -width >> -width : bits);
    }

    long encode(double value, boolean clamp) {
        if (format != null) {
            return format.encode(value);
        }
        return clamp ? (int) value : (long) value;
    }
}
