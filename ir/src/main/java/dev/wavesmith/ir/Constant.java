package dev.wavesmith.ir;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A value known at link time. Constants other than globals are not interned: compare them with {@code equals}. */
public abstract sealed class Constant extends IrValue
        permits IntConstant,
                FloatConstant,
                ZeroConstant,
                UndefConstant,
                AggregateConstant,
                BytesConstant,
                ConstantExpression,
                BlockAddress,
                GlobalValue {
    Constant(IrType type) {
        super(type);
    }

    /** The value of any type with all bits zero. */
    public static Constant zero(IrType type) {
        if (type.isInteger()) {
            return IntConstant.of(type, 0);
        }
        return type.isFloatingPoint() ? FloatConstant.ofBits(type, 0) : new ZeroConstant(type);
    }

    public static Constant undef(IrType type) {
        return new UndefConstant(type, false);
    }

    public static Constant poison(IrType type) {
        return new UndefConstant(type, true);
    }

    /** An integer, or a vector with that integer in every element. */
    public static Constant integer(IrType type, long value) {
        return splat(type, IntConstant.of(type.scalar(), value));
    }

    /** A vector with {@code scalar} in every element; {@code scalar} itself if the type is not a vector. */
    public static Constant splat(IrType type, Constant scalar) {
        if (!type.isVector()) {
            return scalar;
        }
        IrValue[] elements = new IrValue[type.count()];
        Arrays.fill(elements, scalar);
        return new AggregateConstant(type, elements);
    }

    /** An element of a vector, array or struct, however it is stored; null if this is an expression. */
    public @Nullable Constant element(int index) {
        return null;
    }

    /** Whether all bits are zero. */
    public boolean isZero() {
        return false;
    }

    /** This constant if it is a scalar, the common element of a vector if there is one, or null. */
    public @Nullable Constant splatValue() {
        if (!type.isVector()) {
            return this;
        }
        Constant first = element(0);
        for (int i = 1; first != null && i < type.count(); i++) {
            if (!first.equals(element(i))) {
                return null;
            }
        }
        return first;
    }
}
