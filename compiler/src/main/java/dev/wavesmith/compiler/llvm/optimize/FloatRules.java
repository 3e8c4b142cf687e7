package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import org.jspecify.annotations.Nullable;

/** The rules for floating-point arithmetic: only what holds for infinities, NaNs and signed zeros too, unless flags waive them. */
final class FloatRules extends Rules {
    FloatRules(Combiner combiner, TypeTable types) {
        super(combiner, types);
    }

    @Nullable
    IrValue arithmetic(IrInstruction instruction) {
        IrValue left = instruction.operand(0);
        if (instruction.opcode() == IrOpcode.FNEG) {
            IrInstruction inner = as(left, IrOpcode.FNEG);
            return inner == null ? null : inner.operand(0);
        }
        IrValue unsigned = instruction.opcode() == IrOpcode.FMUL ? withoutNegations(instruction) : null;
        if (unsigned != null) {
            return unsigned;
        }
        if (!(instruction.operand(1) instanceof Constant constant
                        && constant.splatValue() instanceof FloatConstant right)
                || right.type().scalarBits() > 64) {
            return null;
        }
        double value = right.value();
        boolean ignoresSign = instruction.has(IrFlags.NSZ);
        return switch (instruction.opcode()) {
            case FADD -> value == 0 && (ignoresSign || !right.isZero()) ? left : null;
            case FSUB -> value == 0 && (ignoresSign || right.isZero()) ? left : null;
            case FMUL -> value == 1 ? left : null;
            case FDIV -> byReciprocal(instruction, left, right);
            default -> null;
        };
    }

    private @Nullable IrValue byReciprocal(IrInstruction division, IrValue left, FloatConstant divisor) {
        double value = divisor.value();
        FloatConstant reciprocal = FloatConstant.of(divisor.type(), 1 / value);
        boolean exact = Math.abs(value) == Math.scalb(1.0, Math.getExponent(value));
        if (!(exact || division.has(IrFlags.ARCP))
                || !FloatFolder.isOrdinary(divisor)
                || !FloatFolder.isOrdinary(reciprocal)
                || reciprocal.value() == 0
                || Double.isInfinite(reciprocal.value())) {
            return null;
        }
        return binary(IrOpcode.FMUL, left, Constant.splat(left.type(), reciprocal), division.flags());
    }

    /** Takes the sign out of a product, so that it meets the product of the plain values. A negation costs nothing. */
    private @Nullable IrValue withoutNegations(IrInstruction product) {
        IrInstruction left = as(product.operand(0), IrOpcode.FNEG);
        IrInstruction right = as(product.operand(1), IrOpcode.FNEG);
        if (left == null && right == null) {
            return null;
        }
        IrValue plain = binary(
                IrOpcode.FMUL,
                (left == null ? product : left).operand(0),
                right == null ? product.operand(1) : right.operand(0),
                product.flags());
        return left != null && right != null
                ? plain
                : combiner.make(new IrInstruction(IrOpcode.FNEG, plain.type(), plain));
    }

    @Nullable
    IrValue call(IrInstruction call) {
        if (!"llvm.fabs".equals(call.intrinsic()) || !(call.operand(0) instanceof IrInstruction inner)) {
            return null;
        }
        if (inner.opcode() == IrOpcode.FNEG) {
            return combiner.intrinsic("llvm.fabs", inner.operand(0));
        }
        return "llvm.fabs".equals(inner.intrinsic()) ? inner : null;
    }
}
