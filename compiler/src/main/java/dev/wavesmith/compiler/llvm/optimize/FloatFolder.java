package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import org.jspecify.annotations.Nullable;

/** The {@link ConstantFolder}'s floating-point operations. */
final class FloatFolder {
    private FloatFolder() {}

    /** Whether a value is the same in every denormal mode, and is no NaN. */
    static boolean isOrdinary(FloatConstant constant) {
        double magnitude = Math.abs(constant.value());
        IrType type = constant.type();
        return magnitude == 0
                || magnitude
                        >= (type == IrType.DOUBLE
                                ? Double.MIN_NORMAL
                                : type == IrType.HALF ? 0x1p-14 : Float.MIN_NORMAL);
    }

    static @Nullable Constant ofInteger(IrType type, IntConstant integer, boolean signed) {
        long value = signed ? integer.value() : integer.unsignedValue();
        // A larger number would be rounded twice on its way through a double.
        return value >> 53 == 0 || signed && value >> 53 == -1 ? FloatConstant.of(type, (double) value) : null;
    }

    /** A double has over twice the precision of the narrower formats, so rounding its result again is still correct. */
    static @Nullable Constant fold(IrInstruction instruction, IrType type, Constant[] operands) {
        if ("llvm.canonicalize".equals(instruction.intrinsic())) {
            return canonical((FloatConstant) operands[0], instruction.parent().function());
        }
        if ("llvm.is.fpclass".equals(instruction.intrinsic()) && operands[1] instanceof IntConstant classes) {
            FloatConstant number = (FloatConstant) operands[0];
            return Double.isNaN(number.value()) ? null : IntConstant.of((classes.value() >> classOf(number) & 1) != 0);
        }
        for (Constant operand : operands) {
            if (operand instanceof FloatConstant number && !isOrdinary(number)) {
                return null;
            }
        }
        double a = ((FloatConstant) operands[0]).value();
        double b = operands.length > 1 && operands[1] instanceof FloatConstant second ? second.value() : Double.NaN;
        return switch (instruction.opcode()) {
            case FNEG -> result(type, -a);
            case FADD -> result(type, a + b);
            case FSUB -> result(type, a - b);
            case FMUL -> result(type, a * b);
            case FDIV -> result(type, a / b);
            case FPEXT, FPTRUNC -> result(type, a);
            case FCMP -> IntConstant.of((instruction.predicate().ordinal() & (a == b ? 1 : a > b ? 2 : 4)) != 0);
            case FPTOSI -> Math.abs(a) < Math.scalb(1.0, type.scalarBits() - 1) ? IntConstant.of(type, (long) a) : null;
            case FPTOUI ->
                a > -1 && a < Math.scalb(1.0, Math.min(63, type.scalarBits())) ? IntConstant.of(type, (long) a) : null;
            case CALL -> intrinsic(instruction.intrinsic(), type, a, b, operands);
            default -> null;
        };
    }

    /** Device libraries ask whether denormals are flushed by canonicalising one. */
    private static @Nullable Constant canonical(FloatConstant number, IrFunction function) {
        if (isOrdinary(number) || Double.isNaN(number.value())) {
            return isOrdinary(number) ? number : null;
        }
        String mode = number.type() == IrType.FLOAT ? function.attributes().value("denormal-fp-math-f32") : null;
        mode = mode != null ? mode : function.attributes().value("denormal-fp-math");
        return switch (mode != null ? mode : function.convention() == CallingConvention.AMDGPU_KERNEL ? "ieee" : "") {
            case "ieee", "ieee,ieee" -> number;
            case "preserve-sign", "preserve-sign,preserve-sign" ->
                FloatConstant.of(number.type(), Math.copySign(0.0, number.value()));
            default -> null;
        };
    }

    /** The bit of a number's class in the mask of {@code llvm.is.fpclass}. Classes mirror each other around the zeros. */
    private static int classOf(FloatConstant number) {
        double value = number.value();
        int rank = value == 0 ? 0 : !isOrdinary(number) ? 1 : Double.isInfinite(value) ? 3 : 2;
        return Math.copySign(1.0, value) > 0 ? 6 + rank : 5 - rank;
    }

    private static @Nullable Constant intrinsic(
            @Nullable String name, IrType type, double a, double b, Constant[] operands) {
        return name == null
                ? null
                : switch (name) {
                    case "llvm.fabs" -> result(type, Math.abs(a));
                    case "llvm.floor" -> result(type, Math.floor(a));
                    case "llvm.ceil" -> result(type, Math.ceil(a));
                    case "llvm.rint", "llvm.roundeven" -> result(type, Math.rint(a));
                    case "llvm.sqrt" -> result(type, Math.sqrt(a));
                    case "llvm.minnum" -> result(type, Math.min(a, b));
                    case "llvm.maxnum" -> result(type, Math.max(a, b));
                    case "llvm.copysign" -> result(type, Math.copySign(a, b));
                    case "llvm.sin" -> result(type, StrictMath.sin(a));
                    case "llvm.cos" -> result(type, StrictMath.cos(a));
                    case "llvm.exp" -> result(type, StrictMath.exp(a));
                    case "llvm.log" -> result(type, StrictMath.log(a));
                    case "llvm.fma", "llvm.fmuladd" -> fused(type, a, b, ((FloatConstant) operands[2]).value());
                    default -> null;
                };
    }

    private static @Nullable Constant fused(IrType type, double a, double b, double c) {
        if (type == IrType.FLOAT) {
            return result(type, Math.fma((float) a, (float) b, (float) c));
        }
        return type == IrType.DOUBLE ? result(type, Math.fma(a, b, c)) : null;
    }

    private static @Nullable Constant result(IrType type, double value) {
        FloatConstant rounded = FloatConstant.of(type, value);
        return isOrdinary(rounded) ? rounded : null;
    }
}
