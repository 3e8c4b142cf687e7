package dev.wavesmith.ir.support;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.UndefConstant;
import org.jspecify.annotations.Nullable;

/** The result types that follow from an instruction's operands. Each is null if the operands do not allow one. */
public final class ResultTypes {
    private ResultTypes() {}

    /** A vector of pointers if any operand is a vector. */
    public static @Nullable IrType ofGetElementPtr(TypeTable types, IrValue[] operands) {
        IrType result = operands[0].type();
        if (!result.scalar().isPointer()) {
            return null;
        }
        for (int i = 1; i < operands.length && !result.isVector(); i++) {
            result = types.withScalar(operands[i].type(), result);
        }
        return result;
    }

    /** The member that a path of {@code extractvalue} indices leads to. */
    public static @Nullable IrType ofMember(IrType aggregate, int[] path) {
        IrType type = aggregate;
        for (int index : path) {
            if (!type.isAggregate() || index < 0 || index >= type.count()) {
                return null;
            }
            type = type.member(index);
        }
        return path.length == 0 ? null : type;
    }

    /** The lanes that a constant shuffle mask selects, with -1 for poison. */
    public static int @Nullable [] shuffleMask(IrValue mask) {
        if (!(mask instanceof Constant constant)
                || !mask.type().isVector()
                || mask.type().element() != IrType.I32) {
            return null;
        }
        int[] lanes = new int[mask.type().count()];
        for (int i = 0; i < lanes.length; i++) {
            if (constant instanceof AggregateConstant aggregate && !aggregate.isResolved(i)) {
                return null;
            }
            Constant lane = constant.element(i);
            if (lane instanceof IntConstant number && number.value() >= 0) {
                lanes[i] = (int) number.value();
            } else if (lane instanceof UndefConstant) {
                lanes[i] = -1;
            } else {
                return null;
            }
        }
        return lanes;
    }

    public static boolean isVectorElement(IrType type) {
        return type.isInteger() || type.isFloatingPoint() || type.isPointer();
    }

    /** Whether arrays and structs may hold this type. */
    public static boolean isMember(IrType type) {
        return type.isAggregate() || type.scalarBits() != 0;
    }

    /** The message for a type that is not sized. */
    public static String hasNoSize(IrType type) {
        return "type '" + type + "' has no size"
                + (type.isAggregate() && !type.isOpaque()
                        ? ": it holds an opaque struct, nests deeper than " + IrType.DEEPEST_NESTING
                                + " levels or takes 2^63 bytes"
                        : "");
    }
}
