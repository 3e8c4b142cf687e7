package dev.wavesmith.compiler.graph;

/** Reads the bits of floating-point constants. */
public final class FloatConstants {
    private FloatConstants() {}

    /** The value of a float of 16, 32 or 64 bits. A denormal, whose meaning depends on the mode, counts as a NaN. */
    public static double value(long pattern, int bits) {
        int fractionBits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
        int largestExponent = (1 << bits - 1 - fractionBits) - 1;
        long fraction = pattern & (1L << fractionBits) - 1;
        int exponent = (int) (pattern >>> fractionBits) & largestExponent;
        double magnitude;
        if (exponent == 0 || exponent == largestExponent) {
            magnitude = fraction != 0 ? Double.NaN : exponent == 0 ? 0 : Double.POSITIVE_INFINITY;
        } else {
            magnitude =
                    Math.scalb((double) (fraction | 1L << fractionBits), exponent - largestExponent / 2 - fractionBits);
        }
        return (pattern >>> bits - 1 & 1) != 0 ? -magnitude : magnitude;
    }
}
