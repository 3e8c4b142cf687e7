package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/** True or false, or a vector of them. Both operands of an operation have always been computed. */
public final class BoolValue extends Value<BoolValue> {
    BoolValue(Body body, Type<BoolValue> type, Supplier<IrValue> value) {
        super(body, type, value);
    }

    /** Returns the logical and. */
    public BoolValue and(BoolValue other) {
        return binary(IrOpcode.AND, other);
    }

    /** Returns the logical or. */
    public BoolValue or(BoolValue other) {
        return binary(IrOpcode.OR, other);
    }

    /** Returns the logical exclusive or. */
    public BoolValue xor(BoolValue other) {
        return binary(IrOpcode.XOR, other);
    }

    /** Returns the opposite. */
    public BoolValue not() {
        return inverted();
    }

    /** Chooses between two values of one type. A vector of booleans chooses lane by lane. */
    public <W extends Value<W>> W select(W ifTrue, W ifFalse) {
        Type<W> result = ifTrue.type();
        require(type().lanes() == 1 || type().lanes() == result.lanes(), "a condition for " + result);
        return body.emit(IrOpcode.SELECT, result, ir(), body.operand(ifTrue, result), body.operand(ifFalse, result));
    }
}
