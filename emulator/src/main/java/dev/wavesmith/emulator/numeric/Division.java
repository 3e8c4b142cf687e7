package dev.wavesmith.emulator.numeric;

import static dev.wavesmith.emulator.numeric.FloatFormat.F64;

/**
 * The three helpers of the division sequence.
 *
 * <p>The manuals' pseudo-code cannot be followed to the letter, as the sequence would then not divide. It has v_div_fmas
 * always scale up, by half the exponent that v_div_scale applied; it scales a huge denominator up; and it looks for
 * overflow in the denominator. Here v_div_fmas undoes what v_div_scale did, a huge denominator is scaled down, and
 * overflow is read from the quotient.
 */
public final class Division {
    private enum Scaling {
        NONE,
        BOTH_UP,
        BOTH_DOWN,
        NUMERATOR_UP,
        DENOMINATOR_UP,
        DENOMINATOR_DOWN
    }

    private Division() {}

    /** v_div_scale's result. The operand is either the denominator or the numerator. */
    public static long scale(FloatFormat format, long operand, long denominator, long numerator) {
        if (format.decode(denominator) == 0 || format.decode(numerator) == 0) {
            return invalid(format);
        }
        int direction = switch (scaling(format, denominator, numerator)) {
            case NONE -> 0;
            case BOTH_UP -> 1;
            case BOTH_DOWN -> -1;
            case NUMERATOR_UP -> operand == numerator ? 1 : 0;
            case DENOMINATOR_UP -> operand == denominator ? 1 : 0;
            case DENOMINATOR_DOWN -> operand == denominator ? -1 : 0;
        };
        return format.encode(
                direction == 0 ? format.decode(operand) : Math.scalb(format.decode(operand), direction * step(format)));
    }

    /** v_div_scale's flag: whether the quotient has to be scaled back. The hardware sets it for a zero too. */
    public static boolean scalesQuotient(FloatFormat format, long denominator, long numerator) {
        return format.decode(denominator) == 0
                || format.decode(numerator) == 0
                || scaling(format, denominator, numerator).compareTo(Scaling.NUMERATOR_UP) >= 0;
    }

    private static Scaling scaling(FloatFormat format, long denominator, long numerator) {
        int difference = format.biasedExponent(numerator) - format.biasedExponent(denominator);
        int far = format == F64 ? 768 : 96;
        if (difference >= far) {
            return Scaling.DENOMINATOR_UP;
        }
        if (format.biasedExponent(denominator) == 0) {
            return Scaling.BOTH_UP;
        }
        // Ordinary operands need none of the divisions below.
        if (Math.abs(format.biasedExponent(denominator) - format.bias) < far / 2
                && Math.abs(format.biasedExponent(numerator) - format.bias) < far / 2) {
            return Scaling.NONE;
        }
        double smallestNormal = format.decode(1L << format.fractionBits);
        double divisor = Math.abs(format.decode(denominator));
        boolean tinyQuotient = Math.abs(format.decode(numerator)) / divisor < smallestNormal;
        if (1 / divisor < smallestNormal) {
            return tinyQuotient ? Scaling.DENOMINATOR_DOWN : Scaling.BOTH_DOWN;
        }
        if (tinyQuotient) {
            return Scaling.NUMERATOR_UP;
        }
        if (format.biasedExponent(numerator) > (format == F64 ? 53 : 23)) {
            return Scaling.NONE;
        }
        // Measured: a tiny numerator over 1 sets the flag. Over a tiny denominator it cannot, as v_div_fmas would scale
        // up.
        return difference <= -far ? Scaling.NUMERATOR_UP : Scaling.BOTH_UP;
    }

    /** v_div_fmas with its flag set. A large quotient was scaled down, and a small one up. */
    public static long fmaAndScaleBack(FloatFormat format, int mode, long a, long b, long quotient) {
        int scale = format.biasedExponent(quotient) > format.bias ? step(format) : -step(format);
        return Arithmetic.fused(format, mode, format.decode(a), format.decode(b), format.decode(quotient), scale);
    }

    public static long fixUp(FloatFormat format, int mode, long quotient, long denominator, long numerator) {
        if (format.isNaN(numerator) || format.isNaN(denominator)) {
            return format.quiet(format.isNaN(numerator) ? numerator : denominator);
        }
        double divisor = format.decode(denominator);
        double dividend = format.decode(numerator);
        long sign = (denominator ^ numerator) & format.signBit;
        if ((divisor == 0 && dividend == 0) || (Double.isInfinite(divisor) && Double.isInfinite(dividend))) {
            return invalid(format);
        }
        if (divisor == 0 || Double.isInfinite(dividend)) {
            return sign | format.exponentMask;
        }
        if (dividend == 0 || Double.isInfinite(divisor)) {
            return sign;
        }
        int rounding = Mode.rounding(mode, format);
        boolean away = Rounding.awayFromZero(rounding, sign != 0);
        int exponent = format.biasedExponent(numerator) - format.biasedExponent(denominator);
        if (exponent < -(format.bias + format.fractionBits)) {
            return sign | (away ? 1 : 0);
        }
        if ((quotient & format.exponentMask) == format.exponentMask) {
            return sign | (away || rounding == Rounding.NEAREST_EVEN ? format.exponentMask : format.largest);
        }
        return sign | (quotient & (format.signBit - 1));
    }

    private static int step(FloatFormat format) {
        return format == F64 ? 128 : 64;
    }

    private static long invalid(FloatFormat format) {
        return format.quiet(format.signBit | format.exponentMask);
    }
}
