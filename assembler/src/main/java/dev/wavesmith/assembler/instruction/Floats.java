package dev.wavesmith.assembler.instruction;

import dev.wavesmith.isa.ValueType;

/** Floating-point numbers in operands: their text, and their bits in each operand type. */
final class Floats {
    /** What {@link #narrow} gives for a value that overflows, or underflows inexactly. */
    static final long OUT_OF_RANGE = -1;

    private static final double INV_2PI_AS_PRINTED = 0.15915494;
    private static final int INV_2PI_BF16 = 0x3e22;

    private Floats() {}

    /** Where the floating-point number that starts at an offset ends; -1 if none does. */
    static int end(Cursor in, int start) {
        boolean hex = in.charAt(start) == '0' && (in.charAt(start + 1) | 32) == 'x';
        int first = hex ? start + 2 : start;
        int next = skipDigits(in, first, hex);
        boolean point = in.charAt(next) == '.';
        next = point ? skipDigits(in, next + 1, hex) : next;
        if (next - first == (point ? 1 : 0)) {
            return -1;
        }
        int sign = in.charAt(next + 1);
        int exponent = sign == '+' || sign == '-' ? next + 2 : next + 1;
        if ((in.charAt(next) | 32) == (hex ? 'p' : 'e') && Cursor.isDigit(in.charAt(exponent))) {
            return skipDigits(in, exponent, false);
        }
        return point && !hex ? next : -1;
    }

    private static int skipDigits(Cursor in, int start, boolean hex) {
        int next = start;
        while (hex ? Character.digit(in.charAt(next), 16) >= 0 : Cursor.isDigit(in.charAt(next))) {
            next++;
        }
        return next;
    }

    /** The bits of a value in an operand of at most 32 bits. Integer operands take f32. */
    static long narrow(double value, ValueType type) {
        return switch (type) {
            case F16, PACKED_F16 -> round(value, 5, 10);
            // The constant is truncated where rounding would give the next value up.
            case BF16, PACKED_BF16 -> (float) value == (float) INV_2PI_AS_PRINTED ? INV_2PI_BF16 : round(value, 8, 7);
            default -> round(value, 8, 23);
        };
    }

    private static long round(double value, int exponentBits, int fractionBits) {
        long sign = Double.doubleToRawLongBits(value) >>> 63 << (exponentBits + fractionBits);
        int bias = (1 << (exponentBits - 1)) - 1;
        int exponent = Math.max(Math.getExponent(value), 1 - bias);
        double scaled = Math.scalb(Math.abs(value), fractionBits - exponent);
        long significand = (long) Math.rint(scaled);
        long bits = ((long) (exponent + bias - 1) << fractionBits) + significand;
        boolean underflows = bits < 1L << fractionBits && (double) significand != scaled;
        return exponent > bias || bits >> fractionBits > 2L * bias || underflows ? OUT_OF_RANGE : sign | bits;
    }
}
