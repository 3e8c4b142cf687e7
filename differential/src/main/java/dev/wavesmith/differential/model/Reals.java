package dev.wavesmith.differential.model;

import java.math.BigInteger;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Operations on floats and vectors of them. Each is exact or correctly rounded, and none shows a NaN's bits. */
public final class Reals {
    public static final List<String> RELATIONS =
            List.of("oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule", "ugt", "uge");

    private Reals() {}

    static double decode(Type type, long word) {
        if (type.bits() == 64) {
            return Double.longBitsToDouble(word);
        }
        if (!type.scalar().equals(Type.HALF)) {
            return Float.intBitsToFloat((int) (word << 32 - type.bits()));
        }
        int exponent = (int) (word >> 10 & 31);
        long fraction = word & 1023;
        double magnitude = exponent == 31
                ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                : Math.scalb((double) (exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
        return word >> 15 == 0 ? magnitude : -magnitude;
    }

    /** The bits of the nearest value. */
    public static long encode(Type type, double value) {
        if (type.bits() > 16) {
            return type.bits() == 64
                    ? Double.doubleToLongBits(value)
                    : Integer.toUnsignedLong(Float.floatToIntBits((float) value));
        }
        int fractionBits = type.precision() - 1;
        int infinity = 0x7fff >> fractionBits << fractionBits;
        if (Double.isNaN(value)) {
            return infinity | 1L << fractionBits - 1;
        }
        int least = 2 - (1 << 14 - fractionBits);
        int exponent = Math.max(least, Math.getExponent(value));
        double units = Math.rint(Math.scalb(Math.abs(value), fractionBits - exponent));
        long magnitude = (long) Math.min(infinity, Math.scalb((double) (exponent - least), fractionBits) + units);
        return magnitude | Double.doubleToLongBits(value) >>> 63 << 15;
    }

    private static long[] elementwise(Type type, IntToDoubleFunction element) {
        return Integers.elementwise(type, i -> encode(type, element.applyAsDouble(i)));
    }

    /** An instruction or an intrinsic whose operands and result have one type. */
    public static Expression operation(String name, Expression... operands) {
        Type type = operands[0].type();
        int last = operands.length - 1;
        String text = switch (name) {
            case "fneg" -> "fneg $0";
            case "fadd", "fsub", "fmul", "fdiv" -> name + " $0, ^1";
            default -> Integers.callText(name, type, operands.length) + ")";
        };
        return Expression.of(
                type,
                text,
                (self, lane, in) -> elementwise(
                        type,
                        i -> compute(
                                name,
                                type,
                                decode(type, in[0][i]),
                                decode(type, in[Math.min(1, last)][i]),
                                decode(type, in[last][i]))),
                operands);
    }

    // A double has over twice the precision of the other types, so rounding its result again does no harm.
    private static double compute(String name, Type type, double x, double y, double z) {
        return switch (name) {
            case "fneg" -> -x;
            case "fadd" -> x + y;
            case "fsub" -> x - y;
            case "fmul" -> x * y;
            case "fdiv" -> x / y;
            case "sqrt" -> Math.sqrt(x);
            case "fabs" -> Math.abs(x);
            case "floor" -> Math.floor(x);
            case "ceil" -> Math.ceil(x);
            case "trunc" -> truncate(x);
            case "rint" -> Math.rint(x);
            case "round" -> Math.abs(x - truncate(x)) >= 0.5 ? truncate(x) + Math.signum(x) : truncate(x);
            case "minimum" -> Math.min(x, y);
            case "maximum" -> Math.max(x, y);
            case "minimumnum" -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.min(x, y);
            case "maximumnum" -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.max(x, y);
            case "copysign" -> {
                Undefined.unless(!Double.isNaN(y), "the sign of a NaN is used");
                yield Math.copySign(x, y);
            }
            case "fma" -> type.bits() == 64 ? Math.fma(x, y, z) : sumRoundedToOdd(x * y, z);
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static double truncate(double x) {
        return x < 0 ? Math.ceil(x) : Math.floor(x);
    }

    /** Rounding this to fewer bits gives what rounding the exact sum would. */
    private static double sumRoundedToOdd(double a, double b) {
        double sum = a + b;
        double error = Math.abs(a) > Math.abs(b) ? b - (sum - a) : a - (sum - b);
        boolean staysPut = error == 0 || !Double.isFinite(sum) || (Double.doubleToLongBits(sum) & 1) != 0;
        return staysPut ? sum : error > 0 ? Math.nextUp(sum) : Math.nextDown(sum);
    }

    public static Expression compare(String relation, Expression left, Expression right) {
        Type type = left.type();
        Type flags = type.asIntegers(1);
        Expression.LaneMeaning meaning = (self, lane, in) -> Integers.elementwise(flags, i -> {
            double x = decode(type, in[0][i]);
            double y = decode(type, in[1][i]);
            boolean holds = Double.isNaN(x) || Double.isNaN(y)
                    ? relation.charAt(0) == 'u'
                    : relation.equals("ord")
                            || (!relation.equals("uno") && Integers.holds(relation, x == y ? 0 : Double.compare(x, y)));
            return holds ? 1 : 0;
        });
        return Expression.of(flags, "fcmp " + relation + " $0, ^1", meaning, left, right);
    }

    /** Between two float types of different widths. */
    public static Expression resize(Expression value, Type to) {
        Type from = value.type();
        String text = (to.bits() < from.bits() ? "fptrunc" : "fpext") + " $0 to " + to;
        return Expression.of(to, text, (self, lane, in) -> elementwise(to, i -> decode(from, in[0][i])), value);
    }

    /** From up to 64 bits, or for a 16-bit float up to 32. */
    public static Expression fromInteger(Expression value, Type to, boolean isSigned) {
        Type from = value.type();
        Expression.LaneMeaning meaning = (self, lane, in) -> elementwise(to, i -> {
            BigInteger number = Integers.toBig(from, new long[] {in[0][i]}, isSigned);
            return to.bits() == 32 ? number.floatValue() : number.doubleValue();
        });
        return Expression.of(to, (isSigned ? "sitofp" : "uitofp") + " $0 to " + to, meaning, value);
    }

    /** To up to 64 bits. What does not fit becomes zero. */
    public static Expression toInteger(Expression value, Type to, boolean isSigned) {
        Type from = value.type();
        double limit = decode(from, encode(from, Math.scalb(1.0, to.bits() - (isSigned ? 1 : 0))));
        double floor = isSigned ? -limit : -1;
        Type flags = from.asIntegers(1);
        Expression fitting = Expression.guard(
                "%~low = fcmp ogt $0, " + constant(from, floor).text
                        + "\n%~high = fcmp olt $0, " + constant(from, limit).text
                        + "\n%~fits = and " + flags + " %~low, %~high"
                        + "\nselect " + flags + " %~fits, $0, " + from + " zeroinitializer",
                (self, lane, in) -> Integers.elementwise(
                        from, i -> decode(from, in[0][i]) > floor && decode(from, in[0][i]) < limit ? in[0][i] : 0),
                value);
        Expression.LaneMeaning meaning = (self, lane, in) -> Integers.elementwise(to, i -> {
            double x = decode(from, in[0][i]);
            Undefined.unless(x > floor && x < limit, "a conversion overflows");
            return x < 0x1p63 ? (long) x : (long) (x - 0x1p64);
        });
        return Expression.of(to, (isSigned ? "fptosi" : "fptoui") + " $0 to " + to, meaning, fitting);
    }

    private static Expression constant(Type type, double value) {
        return Constants.of(type, elementwise(type, i -> value));
    }

    /** The value with zero for each NaN. Integers pass as they are. */
    public static Expression withoutNaN(Expression value) {
        Type type = value.type();
        if (!type.isFloat()) {
            return value;
        }
        return Expression.guard(
                "%~number = fcmp ord $0, ^0\nselect " + type.asIntegers(1) + " %~number, $0, " + type
                        + " zeroinitializer",
                (self, lane, in) ->
                        Integers.elementwise(type, i -> Double.isNaN(decode(type, in[0][i])) ? 0 : in[0][i]),
                value);
    }
}
