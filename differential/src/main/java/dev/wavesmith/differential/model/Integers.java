package dev.wavesmith.differential.model;

import java.math.BigInteger;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Operations on integers and vectors of them. */
public final class Integers {
    public static final List<String> RELATIONS =
            List.of("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge");

    private Integers() {}

    static BigInteger toBig(Type type, long[] value, boolean isSigned) {
        BigInteger number = BigInteger.ZERO;
        for (int i = value.length - 1; i >= 0; i--) {
            BigInteger word = BigInteger.valueOf(value[i] & Long.MAX_VALUE);
            number = number.shiftLeft(64).or(value[i] < 0 ? word.setBit(63) : word);
        }
        boolean isNegative = isSigned && number.testBit(type.bits() - 1);
        return isNegative ? number.subtract(BigInteger.ONE.shiftLeft(type.bits())) : number;
    }

    static long[] fromBig(Type type, BigInteger number) {
        BigInteger fitted = number.mod(BigInteger.ONE.shiftLeft(type.bits()));
        long[] value = new long[type.words()];
        for (int i = 0; i < value.length; i++) {
            value[i] = fitted.shiftRight(64 * i).longValue();
        }
        return value;
    }

    static long[] elementwise(Type type, IntToLongFunction element) {
        long[] result = new long[type.elements()];
        for (int i = 0; i < result.length; i++) {
            result[i] = type.unsigned(element.applyAsLong(i));
        }
        return result;
    }

    /** One of the IR's binary instructions, by its name. */
    public static Expression binary(String operator, Expression left, Expression right) {
        Type type = left.type();
        Expression result = Expression.of(
                type,
                operator + " ?$0, ^1",
                (self, lane, in) -> type.bits() > 64
                        ? wide(operator, type, in[0], in[1])
                        : elementwise(type, i -> narrow(operator, self, in[0][i], in[1][i])),
                left,
                right);
        return switch (type.bits() > 64 ? "" : operator) {
            case "add", "sub", "mul", "shl" -> result.mayPromise(Promise.NUW, Promise.NSW);
            case "lshr", "ashr", "udiv", "sdiv" -> result.mayPromise(Promise.EXACT);
            case "or" -> result.mayPromise(Promise.DISJOINT);
            default -> result;
        };
    }

    public static Expression binary(String operator, Expression left, long right) {
        return binary(operator, left, Constants.of(left.type(), right));
    }

    private static long narrow(String operator, Expression self, long a, long b) {
        Type type = self.type();
        long x = type.signed(a);
        long y = type.signed(b);
        switch (operator) {
            case "add" -> {
                long sum = type.signed(a + b);
                self.observe(Promise.NUW, Long.compareUnsigned(type.unsigned(sum), a) >= 0);
                self.observe(Promise.NSW, ((x ^ sum) & (y ^ sum)) >= 0);
                return sum;
            }
            case "sub" -> {
                self.observe(Promise.NUW, Long.compareUnsigned(a, b) >= 0);
                self.observe(Promise.NSW, ((x ^ y) & (x ^ type.signed(a - b))) >= 0);
                return a - b;
            }
            case "mul" -> {
                self.observe(Promise.NUW, a == 0 || Long.divideUnsigned(type.unsigned(a * b), a) == b);
                self.observe(Promise.NSW, Math.multiplyHigh(x, y) == x * y >> 63 && type.signed(x * y) == x * y);
                return a * b;
            }
            case "and" -> {
                return a & b;
            }
            case "or" -> {
                self.observe(Promise.DISJOINT, (a & b) == 0);
                return a | b;
            }
            case "xor" -> {
                return a ^ b;
            }
            case "shl", "lshr", "ashr" -> {
                return shift(operator, self, a, b);
            }
            default -> {
                boolean isSigned = operator.charAt(0) == 's';
                boolean overflows = isSigned && y == -1 && x == type.signed(1L << type.bits() - 1);
                Undefined.unless(b != 0 && !overflows, "a division overflows");
                long remainder = isSigned ? x % y : Long.remainderUnsigned(a, b);
                self.observe(Promise.EXACT, remainder == 0);
                return operator.endsWith("rem") ? remainder : isSigned ? x / y : Long.divideUnsigned(a, b);
            }
        }
    }

    private static long shift(String operator, Expression self, long a, long amount) {
        Type type = self.type();
        Undefined.unless(amount >= 0 && amount < type.bits(), "a shift is too long");
        if (operator.equals("shl")) {
            self.observe(Promise.NUW, type.unsigned(a << amount) >>> amount == a);
            self.observe(Promise.NSW, type.signed(a << amount) >> amount == type.signed(a));
            return a << amount;
        }
        self.observe(Promise.EXACT, a >>> amount << amount == a);
        return operator.equals("lshr") ? a >>> amount : type.signed(a) >> amount;
    }

    private static long[] wide(String operator, Type type, long[] left, long[] right) {
        BigInteger a = toBig(type, left, operator.equals("ashr"));
        BigInteger b = toBig(type, right, false);
        Undefined.unless(
                !operator.contains("sh") || b.compareTo(BigInteger.valueOf(type.bits())) < 0, "a shift is too long");
        return fromBig(
                type,
                switch (operator) {
                    case "add" -> a.add(b);
                    case "sub" -> a.subtract(b);
                    case "mul" -> a.multiply(b);
                    case "and" -> a.and(b);
                    case "or" -> a.or(b);
                    case "xor" -> a.xor(b);
                    case "shl" -> a.shiftLeft(b.intValue());
                    case "lshr", "ashr" -> a.shiftRight(b.intValue());
                    default -> throw new IllegalArgumentException(operator + " of " + type);
                });
    }

    /** An intrinsic whose operands and result have one type of up to 64 bits, by its name after {@code llvm.}. */
    public static Expression intrinsic(String name, Expression... operands) {
        Type type = operands[0].type();
        String flag = List.of("ctlz", "cttz", "abs").contains(name) ? ", i1 false" : "";
        int last = operands.length - 1;
        return Expression.of(
                type,
                callText(name, type, operands.length) + flag + ")",
                (self, lane, in) ->
                        elementwise(type, i -> intrinsic(name, type, in[0][i], in[Math.min(1, last)][i], in[last][i])),
                operands);
    }

    /** All but the closing parenthesis. */
    static String callText(String name, Type type, int operands) {
        return "call " + type + " @llvm." + name + "." + type.suffix() + "("
                + "$0, $1, $2".substring(0, 4 * operands - 2);
    }

    static long intrinsic(String name, Type type, long a, long b, long c) {
        int bits = type.bits();
        long x = type.signed(a);
        long y = type.signed(b);
        boolean isBelow = Long.compareUnsigned(a, b) < 0;
        long saturated = (1L << bits - 1) - (x < 0 ? 0 : 1);
        long turn = Long.remainderUnsigned(c, bits);
        return switch (name) {
            case "smin" -> Math.min(x, y);
            case "smax" -> Math.max(x, y);
            case "umin" -> isBelow ? a : b;
            case "umax" -> isBelow ? b : a;
            case "uadd.sat" -> Long.compareUnsigned(type.unsigned(a + b), a) < 0 ? -1 : a + b;
            case "usub.sat" -> isBelow ? 0 : a - b;
            case "sadd.sat" -> ((x ^ type.signed(a + b)) & (y ^ type.signed(a + b))) < 0 ? saturated : a + b;
            case "ssub.sat" -> ((x ^ y) & (x ^ type.signed(a - b))) < 0 ? saturated : a - b;
            case "abs" -> Math.abs(x);
            case "ctlz" -> Long.numberOfLeadingZeros(a) - (64L - bits);
            case "cttz" -> Math.min(bits, Long.numberOfTrailingZeros(a));
            case "ctpop" -> Long.bitCount(a);
            case "bitreverse" -> Long.reverse(a) >>> -bits;
            case "bswap" -> Long.reverseBytes(a) >>> -bits;
            case "fshl" -> turn == 0 ? a : a << turn | b >>> bits - turn;
            case "fshr" -> turn == 0 ? b : a << bits - turn | b >>> turn;
            default -> throw new IllegalArgumentException(name);
        };
    }

    public static Expression compare(String relation, Expression left, Expression right) {
        Type type = left.type();
        Type flags = type.asIntegers(1);
        boolean isSigned = relation.charAt(0) == 's';
        Expression.LaneMeaning meaning = (self, lane, in) -> elementwise(flags, i -> {
            long x = type.signed(in[0][i]);
            long y = type.signed(in[1][i]);
            self.observe(Promise.SAMESIGN, type.bits() <= 64 && (x ^ y) >= 0);
            int order = type.bits() > 64
                    ? toBig(type, in[0], isSigned).compareTo(toBig(type, in[1], isSigned))
                    : isSigned ? Long.compare(x, y) : Long.compareUnsigned(x, y);
            return holds(relation, order) ? 1 : 0;
        });
        return Expression.of(flags, "icmp ?" + relation + " $0, ^1", meaning, left, right)
                .mayPromise(Promise.SAMESIGN);
    }

    /** Whether a relation that ends in eq, ne, lt, le, gt or ge holds, given how the operands compare. */
    static boolean holds(String relation, int order) {
        char first = relation.charAt(relation.length() - 2);
        boolean orEqual = relation.endsWith("e");
        return switch (first) {
            case 'e' -> order == 0;
            case 'n' -> order != 0;
            default -> order == 0 ? orEqual : (order < 0) == (first == 'l');
        };
    }

    /** Truncates or extends to a type with as many elements. */
    public static Expression resize(Expression value, Type to, boolean isSigned) {
        Type from = value.type();
        if (from.equals(to)) {
            return value;
        }
        boolean narrows = to.bits() < from.bits();
        String cast = (narrows ? "trunc" : isSigned ? "sext" : "zext") + " ?$0 to " + to;
        if (Math.max(from.bits(), to.bits()) > 64) {
            return Expression.of(to, cast, (self, lane, in) -> fromBig(to, toBig(from, in[0], isSigned)), value);
        }
        Expression.LaneMeaning meaning = (self, lane, in) -> elementwise(to, i -> {
            long signed = from.signed(in[0][i]);
            self.observe(Promise.NNEG, signed >= 0);
            self.observe(Promise.NUW, to.unsigned(in[0][i]) == in[0][i]);
            self.observe(Promise.NSW, to.signed(signed) == signed);
            return isSigned ? signed : in[0][i];
        });
        Expression result = Expression.of(to, cast, meaning, value);
        return narrows
                ? result.mayPromise(Promise.NUW, Promise.NSW)
                : isSigned ? result : result.mayPromise(Promise.NNEG);
    }

    /** The value if it is below the limit, and otherwise another that is. */
    public static Expression below(Expression value, int limit) {
        Type type = value.type();
        boolean masks = Integer.bitCount(limit) == 1 || type.bits() > 64;
        long operand = masks ? Integer.highestOneBit(limit) - 1 : limit;
        long[] mask = Constants.splat(type, operand);
        return Expression.guard(
                (masks ? "and" : "urem") + " $0, " + Constants.of(type, mask).text,
                (self, lane, in) -> type.bits() > 64
                        ? wide("and", type, in[0], mask)
                        : elementwise(type, i -> masks ? in[0][i] & operand : Long.remainderUnsigned(in[0][i], limit)),
                value);
    }

    /** The value, with 3 in place of 0 and -1. */
    public static Expression divisor(Expression value) {
        Type type = value.type();
        String text = "%~next = add $0, " + Constants.of(type, 1).text
                + "\n%~bad = icmp ult " + type + " %~next, " + Constants.of(type, 2).text
                + "\nselect " + type.asIntegers(1) + " %~bad, " + type + " " + Constants.of(type, 3).text + ", $0";
        return Expression.guard(
                text,
                (self, lane, in) -> elementwise(type, i -> in[0][i] == 0 || type.signed(in[0][i]) == -1 ? 3 : in[0][i]),
                value);
    }
}
