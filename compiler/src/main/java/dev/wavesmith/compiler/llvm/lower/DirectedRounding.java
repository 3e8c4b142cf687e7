package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes an operation right in whatever rounding mode is in force. One that is a single instruction only has to keep its place. An
 * expanded one assumes the default mode, so it runs in that; if it rounds, its result then steps to a neighbour where the mode and
 * the sign of its error say so.
 */
final class DirectedRounding {
    /** The low four bits of MODE, as {@code s_getreg_b32} names them: two for floats, then two for halves and doubles. */
    private static final IntConstant ROUNDING_FIELD = IntConstant.of(IrType.I32, 1 | 3 << 11);

    private static final int UPWARD = 1;
    private static final int DOWNWARD = 2;

    private final IrInstruction operation;
    private final IrBuilder build;
    private final IrType type;
    private final IrType doubles;

    /** Whether the magnitude of the nearest value is above, and whether it is below, that of the exact one. */
    private record Miss(IrValue isTooLarge, IrValue isTooSmall) {}

    private DirectedRounding(IrInstruction operation) {
        this.operation = operation;
        build = new IrBuilder(operation);
        type = operation.type();
        doubles = build.types().withScalar(type, IrType.DOUBLE);
    }

    /** The value that replaces the operation, or null if no mode matters to it. */
    static @Nullable IrValue follow(IrInstruction operation) {
        IrType result = operation.type().scalar();
        IrType source = operation.operandCount() == 0
                ? IrType.VOID
                : operation.operand(0).type().scalar();
        if (result.isFloatingPoint() && result.bits() > Long.SIZE
                || source.isFloatingPoint() && source.bits() > Long.SIZE) {
            return null;
        }
        boolean isBrain = result == IrType.BFLOAT;
        String name = operation.opcode() == IrOpcode.CALL
                ? String.valueOf(operation.intrinsic())
                : operation.opcode().keyword();
        boolean isExpanded = switch (name) {
            case "fdiv", "llvm.sqrt" -> true;
            case "fadd", "fsub", "fmul" -> isBrain;
            case "llvm.fma", "llvm.fmuladd" -> result.bits() == 16;
            case "fptrunc" -> isBrain || source.bits() > 2 * result.bits();
            case "sitofp", "uitofp" -> isBrain || source.bits() > Integer.SIZE;
            default -> false;
        };
        if (isExpanded) {
            return new DirectedRounding(operation).corrected(name);
        }
        return switch (name) {
            case "llvm.rint", "llvm.nearbyint", "llvm.lrint", "llvm.llrint" ->
                new DirectedRounding(operation).integral();
            case "udiv",
                    "sdiv",
                    "urem",
                    "srem",
                    "frem",
                    "fptosi",
                    "fptoui",
                    "llvm.fptosi.sat",
                    "llvm.fptoui.sat",
                    "llvm.round",
                    "llvm.lround",
                    "llvm.llround",
                    "llvm.roundeven",
                    "llvm.floor",
                    "llvm.ceil",
                    "llvm.trunc",
                    "llvm.fptrunc.round",
                    "llvm.pow" -> result == IrType.I1 ? null : new DirectedRounding(operation).inDefaultMode();
            default -> RoundingModes.dependsOnMode(operation) ? RoundingModes.pin(operation) : null;
        };
    }

    private IrValue enterDefaultMode() {
        IrValue saved = build.intrinsic("llvm.amdgcn.s.getreg", IrType.I32, ROUNDING_FIELD);
        setMode(IntConstant.of(IrType.I32, 0));
        return saved;
    }

    private void setMode(IrValue mode) {
        build.intrinsic("llvm.amdgcn.s.setreg", IrType.VOID, ROUNDING_FIELD, mode);
    }

    private IrValue inDefaultMode() {
        IrValue saved = enterDefaultMode();
        IrValue result = RoundingModes.pin(operation);
        setMode(saved);
        return result;
    }

    private IrValue corrected(String name) {
        IrValue wide = switch (name) {
            case "fadd", "fsub", "fmul", "llvm.fma", "llvm.fmuladd" -> inDoubles();
            default -> null;
        };
        IrValue saved = enterDefaultMode();
        IrValue nearest = RoundingModes.pin(operation);
        IrValue size = magnitude(nearest);
        Miss miss = switch (name) {
            case "fdiv" -> ofQuotient(size);
            case "llvm.sqrt" -> ofRoot(size);
            case "sitofp", "uitofp" -> ofInteger(size, name.equals("sitofp"));
            default -> compared(size, magnitude(wide != null ? wide : operation.operand(0)));
        };
        IrValue result = stepped(nearest, miss, saved);
        if (wide != null) {
            // The sign of an exact zero depends on the mode.
            IrValue isZero = build.compare(ComparePredicate.F_OEQ, wide, Constant.zero(doubles));
            result = build.select(isZero, build.cast(IrOpcode.FPTRUNC, wide, type), result);
        }
        result = RoundingModes.opaque(build, result);
        setMode(saved);
        return result;
    }

    /** Rounded in the same direction, this lies on the same side of every narrow value as the exact result. */
    private IrValue inDoubles() {
        IrValue[] operands = new IrValue[operation.opcode() == IrOpcode.CALL ? 3 : 2];
        Arrays.setAll(operands, i -> build.cast(IrOpcode.FPEXT, operation.operand(i), doubles));
        IrInstruction wide = operands.length == 3
                ? build.overloaded("llvm.fma", operands)
                : build.binary(operation.opcode(), operands[0], operands[1]);
        IrValue pinned = RoundingModes.pin(wide);
        wide.remove();
        return pinned;
    }

    private IrValue magnitude(IrValue value) {
        return build.overloaded("llvm.fabs", build.cast(IrOpcode.FPEXT, value, doubles));
    }

    private Miss compared(IrValue size, IrValue exact) {
        return new Miss(
                build.compare(ComparePredicate.F_OGT, size, exact), build.compare(ComparePredicate.F_OLT, size, exact));
    }

    /** A fused residual has the sign of the exact one, and is NaN where an operand is zero or infinite. */
    private Miss ofProduct(IrValue size, IrValue factor, IrValue exact) {
        IrValue negated = build.insert(new IrInstruction(IrOpcode.FNEG, doubles, exact));
        return compared(build.overloaded("llvm.fma", size, factor, negated), Constant.zero(doubles));
    }

    /** With the exponents taken out, the residual cannot underflow. */
    private Miss ofQuotient(IrValue size) {
        IrValue dividend = split(magnitude(operation.operand(0)));
        IrValue divisor = split(magnitude(operation.operand(1)));
        IrValue shift = build.binary(IrOpcode.SUB, build.extractValue(divisor, 1), build.extractValue(dividend, 1));
        return ofProduct(scaled(size, shift), build.extractValue(divisor, 0), build.extractValue(dividend, 0));
    }

    private Miss ofRoot(IrValue size) {
        IrValue square = build.cast(IrOpcode.FPEXT, operation.operand(0), doubles);
        IrValue isTiny = build.compare(
                ComparePredicate.F_OLT, square, Constant.splat(doubles, FloatConstant.of(IrType.DOUBLE, 0x1p-500)));
        IrValue shift = build.select(isTiny, Constant.integer(exponents(), 300), Constant.zero(exponents()));
        IrValue root = scaled(size, shift);
        return ofProduct(root, root, scaled(square, build.binary(IrOpcode.ADD, shift, shift)));
    }

    private Miss ofInteger(IrValue size, boolean isSigned) {
        IrValue integer = operation.operand(0);
        IrType roomy = build.types()
                .withScalar(
                        type,
                        build.types().integer(Math.max(Long.SIZE, integer.type().scalarBits() + 1)));
        IrValue exact = build.resize(integer, roomy, isSigned);
        exact = isSigned ? build.overloaded("llvm.abs", exact, IntConstant.of(false)) : exact;
        IrValue back = build.intrinsic(mangled("llvm.fptoui.sat", roomy, doubles), roomy, size);
        return new Miss(
                build.compare(ComparePredicate.UGT, back, exact), build.compare(ComparePredicate.ULT, back, exact));
    }

    private IrType exponents() {
        return build.types().withScalar(type, IrType.I32);
    }

    private IrValue split(IrValue value) {
        return build.intrinsic(
                mangled("llvm.frexp", doubles, exponents()), build.types().struct(false, doubles, exponents()), value);
    }

    private IrValue scaled(IrValue value, IrValue exponent) {
        return build.intrinsic(mangled("llvm.ldexp", doubles, exponents()), doubles, value, exponent);
    }

    private static String mangled(String name, IrType first, IrType second) {
        return name + "." + IntrinsicNames.suffix(first) + "." + IntrinsicNames.suffix(second);
    }

    private IrValue stepped(IrValue nearest, Miss miss, IrValue modes) {
        boolean isSecondPair = type.scalar() == IrType.HALF || type.scalar() == IrType.DOUBLE;
        IrValue mode = build.binary(IrOpcode.AND, build.binary(IrOpcode.LSHR, modes, isSecondPair ? 2 : 0), 3);
        IrType integers = build.types().withScalar(type, build.types().integer(type.scalarBits()));
        IrValue bits = build.reinterpret(nearest, integers);
        IrValue zero = Constant.zero(integers);
        IrValue outward = build.select(
                is(mode, UPWARD),
                build.compare(ComparePredicate.SGE, bits, zero),
                build.select(
                        is(mode, DOWNWARD),
                        build.compare(ComparePredicate.SLT, bits, zero),
                        Constant.zero(miss.isTooLarge.type())));
        IrValue directed = build.select(
                outward,
                build.select(miss.isTooSmall, build.binary(IrOpcode.ADD, bits, 1), bits),
                build.select(miss.isTooLarge, build.binary(IrOpcode.SUB, bits, 1), bits));
        return build.reinterpret(build.select(is(mode, 0), bits, directed), type);
    }

    private IrValue is(IrValue mode, int number) {
        return build.compare(ComparePredicate.EQ, mode, IntConstant.of(IrType.I32, number));
    }

    /** The instruction always rounds to the nearest, but a sum with a number that has no bits for a fraction follows the mode. */
    private IrValue integral() {
        IrValue given = operation.operand(0);
        IrType scalar = given.type().scalar() == IrType.DOUBLE ? IrType.DOUBLE : IrType.FLOAT;
        IrValue value = RoundingModes.opaque(
                build, build.cast(IrOpcode.FPEXT, given, build.types().withScalar(type, scalar)));
        IrValue limit =
                Constant.splat(value.type(), FloatConstant.of(scalar, scalar == IrType.DOUBLE ? 0x1p52 : 0x1p23));
        IrValue shift = build.overloaded("llvm.copysign", limit, value);
        IrValue sum = RoundingModes.opaque(build, build.binary(IrOpcode.FADD, value, shift));
        IrValue whole = build.select(
                build.compare(ComparePredicate.F_OLT, build.overloaded("llvm.fabs", value), limit),
                build.overloaded("llvm.copysign", build.binary(IrOpcode.FSUB, sum, shift), value),
                value);
        return build.cast(type.scalar().isInteger() ? IrOpcode.FPTOSI : IrOpcode.FPTRUNC, whole, type);
    }
}
