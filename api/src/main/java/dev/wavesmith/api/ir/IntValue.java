package dev.wavesmith.api.ir;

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
}
