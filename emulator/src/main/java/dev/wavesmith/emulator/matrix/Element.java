package dev.wavesmith.emulator.matrix;

import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.numeric.FloatFormat;
import dev.wavesmith.emulator.numeric.Rounding;
import dev.wavesmith.emulator.vector.SmallFloatConversions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The type of a matrix's elements. */
final class Element {
    /** The formats that the {@code f8f6f4} instructions name by number. */
    private static final List<FloatFormat> SELECTABLE =
            List.of(FloatFormat.FP8, FloatFormat.BF8, FloatFormat.FP6, FloatFormat.BF6, FloatFormat.FP4);

    private final int width;
    private final @Nullable FloatFormat format;
    private final boolean signed;
    private final double @Nullable [] table;

    private Element(int width, @Nullable FloatFormat format, boolean signed) {
        this.width = width;
        this.format = format;
        this.signed = signed;
        this.table = format != null && (width == 4 || width == 8 || width == 16) ? format.table() : null;
    }

    int width() {
        return width;
    }

    /** Null for integers. */
    @Nullable
    FloatFormat format() {
        return format;
    }

    boolean signed() {
        return signed;
    }

    /** The value of each bit pattern, for floats of 4, 8 and 16 bits. */
    double @Nullable [] table() {
        return table;
    }

    static Element of(FloatFormat format) {
        return new Element(format.width, format, true);
    }

    static Element selected(int number) {
        if (number >= SELECTABLE.size()) {
            throw Fault.unsupported("the matrix format " + number);
        }
        return of(SELECTABLE.get(number));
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
            return clamp ? format.encode(value, Rounding.NEAREST_EVEN, true) : format.encode(value);
        }
        return clamp ? (int) value : (long) value;
    }
}
