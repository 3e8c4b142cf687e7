package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import java.math.BigInteger;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The type of a scalar, or of a buffer's elements. Values travel as their bits. */
public enum ElementType {
    I8(1, "|i1"),
    I16(2, "<i2"),
    I32(4, "<i4"),
    I64(8, "<i8"),
    U8(1, "|u1"),
    U16(2, "<u2"),
    U32(4, "<u4"),
    U64(8, "<u8"),
    F16(2, "<f2"),
    F32(4, "<f4"),
    F64(8, "<f8"),
    /** NumPy has no such type, so it is saved as its bits. */
    BF16(2, "<u2");

    public final int size;
    final String numpyName;

    ElementType(int size, String numpyName) {
        this.size = size;
        this.numpyName = numpyName;
    }

    public static @Nullable ElementType find(String name) {
        for (ElementType type : values()) {
            if (type.label().equals(name)) {
                return type;
            }
        }
        return null;
    }

    static ElementType of(String name) {
        ElementType type = find(name);
        if (type == null) {
            throw new CommandException(
                    "'" + name + "' is no type; the types are i8 to i64, u8 to u64, f16, bf16, f32 and f64");
        }
        return type;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isFloat() {
        return compareTo(F16) >= 0;
    }

    public boolean isSigned() {
        return compareTo(I64) <= 0;
    }

    /** An integer may have any value that fits in the bits, signed or not. */
    long parse(String text) {
        try {
            if (isFloat()) {
                String number = text.replace("inf", "Infinity").replace("nan", "NaN");
                return this == F32
                        ? Float.floatToRawIntBits(Float.parseFloat(number))
                        : fromReal(Double.parseDouble(number));
            }
            BigInteger value = digits(text);
            if (value.bitLength() > 8 * size - (value.signum() < 0 ? 1 : 0)) {
                throw new CommandException(text + " does not fit in " + label());
            }
            return value.longValue();
        } catch (NumberFormatException notANumber) {
            throw new CommandException("'" + text + "' is no " + label() + " value");
        }
    }

    static BigInteger integer(String text) {
        try {
            return digits(text);
        } catch (NumberFormatException notANumber) {
            throw new CommandException("'" + text + "' is no integer");
        }
    }

    private static BigInteger digits(String text) {
        return text.contains("0x") ? new BigInteger(text.replace("0x", ""), 16) : new BigInteger(text);
    }

    /** Whether this integer type has the value itself, and not only its bits. */
    boolean holds(BigInteger value) {
        return isSigned() ? value.bitLength() < 8 * size : value.signum() >= 0 && value.bitLength() <= 8 * size;
    }

    /** Rounds to the nearest value of a floating-point type. */
    public long fromReal(double value) {
        if (size > 2) {
            return size == 4 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
        }
        long sign = Double.doubleToRawLongBits(value) >>> 48 & 0x8000;
        long infinity = 0x7fff & -1 << fractionBits();
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? 0x7fff : sign | infinity;
        }
        int exponent = Math.max(Math.getExponent(value), 1 - bias());
        double scale = Double.longBitsToDouble((1023L + fractionBits() - exponent) << 52);
        long significand = (long) Math.rint(Math.abs(value) * scale);
        return sign | Math.min(infinity, ((long) (exponent + bias() - 1) << fractionBits()) + significand);
    }

    public double toReal(long bits) {
        if (size > 2) {
            return size == 4 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        }
        int exponent = (int) (bits & 0x7fff) >> fractionBits();
        long fraction = bits & ((1L << fractionBits()) - 1);
        double magnitude;
        if (exponent == 2 * bias() + 1) {
            magnitude = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            long significand = exponent == 0 ? fraction : fraction | 1L << fractionBits();
            magnitude = Math.scalb((double) significand, Math.max(1, exponent) - bias() - fractionBits());
        }
        return (bits & 0x8000) == 0 ? magnitude : -magnitude;
    }

    private int fractionBits() {
        return this == F16 ? 10 : 7;
    }

    private int bias() {
        return this == F16 ? 15 : 127;
    }

    public String format(long bits) {
        if (!isFloat()) {
            return isSigned() ? Long.toString(bits << -8 * size >> -8 * size) : Long.toUnsignedString(bits);
        }
        String text = this == F64 ? Double.toString(toReal(bits)) : Float.toString((float) toReal(bits));
        return text.replace("Infinity", "inf").replace("NaN", "nan").replace('E', 'e');
    }

    long get(byte[] bytes, int index) {
        long bits = 0;
        for (int i = size - 1; i >= 0; i--) {
            bits = bits << 8 | (bytes[index * size + i] & 0xff);
        }
        return bits;
    }

    void put(byte[] bytes, int index, long bits) {
        for (int i = 0; i < size; i++) {
            bytes[index * size + i] = (byte) (bits >> 8 * i);
        }
    }
}
