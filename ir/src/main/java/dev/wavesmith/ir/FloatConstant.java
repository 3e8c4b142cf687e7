package dev.wavesmith.ir;

import org.jspecify.annotations.Nullable;

/** A floating-point scalar, kept as the bits of its own format. */
public final class FloatConstant extends Constant {
    private final long bits;
    private final long highBits;

    private FloatConstant(IrType type, long bits, long highBits) {
        super(type);
        this.bits = bits;
        this.highBits = highBits;
    }

    public static FloatConstant ofBits(IrType type, long bits) {
        return new FloatConstant(type, bits & -1L >>> Math.max(0, 64 - type.scalarBits()), 0);
    }

    /** A constant of a format wider than 64 bits. */
    public static FloatConstant ofBits(IrType type, long lowBits, long highBits) {
        return new FloatConstant(type, lowBits, highBits);
    }

    /** Rounds to nearest even in half, bfloat, float or double. A NaN keeps the top of its payload. */
    public static FloatConstant of(IrType type, double value) {
        return ofDoubleBits(type, Double.doubleToRawLongBits(value));
    }

    /** As {@link #of}, but safe for signalling NaNs. */
    public static FloatConstant ofDoubleBits(IrType type, long source) {
        if (type == IrType.DOUBLE) {
            return ofBits(type, source);
        }
        int fractionBits = fractionBits(type);
        int maxExponent = (1 << type.scalarBits() - 1 - fractionBits) - 1;
        long sign = source >>> 63 << type.scalarBits() - 1;
        long infinity = (long) maxExponent << fractionBits;
        long fraction = source & (1L << 52) - 1;
        int exponent = (int) (source >>> 52) & 0x7FF;
        if (exponent == 0x7FF) {
            long payload = fraction >>> 52 - fractionBits;
            return ofBits(type, sign | infinity | (payload == 0 && fraction != 0 ? 1L << fractionBits - 1 : payload));
        }
        exponent += maxExponent / 2 - 1023;
        int dropped = 52 - fractionBits + Math.max(0, 1 - exponent);
        if (dropped > 54) {
            return ofBits(type, sign);
        }
        long significand = fraction | 1L << 52;
        long rounded = (significand + (1L << dropped - 1) - 1 + (significand >>> dropped & 1)) >>> dropped;
        return ofBits(type, sign | Math.min(infinity, ((long) Math.max(0, exponent - 1) << fractionBits) + rounded));
    }

    private static int fractionBits(IrType type) {
        return switch (type.kind()) {
            case HALF -> 10;
            case BFLOAT -> 7;
            case FLOAT -> 23;
            default -> throw new IllegalArgumentException(type + " does not fit a double");
        };
    }

    /** The bit pattern, zero-extended; the low half for formats wider than 64 bits. */
    public long bits() {
        return bits;
    }

    public long highBits() {
        return highBits;
    }

    /** The exact value of a half, bfloat, float or double. */
    public double value() {
        return Double.longBitsToDouble(doubleBits());
    }

    /** The bits of {@link #value}, with a NaN's payload intact. */
    public long doubleBits() {
        if (type == IrType.DOUBLE) {
            return bits;
        }
        int fractionBits = fractionBits(type);
        int maxExponent = (1 << type.scalarBits() - 1 - fractionBits) - 1;
        long sign = bits >>> type.scalarBits() - 1 << 63;
        long fraction = bits & (1L << fractionBits) - 1;
        int exponent = (int) (bits >>> fractionBits) & maxExponent;
        if (exponent == 0) {
            return sign | Double.doubleToRawLongBits(Math.scalb((double) fraction, 1 - maxExponent / 2 - fractionBits));
        }
        long widened = exponent == maxExponent ? 0x7FF : exponent - maxExponent / 2 + 1023;
        return sign | widened << 52 | fraction << 52 - fractionBits;
    }

    @Override
    public boolean isZero() {
        return bits == 0 && highBits == 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FloatConstant that
                && type == that.type
                && bits == that.bits
                && highBits == that.highBits;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(bits);
    }
}
