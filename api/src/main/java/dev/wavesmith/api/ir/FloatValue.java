package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/** A float, or a vector of floats. {@link FunctionBuilder#call} reaches the other functions, such as {@code llvm.exp2.f32}. */
public final class FloatValue extends NumberValue<FloatValue> {
    FloatValue(Body body, Type<FloatValue> type, Supplier<IrValue> value) {
        super(body, type, value);
    }

    /** Returns {@code this * factor + addend}, rounded once. */
    public FloatValue fma(FloatValue factor, FloatValue addend) {
        return intrinsic("llvm.fma", alike(factor), alike(addend));
    }

    /** Returns the square root. */
    public FloatValue sqrt() {
        return intrinsic("llvm.sqrt");
    }
}
