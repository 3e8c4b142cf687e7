package dev.wavesmith.emulator.numeric;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A binary floating-point format. A double holds every value of every format exactly. */
public enum FloatFormat {
    F64(11, 52, 1023, Specials.IEEE),
    F32(8, 23, 127, Specials.IEEE),
    F16(5, 10, 15, Specials.IEEE),
    BF16(8, 7, 127, Specials.IEEE),
    FP8(4, 3, 7, Specials.NAN_ONLY),
    BF8(5, 2, 15, Specials.IEEE),
    /** CDNA 3's 8-bit formats. */
    FP8_FNUZ(4, 3, 8, Specials.NEGATIVE_ZERO_IS_NAN),
    BF8_FNUZ(5, 2, 16, Specials.NEGATIVE_ZERO_IS_NAN),
    /** The format of some scales. It is stored without its sign, in a byte. */
    E5M3(5, 3, 15, Specials.NAN_ONLY),
    FP6(2, 3, 1, Specials.NONE),
    BF6(3, 2, 3, Specials.NONE),
    FP4(2, 1, 1, Specials.NONE);

    private enum Specials {
        IEEE,
        NAN_ONLY,
        NEGATIVE_ZERO_IS_NAN,
        NONE
    }

    private static final long DOUBLE_FRACTION = (1L << 52) - 1;
    private static final Map<FloatFormat, double[]> TABLES = new ConcurrentHashMap<>();

    public final int width;
    public final int fractionBits;
    public final int bias;
    public final long signBit;
    /** The exponent field's bits, which in the IEEE formats are also those of infinity. */
    public final long exponentMask;
    /** The bits of the largest finite value. */
    public final long largest;

    /** Where this format's fields lie in the MODE register, relative to those of F32. */
    final int modeShift;

    private final Specials specials;

    FloatFormat(int exponentBits, int fractionBits, int bias, Specials specials) {
        this.width = 1 + exponentBits + fractionBits;
        this.fractionBits = fractionBits;
        this.bias = bias;
        this.specials = specials;
        this.signBit = 1L << (width - 1);
        this.exponentMask = ((1L << exponentBits) - 1) << fractionBits;
        this.modeShift = exponentBits == 8 ? 0 : 2;
        if (specials == Specials.IEEE) {
            largest = exponentMask - 1;
        } else {
            largest = signBit - (specials == Specials.NAN_ONLY ? 2 : 1);
        }
    }

    /** The value of the low {@link #width} bits. */
    public double decode(long bits) {
        if (this == F32) {
            return Float.intBitsToFloat((int) bits);
        }
        return this == F64 ? Double.longBitsToDouble(bits) : decodeNarrow(bits);
    }

    /** The value of every bit pattern, for formats of at most 16 bits. All callers share it, and must not change it. */
    public double[] table() {
        return TABLES.computeIfAbsent(this, FloatFormat::tabulate);
    }

    private double[] tabulate() {
        double[] table = new double[1 << width];
        for (int bits = 0; bits < table.length; bits++) {
            table[bits] = decodeNarrow(bits);
        }
        return table;
    }

    private double decodeNarrow(long bits) {
        long magnitude = bits & (signBit - 1);
        long sign = (bits & signBit) << (64 - width);
        long fraction = magnitude & ~exponentMask;
        if (magnitude > largest) {
            return Double.longBitsToDouble(sign | F64.exponentMask | fraction << (52 - fractionBits));
        }
        if (magnitude != fraction) {
            return Double.longBitsToDouble(sign | ((magnitude << (52 - fractionBits)) + ((1023L - bias) << 52)));
        }
        if (specials == Specials.NEGATIVE_ZERO_IS_NAN && fraction == 0 && sign != 0) {
            return Double.NaN;
        }
        double denormal = (double) fraction * Double.longBitsToDouble((1024L - bias - fractionBits) << 52);
        return sign == 0 ? denormal : -denormal;
    }

    /** Rounds to nearest. */
    public long encode(double value) {
        if (this == F32) {
            // HotSpot drops a widening and a narrowing that meet, and with them the quieting of a NaN.
            long bits = Float.floatToRawIntBits((float) value) & 0xffffffffL;
            return Double.isNaN(value) ? quiet(bits) : bits;
        }
        return encode(value, Rounding.NEAREST_EVEN, false);
    }

    /** Rounds as the MODE register says. */
    public long round(double value, int mode) {
        int rounding = Mode.rounding(mode, this);
        if (this == F32 && rounding == Rounding.NEAREST_EVEN) {
            return encode(value);
        }
        return encode(value, rounding, this == F16 && (mode & Mode.HALF_OVERFLOW_SATURATES) != 0);
    }

    /** With {@code saturate}, a finite value that is too large becomes the largest. */
    public long encode(double value, int rounding, boolean saturate) {
        long bits = Double.doubleToRawLongBits(value);
        if (this == F64) {
            return bits;
        }
        // The usual case: to nearest, and a normal number.
        int dropped = 52 - fractionBits;
        long magnitude = bits & Long.MAX_VALUE;
        long rounded = (magnitude + (1L << (dropped - 1)) - 1 + (magnitude >>> dropped & 1)) >>> dropped;
        long rebased = rounded - ((1023L - bias) << fractionBits);
        if (rounding == Rounding.NEAREST_EVEN && rebased > 1L << fractionBits && rebased <= largest) {
            return (bits >> 63 & signBit) | rebased;
        }
        return narrow(value, rounding, 0, saturate);
    }

    /** Adds {@code random}, read as a fraction of the last place, and truncates. */
    public long encodeStochastically(double value, int random, boolean saturate) {
        return narrow(value, -1, random, saturate);
    }

    private long narrow(double value, int rounding, int random, boolean saturate) {
        long bits = Double.doubleToRawLongBits(value);
        long sign = bits < 0 ? signBit : 0;
        int exponent = (int) (bits >>> 52 & 0x7ff) - 1023;
        if (exponent == 1024) {
            return encodeSpecial(sign, bits & DOUBLE_FRACTION, saturate);
        }
        long significand = (bits & DOUBLE_FRACTION) | (exponent == -1023 ? 0 : 1L << 52);
        int keptExponent = Math.max(exponent, 1 - bias);
        int dropped = 52 - fractionBits + keptExponent - exponent;
        long kept = dropped < 64 ? significand >>> dropped : 0;
        // What is cut off, as a 64-bit fraction of the last place.
        long rest = dropped < 64 ? significand << -dropped : Long.signum(significand);
        boolean up;
        if (rounding == Rounding.NEAREST_EVEN) {
            up = rest < 0 && (rest != Long.MIN_VALUE || (kept & 1) != 0);
        } else if (rounding < 0) {
            up = (rest >>> 32) + Integer.toUnsignedLong(random) >= 1L << 32;
        } else {
            up = rest != 0 && Rounding.awayFromZero(rounding, sign != 0);
        }
        long magnitude = ((long) (keptExponent + bias - 1) << fractionBits) + kept + (up ? 1 : 0);
        if (magnitude > largest) {
            boolean overflows = rounding <= Rounding.NEAREST_EVEN || Rounding.awayFromZero(rounding, sign != 0);
            return overflows && !saturate ? encodeSpecial(sign, 0, false) : sign | largest;
        }
        return magnitude == 0 && specials == Specials.NEGATIVE_ZERO_IS_NAN ? 0 : sign | magnitude;
    }

    /** Infinity if the payload is zero, else NaN; or what stands for them in a format that has neither. */
    private long encodeSpecial(long sign, long payload, boolean saturate) {
        if (specials == Specials.NONE || (payload == 0 && saturate && width == 8)) {
            return sign | largest;
        }
        if (specials == Specials.IEEE) {
            long infinity = sign | exponentMask;
            return payload == 0 ? infinity : quiet(infinity | payload >>> (52 - fractionBits));
        }
        return specials == Specials.NAN_ONLY ? sign | (signBit - 1) : signBit;
    }

    // What follows is for the IEEE formats.

    public boolean isNaN(long bits) {
        return (bits & (signBit - 1)) > exponentMask;
    }

    public boolean isSignalling(long bits) {
        return isNaN(bits) && bits != quiet(bits);
    }

    public long quiet(long bits) {
        return bits | 1L << (fractionBits - 1);
    }

    public int biasedExponent(long bits) {
        return (int) ((bits & exponentMask) >>> fractionBits);
    }

    /** A denormal becomes the zero of its sign. */
    public long flush(long bits) {
        return (bits & exponentMask) == 0 ? bits & signBit : bits;
    }

    /** The bit that v_cmp_class tests: 0 and 1 for NaNs, then 2 to 9 from minus infinity to plus infinity. */
    public int classify(long bits) {
        if (isNaN(bits)) {
            return isSignalling(bits) ? 0 : 1;
        }
        long magnitude = bits & (signBit - 1);
        int rank;
        if ((bits & exponentMask) == 0) {
            rank = magnitude == 0 ? 0 : 1;
        } else {
            rank = magnitude == exponentMask ? 3 : 2;
        }
        return (bits & signBit) == 0 ? 6 + rank : 5 - rank;
    }
}
