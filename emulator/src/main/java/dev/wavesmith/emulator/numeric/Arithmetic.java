package dev.wavesmith.emulator.numeric;

import static dev.wavesmith.emulator.numeric.FloatFormat.F32;
import static dev.wavesmith.emulator.numeric.FloatFormat.F64;

import java.math.BigDecimal;

/** Correctly rounded arithmetic on the bits of floating-point values, in every rounding mode. */
public final class Arithmetic {
    private Arithmetic() {}

    public static long add(FloatFormat format, int mode, long a, long b) {
        if (Mode.rounding(mode, format) == Rounding.NEAREST_EVEN) {
            double x = format.decode(a);
            double y = format.decode(b);
            return format.round(settled(x + y, x, y, 0), mode);
        }
        return fused(format, mode, format.decode(a), 1, format.decode(b), 0);
    }

    public static long multiply(FloatFormat format, int mode, long a, long b) {
        double x = format.decode(a);
        double y = format.decode(b);
        double product = settled(x * y, x, y, 0);
        if (format != F64 || Mode.rounding(mode, format) == Rounding.NEAREST_EVEN) {
            return format.round(product, mode);
        }
        return fused(format, mode, x, y, Math.copySign(0.0, product), 0);
    }

    public static long fma(FloatFormat format, int mode, long a, long b, long c) {
        if (format == F32 && Mode.rounding(mode, F32) == Rounding.NEAREST_EVEN) {
            return settledSingle(Math.fma(single(a), single(b), single(c)), a, b, c);
        }
        return fused(format, mode, format.decode(a), format.decode(b), format.decode(c), 0);
    }

    /** The unfused multiply-add, which rounds twice and never keeps a denormal. */
    public static long mad(FloatFormat format, int mode, long a, long b, long c) {
        long product = format.flush(multiply(format, mode, format.flush(a), format.flush(b)));
        return format.flush(add(format, mode, product, format.flush(c)));
    }

    /** The same for f32 rounded to nearest, without a detour through doubles. */
    public static long nearestSingleMad(long a, long b, long c) {
        float product = flushed(flushed(single(a)) * flushed(single(b)));
        return settledSingle(flushed(product + flushed(single(c))), a, b, c);
    }

    private static float flushed(float value) {
        return Math.abs(value) < Float.MIN_NORMAL ? value * 0 : value;
    }

    public static long ldexp(FloatFormat format, int mode, long a, int exponent) {
        double value = format.decode(a);
        if (format != F64) {
            return format.round(Math.scalb(value, Math.max(-500, Math.min(500, exponent))), mode);
        }
        return fused(F64, mode, value, 1, Math.copySign(0.0, value), Math.max(-2200, Math.min(2200, exponent)));
    }

    /** (a * b + c) * 2^scale, rounded once. Unless the format is F64, a and b must fit in a float. */
    public static long fused(FloatFormat format, int mode, double a, double b, double c, int scale) {
        int rounding = Mode.rounding(mode, format);
        double nearest = settled(Math.fma(a, b, c), a, b, c);
        if (format == F64 && rounding == Rounding.NEAREST_EVEN && scale == 0) {
            return F64.encode(nearest);
        }
        if (!Double.isFinite(a) || !Double.isFinite(b) || !Double.isFinite(c)) {
            return format.encode(nearest);
        }
        if (nearest == 0 && rounding == Rounding.DOWN) {
            nearest = -Math.fma(-a, b, -c);
        }
        if (format == F64) {
            return F64.encode(fusedDouble(a, b, c, scale, rounding, nearest));
        }
        double sum = nearest == 0 ? nearest : sumToOdd(a * b, c);
        return format.round(scale == 0 ? sum : Math.scalb(sum, scale), mode);
    }

    /** An inexact sum gets an odd last bit, so that rounding it again to a narrower format is still right. */
    private static double sumToOdd(double x, double y) {
        double sum = x + y;
        double fromY = sum - x;
        double error = (x - (sum - fromY)) + (y - fromY);
        if (error == 0 || (Double.doubleToRawLongBits(sum) & 1) != 0) {
            return sum;
        }
        return error > 0 ? Math.nextUp(sum) : Math.nextDown(sum);
    }

    private static double fusedDouble(double a, double b, double c, int scale, int rounding, double nearest) {
        double scaled = Math.scalb(nearest, scale);
        boolean normal = Math.min(Math.abs(scaled), Math.abs(nearest)) > Double.MIN_NORMAL;
        if (rounding == Rounding.NEAREST_EVEN && normal && Double.isFinite(nearest)) {
            return scaled;
        }
        BigDecimal exact = new BigDecimal(a).multiply(new BigDecimal(b)).add(new BigDecimal(c));
        if (exact.signum() == 0) {
            return nearest;
        }
        exact = exact.multiply(new BigDecimal(scale < 0 ? "0.5" : "2").pow(Math.abs(scale)));
        double rounded = Math.abs(exact.doubleValue());
        if (rounding != Rounding.NEAREST_EVEN) {
            int excess = Double.isInfinite(rounded) ? 1 : new BigDecimal(rounded).compareTo(exact.abs());
            if (Rounding.awayFromZero(rounding, exact.signum() < 0)) {
                rounded = excess < 0 ? Math.nextUp(rounded) : rounded;
            } else {
                rounded = excess > 0 ? Math.nextDown(rounded) : rounded;
            }
        }
        return exact.signum() * rounded;
    }

    /** The exponent that brings a finite, nonzero value into [0.5, 1); 0 for any other. */
    public static int frexpExponent(double value) {
        if (value == 0 || !Double.isFinite(value)) {
            return 0;
        }
        boolean denormal = Math.abs(value) < Double.MIN_NORMAL;
        return denormal ? Math.getExponent(value * 0x1p64) - 63 : Math.getExponent(value) + 1;
    }

    public static double truncate(double value) {
        return value < 0 ? Math.ceil(value) : Math.floor(value);
    }

    /** Truncates and saturates; NaN gives 0. */
    public static long toInteger(double value, long lowest, long highest) {
        return saturate((long) value, lowest, highest);
    }

    public static long saturate(long value, long lowest, long highest) {
        return Math.max(lowest, Math.min(highest, value));
    }

    /** v_min: a number wins over a NaN, but in IEEE mode not over a signalling one. */
    public static long min(FloatFormat format, int mode, long a, long b) {
        if (format.isNaN(a) || format.isNaN(b)) {
            return preferNumber(format, mode, a, b);
        }
        return rank(format, a) < rank(format, b) ? a : b;
    }

    public static long max(FloatFormat format, int mode, long a, long b) {
        if (format.isNaN(a) || format.isNaN(b)) {
            return preferNumber(format, mode, a, b);
        }
        return rank(format, a) > rank(format, b) ? a : b;
    }

    /** IEEE 754-2019 minimum: any NaN wins. */
    public static long minimum(FloatFormat format, long a, long b) {
        return format.isNaN(a) || format.isNaN(b) ? format.quiet(format.isNaN(a) ? a : b) : min(format, 0, a, b);
    }

    public static long maximum(FloatFormat format, long a, long b) {
        return format.isNaN(a) || format.isNaN(b) ? format.quiet(format.isNaN(a) ? a : b) : max(format, 0, a, b);
    }

    public static long median(FloatFormat format, int mode, long a, long b, long c) {
        long lower = min(format, mode, a, b);
        if (format.isNaN(a) || format.isNaN(b) || format.isNaN(c)) {
            return min(format, mode, lower, c);
        }
        return max(format, mode, lower, min(format, mode, max(format, mode, a, b), c));
    }

    private static long preferNumber(FloatFormat format, int mode, long a, long b) {
        if ((mode & Mode.IEEE) != 0 && (format.isSignalling(a) || format.isSignalling(b))) {
            return format.quiet(format.isSignalling(a) ? a : b);
        }
        if (!format.isNaN(a)) {
            return a;
        }
        return format.isNaN(b) ? format.quiet(a) : b;
    }

    /** Orders numbers by value, with -0 below +0. */
    private static long rank(FloatFormat format, long bits) {
        long magnitude = bits & (format.signBit - 1);
        return (bits & format.signBit) == 0 ? magnitude : ~magnitude;
    }

    /** The clamp modifier: into [0, 1]. */
    public static long clamp(FloatFormat format, int mode, long bits) {
        if (format.isNaN(bits)) {
            return (mode & Mode.DX10_CLAMP) != 0 ? 0 : bits;
        }
        long one = (long) format.bias << format.fractionBits;
        return (bits & format.signBit) != 0 ? 0 : Math.min(bits & (format.signBit - 1), one);
    }

    /**
     * A result, or if that is a NaN, the first source that is one, made quiet. Left to itself the host picks by the order
     * in which HotSpot happens to have put the operands.
     */
    public static double settled(double result, double a, double b, double c) {
        return Double.isNaN(result) ? firstNaN(a, b, c) : result;
    }

    private static double firstNaN(double a, double b, double c) {
        double first = Double.isNaN(a) ? a : Double.isNaN(b) ? b : Double.isNaN(c) ? c : Double.NEGATIVE_INFINITY;
        return Double.longBitsToDouble(F64.quiet(Double.doubleToRawLongBits(first)));
    }

    /** The same for f32, with the sources and the outcome as bits. */
    public static long settledSingle(float result, long a, long b, long c) {
        return Float.isNaN(result) ? firstSingleNaN(a, b, c) : bits(result);
    }

    private static long firstSingleNaN(long a, long b, long c) {
        long first = F32.isNaN(a) ? a : F32.isNaN(b) ? b : F32.isNaN(c) ? c : F32.signBit | F32.exponentMask;
        return F32.quiet(first) & 0xffffffffL;
    }

    public static float single(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    public static long bits(float value) {
        return Float.floatToRawIntBits(value) & 0xffffffffL;
    }
}
