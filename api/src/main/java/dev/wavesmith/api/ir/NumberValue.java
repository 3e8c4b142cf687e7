package dev.wavesmith.api.ir;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/**
 * An integer or a float, or a vector of them. Both operands of an operation have the same type. Integers wrap around,
 * and floats follow IEEE 754 unless {@link FunctionBuilder#setFastMath} says otherwise.
 *
 * <p>A Java constant takes the type of the other operand, in every lane. A float type rounds it. An integer type must
 * hold it, though where the sign makes no difference it may be written either way, as {@code 0x9e3779b9} for a {@code u32}.
 *
 * @param <V> its own class
 */
public abstract sealed class NumberValue<V extends NumberValue<V>> extends Value<V> permits IntValue, FloatValue {
    NumberValue(Body body, Type<V> type, Supplier<IrValue> value) {
        super(body, type, value);
    }

    /** Returns the sum. */
    public final V add(V other) {
        return binary(type().choose(IrOpcode.ADD, IrOpcode.ADD, IrOpcode.FADD), other);
    }

    /** Returns the difference. */
    public final V sub(V other) {
        return binary(type().choose(IrOpcode.SUB, IrOpcode.SUB, IrOpcode.FSUB), other);
    }

    /** Returns the product. */
    public final V mul(V other) {
        return binary(type().choose(IrOpcode.MUL, IrOpcode.MUL, IrOpcode.FMUL), other);
    }

    /** Returns the quotient. Integers round towards zero, and must not be divided by zero. */
    public final V div(V other) {
        return binary(type().choose(IrOpcode.SDIV, IrOpcode.UDIV, IrOpcode.FDIV), other);
    }

    /** Returns the remainder, which has the sign of this value. */
    public final V rem(V other) {
        return binary(type().choose(IrOpcode.SREM, IrOpcode.UREM, IrOpcode.FREM), other);
    }

    /** Returns the lesser. Of a number and a quiet NaN, it is the number. */
    public final V min(V other) {
        return intrinsic(type().choose("llvm.smin", "llvm.umin", "llvm.minnum"), alike(other));
    }

    /** Returns the greater. Of a number and a quiet NaN, it is the number. */
    public final V max(V other) {
        return intrinsic(type().choose("llvm.smax", "llvm.umax", "llvm.maxnum"), alike(other));
    }

    /** Returns whether the two are equal. */
    public final BoolValue eq(V other) {
        return compare(type().choose(ComparePredicate.EQ, ComparePredicate.EQ, ComparePredicate.F_OEQ), other);
    }

    /** Returns whether the two differ, or one is a NaN. */
    public final BoolValue ne(V other) {
        return compare(type().choose(ComparePredicate.NE, ComparePredicate.NE, ComparePredicate.F_UNE), other);
    }

    /** Returns whether this is less. */
    public final BoolValue lt(V other) {
        return compare(type().choose(ComparePredicate.SLT, ComparePredicate.ULT, ComparePredicate.F_OLT), other);
    }

    /** Returns whether this is less or equal. */
    public final BoolValue le(V other) {
        return compare(type().choose(ComparePredicate.SLE, ComparePredicate.ULE, ComparePredicate.F_OLE), other);
    }

    /** Returns whether this is greater. */
    public final BoolValue gt(V other) {
        return compare(type().choose(ComparePredicate.SGT, ComparePredicate.UGT, ComparePredicate.F_OGT), other);
    }

    /** Returns whether this is greater or equal. */
    public final BoolValue ge(V other) {
        return compare(type().choose(ComparePredicate.SGE, ComparePredicate.UGE, ComparePredicate.F_OGE), other);
    }

    /** Returns the negation. */
    public final V neg() {
        return type().kind() == Type.Kind.FLOAT
                ? body.emit(IrOpcode.FNEG, type(), ir())
                : body.emit(IrOpcode.SUB, type(), Constant.zero(ir().type()), ir());
    }

    /** Returns the magnitude. The least signed integer stays as it is. */
    public final V abs() {
        return switch (type().kind()) {
            case FLOAT -> intrinsic("llvm.fabs");
            case SIGNED -> intrinsic("llvm.abs", IntConstant.of(false));
            default -> body.wrap(type(), ir());
        };
    }

    /**
     * Converts to a type with as many lanes, as a cast in C does. A float that becomes an integer is rounded towards zero,
     * and the result is undefined if it does not fit.
     */
    public final <W extends NumberValue<W>> W to(Type<W> other) {
        require(type().lanes() == other.lanes(), "as many lanes as " + other + " has");
        boolean narrows = other.scalarBits() < type().scalarBits();
        IrOpcode opcode;
        if (other.kind() != Type.Kind.FLOAT) {
            opcode = type().choose(
                            narrows ? IrOpcode.TRUNC : IrOpcode.SEXT,
                            narrows ? IrOpcode.TRUNC : IrOpcode.ZEXT,
                            other.kind() == Type.Kind.SIGNED ? IrOpcode.FPTOSI : IrOpcode.FPTOUI);
        } else if (type().kind() == Type.Kind.FLOAT
                && type().scalarBits() == other.scalarBits()
                && !type().equals(other)) {
            return to(Type.F32.vector(other.lanes())).to(other);
        } else {
            opcode = type().choose(IrOpcode.SITOFP, IrOpcode.UITOFP, narrows ? IrOpcode.FPTRUNC : IrOpcode.FPEXT);
        }
        return body.wrap(other, body.cast(opcode, ir(), other.in(body.types)));
    }

    /** Returns the sum with a constant. */
    public final V add(long constant) {
        return add(pattern(constant));
    }

    /** Returns this less a constant. */
    public final V sub(long constant) {
        return sub(pattern(constant));
    }

    /** Returns the product with a constant. */
    public final V mul(long constant) {
        return mul(pattern(constant));
    }

    /** Returns the quotient by a constant. */
    public final V div(long constant) {
        return div(divisor(constant));
    }

    /** Returns the remainder by a constant. */
    public final V rem(long constant) {
        return rem(divisor(constant));
    }

    /** Returns the lesser of this and a constant. */
    public final V min(long constant) {
        return min(number(constant));
    }

    /** Returns the greater of this and a constant. */
    public final V max(long constant) {
        return max(number(constant));
    }

    /** Returns whether this equals a constant. */
    public final BoolValue eq(long constant) {
        return eq(pattern(constant));
    }

    /** Returns whether this differs from a constant. */
    public final BoolValue ne(long constant) {
        return ne(pattern(constant));
    }

    /** Returns whether this is less than a constant. */
    public final BoolValue lt(long constant) {
        return lt(number(constant));
    }

    /** Returns whether this is at most a constant. */
    public final BoolValue le(long constant) {
        return le(number(constant));
    }

    /** Returns whether this is greater than a constant. */
    public final BoolValue gt(long constant) {
        return gt(number(constant));
    }

    /** Returns whether this is at least a constant. */
    public final BoolValue ge(long constant) {
        return ge(number(constant));
    }

    private V divisor(long constant) {
        if (constant == 0 && type().kind() != Type.Kind.FLOAT) {
            throw new IllegalArgumentException("an integer cannot be divided by zero");
        }
        return number(constant);
    }

    private V number(long constant) {
        return body.constant(type(), constant, true);
    }

    final V pattern(long constant) {
        return body.constant(type(), constant, false);
    }
}
