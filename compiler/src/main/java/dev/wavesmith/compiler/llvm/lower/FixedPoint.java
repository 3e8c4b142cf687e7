package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import org.jspecify.annotations.Nullable;

/** Fixed-point products and quotients, which are worked out at twice the width and rounded down. */
final class FixedPoint {
    private FixedPoint() {}

    /** The name is such as {@code llvm.smul.fix.sat}. Null for a call with an unexpected signature. */
    static @Nullable IrValue expand(IrInstruction call, String name) {
        IrType type = call.type();
        int bits = type.scalarBits();
        if (call.argumentCount() != 3
                || !type.scalar().isInteger()
                || call.operand(0).type() != type
                || call.operand(1).type() != type
                || !(call.operand(2) instanceof IntConstant scale)
                || scale.value() < 0
                || scale.value() > bits) {
            return null;
        }
        IrBuilder build = new IrBuilder(call);
        boolean signed = name.startsWith("llvm.s");
        IrType wide = build.types().withScalar(type, build.types().integer(2 * bits));
        IrValue left = build.cast(signed ? IrOpcode.SEXT : IrOpcode.ZEXT, call.operand(0), wide);
        IrValue right = build.cast(signed ? IrOpcode.SEXT : IrOpcode.ZEXT, call.operand(1), wide);
        IrValue result = name.contains("mul.")
                ? build.binary(
                        signed ? IrOpcode.ASHR : IrOpcode.LSHR, build.binary(IrOpcode.MUL, left, right), scale.value())
                : quotient(build, build.binary(IrOpcode.SHL, left, scale.value()), right, signed);
        if (name.endsWith(".sat")) {
            IrValue largest = build.binary(IrOpcode.LSHR, Constant.integer(wide, -1), signed ? bits + 1 : bits);
            result = build.overloaded(signed ? "llvm.smin" : "llvm.umin", result, largest);
            result = signed ? build.overloaded("llvm.smax", result, build.binary(IrOpcode.XOR, largest, -1)) : result;
        }
        return build.cast(IrOpcode.TRUNC, result, type);
    }

    private static IrValue quotient(IrBuilder build, IrValue dividend, IrValue divisor, boolean signed) {
        IrValue quotient = build.binary(signed ? IrOpcode.SDIV : IrOpcode.UDIV, dividend, divisor);
        if (!signed) {
            return quotient;
        }
        IrValue isInexact = build.compare(ComparePredicate.NE, build.binary(IrOpcode.MUL, quotient, divisor), dividend);
        IrValue isNegative = build.compare(
                ComparePredicate.SLT, build.binary(IrOpcode.XOR, dividend, divisor), Constant.zero(divisor.type()));
        return build.select(
                build.binary(IrOpcode.AND, isInexact, isNegative), build.binary(IrOpcode.SUB, quotient, 1), quotient);
    }
}
