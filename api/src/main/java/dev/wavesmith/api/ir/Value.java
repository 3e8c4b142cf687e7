package dev.wavesmith.api.ir;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/**
 * What a work-item computes at one place in a function. It may be used wherever that place is sure to have been passed.
 * Operations on vectors work lane by lane.
 *
 * @param <V> its own class
 */
public abstract sealed class Value<V extends Value<V>> permits NumberValue, BoolValue, Pointer, StructValue {
    final Body body;
    private final Type<V> type;
    /** A parameter has no IR until the function's signature is complete. */
    private final Supplier<IrValue> value;

    Value(Body body, Type<V> type, Supplier<IrValue> value) {
        this.body = body;
        this.type = type;
        this.value = value;
    }

    /** Returns its type. */
    public final Type<V> type() {
        return type;
    }

    /** Returns its bits as another type of the same size. A pointer and an integer may be exchanged in this way. */
    public final <W extends Value<W>> W bitsAs(Type<W> other) {
        boolean fromPointer = type.kind() == Type.Kind.POINTER;
        boolean toPointer = other.kind() == Type.Kind.POINTER;
        if (type.bits() != other.bits() || (fromPointer && toPointer)) {
            throw new IllegalArgumentException("the bits of " + type + " cannot be taken as " + other);
        }
        return body.fromBits(other, fromPointer || toPointer ? bits() : ir());
    }

    /** As one integer. */
    final IrValue bits() {
        IrOpcode opcode = type.kind() == Type.Kind.POINTER ? IrOpcode.PTRTOINT : IrOpcode.BITCAST;
        return body.cast(opcode, ir(), body.types.integer(type.bits()));
    }

    /** Returns a vector with this scalar in every lane. */
    public final V splat(int lanes) {
        require(type.lanes() == 1, "a scalar");
        Type<V> vector = type.vector(lanes);
        if (lanes == 1) {
            return body.wrap(type, ir());
        }
        IrValue empty = Constant.poison(vector.in(body.types));
        V first = body.emit(IrOpcode.INSERTELEMENT, vector, empty, ir(), IntConstant.of(IrType.I32, 0));
        return first.shuffle(first, new int[lanes]);
    }

    /** Returns one lane of this vector. */
    public final V lane(int index) {
        return extract(laneIndex(index, type.lanes()));
    }

    /** Returns the lane of this vector that is chosen at run time. Past the last lane the result is undefined. */
    public final V lane(IntValue index) {
        return extract(body.scalar(index));
    }

    private V extract(IrValue index) {
        require(type.lanes() > 1, "a vector");
        return body.emit(IrOpcode.EXTRACTELEMENT, type.vector(1), ir(), index);
    }

    /** Returns this vector with one lane replaced. */
    public final V withLane(int index, V scalar) {
        IrValue lane = laneIndex(index, type.lanes());
        return body.emit(IrOpcode.INSERTELEMENT, type, ir(), body.operand(scalar, type.vector(1)), lane);
    }

    /** Returns a vector of two or more chosen lanes. Those of the other vector are numbered after those of this one. */
    public final V shuffle(V other, int... lanes) {
        if (lanes.length < 2) {
            throw new IllegalArgumentException("a shuffle picks two lanes or more");
        }
        for (int lane : lanes) {
            laneIndex(lane, 2 * type.lanes());
        }
        Type<V> result = type.vector(lanes.length);
        return body.wrap(
                result,
                body.append(IrOpcode.SHUFFLEVECTOR, result.in(body.types), ir(), alike(other))
                        .setIndices(lanes.clone()));
    }

    private IrValue laneIndex(int index, int count) {
        require(type.lanes() > 1, "a vector");
        if (index < 0 || index >= count) {
            throw new IllegalArgumentException("there is no lane " + index + " among " + count);
        }
        return IntConstant.of(IrType.I32, index);
    }

    final void require(boolean holds, String expected) {
        if (!holds) {
            throw new IllegalArgumentException("expected " + expected + ", not " + type);
        }
    }

    final IrValue ir() {
        return value.get();
    }

    final IrValue alike(V other) {
        return body.operand(other, type);
    }

    final V binary(IrOpcode opcode, V other) {
        return body.emit(opcode, type, ir(), alike(other));
    }

    final V inverted() {
        return body.emit(IrOpcode.XOR, type, ir(), Constant.integer(ir().type(), -1));
    }

    final BoolValue compare(ComparePredicate predicate, V other) {
        Type<BoolValue> result = Type.BOOL.vector(type.lanes());
        IrOpcode opcode = predicate.isFloatingPoint() ? IrOpcode.FCMP : IrOpcode.ICMP;
        return body.wrap(
                result,
                body.append(opcode, result.in(body.types), ir(), alike(other)).setPredicate(predicate));
    }

    /** Calls an intrinsic that is overloaded on this type, with this as its first argument. */
    final V intrinsic(String name, IrValue... rest) {
        IrValue[] arguments = new IrValue[rest.length + 1];
        arguments[0] = ir();
        System.arraycopy(rest, 0, arguments, 1, rest.length);
        return body.wrap(type, body.call(name + "." + IntrinsicNames.suffix(ir().type()), ir().type(), arguments));
    }

    /** Returns its type's name. */
    @Override
    public final String toString() {
        return type.toString();
    }
}
