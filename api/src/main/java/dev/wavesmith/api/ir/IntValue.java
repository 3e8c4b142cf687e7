package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/** An integer, or a vector of integers. */
public final class IntValue extends NumberValue<IntValue> {
    IntValue(Body body, Type<IntValue> type, Supplier<IrValue> value) {
        super(body, type, value);
    }

    /** Returns the bitwise and. */
    public IntValue and(IntValue other) {
        return binary(IrOpcode.AND, other);
    }

    /** Returns the bitwise or. */
    public IntValue or(IntValue other) {
        return binary(IrOpcode.OR, other);
    }

    /** Returns the bitwise exclusive or. */
    public IntValue xor(IntValue other) {
        return binary(IrOpcode.XOR, other);
    }

    /** Returns the complement. */
    public IntValue not() {
        return inverted();
    }

    /** Shifts left, by less than the width. */
    public IntValue shl(IntValue bits) {
        return binary(IrOpcode.SHL, bits);
    }

    /** Shifts right, by less than the width. A signed value keeps its sign. */
    public IntValue shr(IntValue bits) {
        return binary(type().kind() == Type.Kind.SIGNED ? IrOpcode.ASHR : IrOpcode.LSHR, bits);
    }

    /** Returns the bitwise and with a constant. */
    public IntValue and(long constant) {
        return and(pattern(constant));
    }

    /** Returns the bitwise or with a constant. */
    public IntValue or(long constant) {
        return or(pattern(constant));
    }

    /** Returns the bitwise exclusive or with a constant. */
    public IntValue xor(long constant) {
        return xor(pattern(constant));
    }

    /** Shifts left by a constant. */
    public IntValue shl(int bits) {
        return shl(distance(bits));
    }

    /** Shifts right by a constant. A signed value keeps its sign. */
    public IntValue shr(int bits) {
        return shr(distance(bits));
    }

    private IntValue distance(int bits) {
        if (bits < 0 || bits >= type().scalarBits()) {
            throw new IllegalArgumentException(type() + " cannot be shifted by " + bits);
        }
        return pattern(bits);
    }

    /** Returns the number of bits that are set. */
    public IntValue bitCount() {
        return intrinsic("llvm.ctpop");
    }

    /** Returns the number of zeros above the highest bit that is set: the width, for zero. */
    public IntValue leadingZeros() {
        return intrinsic("llvm.ctlz", IntConstant.of(false));
    }

    /** Returns the number of zeros below the lowest bit that is set: the width, for zero. */
    public IntValue trailingZeros() {
        return intrinsic("llvm.cttz", IntConstant.of(false));
    }

    /** Returns the bits in the opposite order. */
    public IntValue reverseBits() {
        return intrinsic("llvm.bitreverse");
    }
}
