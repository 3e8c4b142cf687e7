package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Key;
import java.math.BigInteger;

/** Integer division, which the hardware lacks. The quotient and the remainder share their nodes. */
final class Division {
    /** Just under 2^32 and 2^64, so that an estimate of a reciprocal errs on the low side. */
    private static final float BELOW_2_TO_32 = 0x1.fffffcp31f;

    private static final float BELOW_2_TO_64 = 0x1.fffff8p63f;

    private final Builder build;
    private final Integers integers;
    private final Floats floats;

    Division(Builder build, Integers integers, Floats floats) {
        this.build = build;
        this.integers = integers;
        this.floats = floats;
    }

    /** Divides clean values. */
    Node divide(Node a, Node b, boolean signed, boolean wantsRemainder) {
        int signBit = 32 * a.dwords - 1;
        if (a.dwords == 2 && signed && isSignExtendedFrom31Bits(a) && isSignExtendedFrom31Bits(b)) {
            return build.widen(divide(build.low(a), build.low(b), true, wantsRemainder), true);
        }
        if (!signed || a.dwords <= 2 && a.fitsUnsigned(signBit) && b.fitsUnsigned(signBit)) {
            return unsigned(a, b, wantsRemainder);
        }
        if (b.isConstant() && b.immediate > 1 && (a.dwords == 1 || Long.bitCount(b.immediate) == 1)) {
            Node quotient = signedByConstant(a, b.immediate);
            return wantsRemainder ? remainder(a, b, quotient) : quotient;
        }
        Node signOfA = integers.sign(a);
        Node signOfB = integers.sign(b);
        Node result = unsigned(magnitude(a, signOfA), magnitude(b, signOfB), wantsRemainder);
        return integers.applySign(result, wantsRemainder ? signOfA : integers.bitwise(Op.XOR, signOfA, signOfB));
    }

    /** A quotient of such values fits in a dword; the least dword over -1 would not. */
    private boolean isSignExtendedFrom31Bits(Node wide) {
        Node low = build.low(wide);
        return low.fitsSigned(31) && build.high(wide) == build.binary(Op.ASHR, low, 31);
    }

    private Node magnitude(Node value, Node sign) {
        return value.dwords == 1 ? build.binary(Op.SMAX, value, build.negate(value)) : integers.applySign(value, sign);
    }

    private Node remainder(Node a, Node b, Node quotient) {
        return integers.subtract(a, integers.multiply(quotient, b));
    }

    private Node unsigned(Node a, Node b, boolean wantsRemainder) {
        if (a.dwords > 2) {
            // An instruction this wide has become a loop in the IR.
            throw new UnsupportedException("a constant expression that divides integers wider than 64 bits");
        }
        if (a.dwords == 2 && a.fitsUnsigned(32) && b.fitsUnsigned(32)) {
            return build.widen(unsigned(build.low(a), build.low(b), wantsRemainder), false);
        }
        if (a.dwords == 2 && a.fitsUnsigned(32) && !b.isConstant()) {
            Node narrow = unsigned(build.low(a), build.low(b), wantsRemainder);
            Node exceeds = build.compare(Relation.NE, build.high(b), 0);
            return build.widen(build.select(exceeds, wantsRemainder ? build.low(a) : build.constant(0), narrow), false);
        }
        if (b.isConstant() && !b.is(0)) {
            long divisor = ~b.knownZeros;
            if (Long.bitCount(divisor) == 1) {
                return wantsRemainder
                        ? build.and(a, integers.constant(a.dwords, divisor - 1))
                        : build.binary(Op.LSHR, a, Long.numberOfTrailingZeros(divisor));
            }
            Node quotient = unsignedByConstant(a, new BigInteger(Long.toUnsignedString(divisor)));
            return wantsRemainder ? remainder(a, b, quotient) : quotient;
        }
        // With the reciprocal this close, the quotient is short by two at most.
        Node quotient = integers.multiplyHigh(a, reciprocal(b));
        Node remainder = remainder(a, b, quotient);
        for (int i = 0; i < 2; i++) {
            Node tooLarge = build.compare(Relation.UGE, remainder, b);
            Node reduced = build.subtract(remainder, b);
            quotient = build.add(quotient, integers.extend(tooLarge, 1, a.dwords, false));
            remainder = a.dwords == 1
                    ? build.binary(Op.UMIN, remainder, reduced)
                    : build.select(tooLarge, reduced, remainder);
        }
        return wantsRemainder ? remainder : quotient;
    }

    /** 2^32 or 2^64 over the divisor: a float estimate, then one step of Newton's method for each dword. */
    private Node reciprocal(Node divisor) {
        Node estimate;
        if (divisor.dwords == 1) {
            Node inverse = floats.vector(Key.V_RCP_IFLAG_F32, floats.vector(Key.V_CVT_F32_U32, divisor));
            estimate = toInteger(floats.multiply(32, inverse, floats.single(BELOW_2_TO_32)));
        } else {
            Node upper = floats.vector(Key.V_CVT_F32_U32, build.high(divisor));
            Node whole =
                    floats.fma(32, upper, floats.single(0x1p32f), floats.vector(Key.V_CVT_F32_U32, build.low(divisor)));
            Node scaled = floats.multiply(32, floats.vector(Key.V_RCP_F32, whole), floats.single(BELOW_2_TO_64));
            Node high = floats.vector(Key.V_TRUNC_F32, floats.multiply(32, scaled, floats.single(0x1p-32f)));
            Node low = floats.fma(32, high, floats.single(-0x1p32f), scaled);
            estimate = build.pack(floats.vector(Key.V_CVT_U32_F32, low), floats.vector(Key.V_CVT_U32_F32, high));
        }
        for (int i = 0; i < divisor.dwords; i++) {
            Node error = build.multiply(build.negate(divisor), estimate);
            estimate = build.add(estimate, integers.multiplyHigh(estimate, error));
        }
        return estimate;
    }

    /** Only the estimate needs the vector unit; the rest of a uniform division of dwords, and what follows from it, is scalar. */
    private Node toInteger(Node single) {
        Node integer = floats.vector(Key.V_CVT_U32_F32, single);
        return build.graph().scalarUnit.hasHighMultiply() ? build.unary(Op.SHARED, integer) : integer;
    }

    /** Granlund and Montgomery's multiplication by a rounded-up reciprocal, with the shortest one that is exact. */
    private Node unsignedByConstant(Node a, BigInteger divisor) {
        int width = 32 * a.dwords;
        int usedBits = 64 - Long.numberOfLeadingZeros(~a.knownZeros);
        for (int shift = 0; ; shift++) {
            BigInteger power = BigInteger.ONE.shiftLeft(width + shift);
            BigInteger magic = power.divide(divisor).add(BigInteger.ONE);
            BigInteger excess = magic.multiply(divisor).subtract(power);
            if (excess.shiftLeft(usedBits).compareTo(power) > 0) {
                continue;
            }
            Node high = integers.multiplyHigh(a, integers.constant(a.dwords, magic));
            if (magic.bitLength() <= width) {
                return build.binary(Op.LSHR, high, shift);
            }
            // The multiplier has one more bit than a word: add the dividend, halving first so that nothing overflows.
            Node halfSum = build.add(build.binary(Op.LSHR, build.subtract(a, high), 1), high);
            return build.binary(Op.LSHR, halfSum, shift - 1);
        }
    }

    /** For a divisor above 1: any in one dword, or a power of two in two. */
    private Node signedByConstant(Node a, long divisor) {
        int log = 64 - Long.numberOfLeadingZeros(divisor - 1);
        if (Long.bitCount(divisor) == 1) {
            Node bias = build.binary(Op.LSHR, integers.sign(a), 32L * a.dwords - log);
            return build.binary(Op.ASHR, build.add(a, bias), log);
        }
        int shift = 0;
        while (divisor - (1L << 32 + shift) % divisor > 2L << shift) {
            shift++;
        }
        long magic = (1L << 32 + shift) / divisor + 1;
        Node high = build.binary(Op.MUL_HIGH_SIGNED, a, magic);
        Node floor = build.binary(Op.ASHR, magic > Integer.MAX_VALUE ? build.add(high, a) : high, shift);
        return build.add(floor, build.binary(Op.LSHR, a, 31));
    }

    /** The remainder of a clean value of any width, a dword at a time from the top. */
    Node smallRemainder(Node value, int divisor) {
        Node remainder = build.constant(0);
        for (int i = value.dwords - 1; i >= 0; i--) {
            Node pair = build.pack(build.part(value, i), remainder);
            remainder = build.low(unsigned(pair, integers.constant(2, divisor), true));
        }
        return remainder;
    }
}
