package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/**
 * A float, or a vector of floats. Exponentials, logarithms, powers, sines and cosines rest on the hardware's approximations,
 * and refuse an {@code f64}: {@linkplain FunctionBuilder#call call} a library such as ROCm's {@code ocml.bc} for those.
 */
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

    /** Returns the sum with a constant. */
    public FloatValue add(double constant) {
        return add(body.floating(type(), constant));
    }

    /** Returns this less a constant. */
    public FloatValue sub(double constant) {
        return sub(body.floating(type(), constant));
    }

    /** Returns the product with a constant. */
    public FloatValue mul(double constant) {
        return mul(body.floating(type(), constant));
    }

    /** Returns the quotient by a constant. */
    public FloatValue div(double constant) {
        return div(body.floating(type(), constant));
    }

    /** Returns the remainder by a constant. */
    public FloatValue rem(double constant) {
        return rem(body.floating(type(), constant));
    }

    /** Returns the lesser of this and a constant. */
    public FloatValue min(double constant) {
        return min(body.floating(type(), constant));
    }

    /** Returns the greater of this and a constant. */
    public FloatValue max(double constant) {
        return max(body.floating(type(), constant));
    }

    /** Returns whether this equals a constant. */
    public BoolValue eq(double constant) {
        return eq(body.floating(type(), constant));
    }

    /** Returns whether this differs from a constant. */
    public BoolValue ne(double constant) {
        return ne(body.floating(type(), constant));
    }

    /** Returns whether this is less than a constant. */
    public BoolValue lt(double constant) {
        return lt(body.floating(type(), constant));
    }

    /** Returns whether this is at most a constant. */
    public BoolValue le(double constant) {
        return le(body.floating(type(), constant));
    }

    /** Returns whether this is greater than a constant. */
    public BoolValue gt(double constant) {
        return gt(body.floating(type(), constant));
    }

    /** Returns whether this is at least a constant. */
    public BoolValue ge(double constant) {
        return ge(body.floating(type(), constant));
    }

    /** Rounds down to a whole number. */
    public FloatValue floor() {
        return intrinsic("llvm.floor");
    }

    /** Rounds up to a whole number. */
    public FloatValue ceil() {
        return intrinsic("llvm.ceil");
    }

    /** Rounds towards zero to a whole number. */
    public FloatValue trunc() {
        return intrinsic("llvm.trunc");
    }

    /** Rounds to the nearest whole number, and a tie to the even one. */
    public FloatValue rint() {
        return intrinsic("llvm.roundeven");
    }

    /** Returns e to this power. */
    public FloatValue exp() {
        return approximated("exp");
    }

    /** Returns 2 to this power. */
    public FloatValue exp2() {
        return approximated("exp2");
    }

    /** Returns the natural logarithm. */
    public FloatValue log() {
        return approximated("log");
    }

    /** Returns the logarithm to base 2. */
    public FloatValue log2() {
        return approximated("log2");
    }

    /** Returns the logarithm to base 10. */
    public FloatValue log10() {
        return approximated("log10");
    }

    /** Returns the sine of an angle in radians. The error grows with the angle. */
    public FloatValue sin() {
        return approximated("sin");
    }

    /** Returns the cosine of an angle in radians. The error grows with the angle. */
    public FloatValue cos() {
        return approximated("cos");
    }

    /** Returns this, which must be positive, to a power. */
    public FloatValue pow(FloatValue exponent) {
        return approximated("pow", alike(exponent));
    }

    /** Returns one over the square root. */
    public FloatValue rsqrt() {
        return body.floating(type(), 1).div(sqrt());
    }

    /** Returns this magnitude with the sign of another value. */
    public FloatValue copySign(FloatValue sign) {
        return intrinsic("llvm.copysign", alike(sign));
    }

    /** Returns whether it is a NaN. */
    public BoolValue isNaN() {
        return ne(this);
    }

    private FloatValue approximated(String function, IrValue... rest) {
        if (type().scalarBits() == Double.SIZE) {
            throw new IllegalArgumentException("the GPU has no " + function + " of " + type()
                    + "; convert to f32, or call __ocml_" + function + "_f64 of a library");
        }
        return intrinsic("llvm." + function, rest);
    }
}
