package dev.wavesmith.emulator.numeric;

import static dev.wavesmith.emulator.numeric.FloatFormat.F32;
import static dev.wavesmith.emulator.numeric.FloatFormat.F64;

import java.math.BigInteger;

/** The functions that the hardware only approximates. StrictMath makes them the same on every host. */
public final class Transcendental {
    private static final int TWO_OVER_PI_BITS = 1200;
    private static final BigInteger TWO_OVER_PI = new BigInteger(
            "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1d"
                    + "eb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b"
                    + "5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b",
            16);

    /** The manuals promise the f64 reciprocal and roots to 2^29 units in the last place. */
    private static final int DOUBLE_PRECISION_BITS = 24;

    private static final int DROPPED_BITS = F64.fractionBits - F32.fractionBits;

    private static final double LN_2 = 0.6931471805599453;

    private Transcendental() {}

    /**
     * Turns a function's true value into an instruction's result. F64 keeps only the promised bits. F32 is rounded to
     * nearest or, with a nonzero seed, to either neighbour; it is never denormal.
     */
    public static long approximate(FloatFormat format, double value, long seed) {
        if (format == F64) {
            long bits = F64.encode(value);
            int significant = Math.min(53, 64 - Long.numberOfLeadingZeros(bits & Long.MAX_VALUE));
            return Double.isNaN(value) ? bits : bits & -1L << Math.max(0, significant - DOUBLE_PRECISION_BITS);
        }
        if (format != F32) {
            return format.encode(value);
        }
        if (seed == 0 || Math.abs(value) > Float.MAX_VALUE) {
            return F32.flush(F32.encode(value));
        }
        long mixed = (F64.encode(value) ^ (seed * 0x9e3779b97f4a7c15L)) * 0xbf58476d1ce4e5b9L;
        return F32.flush(F32.encode(value, mixed < 0 ? Rounding.UP : Rounding.DOWN, false));
    }

    /**
     * Whether a value that is within a few units of a double's last place rounds to the same normal f32 as the true one.
     * The host's own, faster functions will then do.
     */
    private static boolean roundsAlike(double value) {
        long dropped = Double.doubleToRawLongBits(value) & ((1L << DROPPED_BITS) - 1);
        return Math.abs(dropped - (1L << (DROPPED_BITS - 1))) > 64 && Math.abs(value) >= Float.MIN_NORMAL;
    }

    /** Rounded to the nearest f32, it equals {@link #log2}. */
    public static double log2ForSingle(double x) {
        double quick = Math.log(x) / LN_2;
        return roundsAlike(quick) ? quick : log2(x);
    }

    public static double exp2(double x) {
        if (Math.abs(x) < 1000) {
            double power = Math.rint(x);
            return StrictMath.exp((x - power) * LN_2) * Double.longBitsToDouble((1023 + (long) power) << 52);
        }
        double whole = Math.max(-2000, Math.min(2000, Math.rint(x)));
        return Math.scalb(Math.abs(whole) == 2000 ? 1 : StrictMath.exp((x - whole) * LN_2), (int) whole);
    }

    public static double log2(double x) {
        int exponent = x > 0 && Double.isFinite(x) ? Math.getExponent(x * 1.5) : 0;
        return exponent + StrictMath.log(Math.scalb(x, -exponent)) / LN_2;
    }

    /** The sine of an angle given in whole turns. If {@code forSingle}, it will be rounded to the nearest f32. */
    public static double sine(double turns, boolean forSingle) {
        double reduced = turns == 0 ? turns : turns - Math.rint(turns);
        if (Math.abs(reduced) > 0.25) {
            reduced = Math.copySign(0.5, reduced) - reduced;
        }
        double quick = forSingle ? Math.sin(2 * Math.PI * reduced) : 0;
        return roundsAlike(quick) ? quick : StrictMath.sin(2 * Math.PI * reduced);
    }

    public static double cosine(double turns, boolean forSingle) {
        return sine(0.25 - Math.abs(turns - Math.rint(turns)), forSingle);
    }

    /** v_trig_preop_f64: 53 bits of 2/pi, from where they matter for reducing this angle. */
    public static long twoOverPiSegment(long angle, int segment) {
        int exponent = F64.biasedExponent(angle);
        int skipped = (segment & 31) * 53 + Math.max(0, exponent - 1077);
        long bits = TWO_OVER_PI.shiftRight(TWO_OVER_PI_BITS - 53 - skipped).longValue();
        int scale = -53 - skipped + (exponent >= 1968 ? 128 : 0);
        return F64.encode(Math.scalb((double) (bits & ((1L << 53) - 1)), scale));
    }
}
