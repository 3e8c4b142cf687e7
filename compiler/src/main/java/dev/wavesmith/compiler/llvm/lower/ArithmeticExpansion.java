package dev.wavesmith.compiler.llvm.lower;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.FloatConstant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.math.BigInteger;
import java.util.Arrays;

/** Expands the scalar arithmetic that translation has no form for, in line or as calls of {@link Routines}. */
final class ArithmeticExpansion {
    private static final int WIDEST_NATIVE_DIVISION = 64;

    private final Routines routines;
    private final IrBuilder builder;
    private final IrInstruction instruction;

    ArithmeticExpansion(Routines routines, IrBuilder builder, IrInstruction instruction) {
        this.routines = routines;
        this.builder = builder;
        this.instruction = instruction;
    }

    /** Whether an instruction is to be expanded, one element at a time. Formats wider than double are refused later. */
    static boolean isNeeded(IrInstruction instruction, boolean fusesBfloats) {
        int bits = instruction.type().scalarBits();
        return switch (instruction.opcode()) {
            case FREM -> bits <= 64;
            case UDIV, SDIV, UREM, SREM -> bits > WIDEST_NATIVE_DIVISION;
            case UITOFP, SITOFP ->
                bits <= 64 && sourceBits(instruction) > (instruction.type().scalar() == IrType.BFLOAT ? 32 : 64);
            case FPTOUI, FPTOSI -> bits > 64 && sourceBits(instruction) <= 64;
            case CALL ->
                instruction.intrinsic() != null
                        && isNeeded(requireNonNull(instruction.intrinsic()), instruction, bits, fusesBfloats);
            default -> false;
        };
    }

    private static boolean isNeeded(String intrinsic, IrInstruction call, int bits, boolean fusesBfloats) {
        return switch (intrinsic) {
            case "llvm.fptosi.sat", "llvm.fptoui.sat" -> bits > 64 && sourceBits(call) <= 64;
            case "llvm.lround", "llvm.llround", "llvm.lrint", "llvm.llrint" -> bits <= 64;
            case "llvm.sshl.sat", "llvm.ushl.sat" -> true;
            case "llvm.powi" -> bits <= 64 && call.operand(1).type().scalarBits() <= 32;
            case "llvm.pow" -> bits <= 32;
            case "llvm.fma", "llvm.fmuladd" -> call.type().scalar() == IrType.BFLOAT && !fusesBfloats;
            default -> false;
        };
    }

    private static int sourceBits(IrInstruction instruction) {
        return instruction.operand(0).type().scalarBits();
    }

    IrValue expand() {
        IrType type = instruction.type();
        int count = instruction.opcode() == IrOpcode.CALL ? instruction.argumentCount() : instruction.operandCount();
        IrValue result = Constant.poison(type);
        for (int lane = 0; lane < type.count(); lane++) {
            IrValue index = IntConstant.of(IrType.I32, lane);
            IrValue[] operands = new IrValue[count];
            for (int i = 0; i < count; i++) {
                IrValue operand = instruction.operand(i);
                operands[i] = operand.type().isVector() ? builder.extractElement(operand, index) : operand;
            }
            IrValue element = scalar(type.scalar(), operands);
            result = type.isVector() ? builder.insertElement(result, element, index) : element;
        }
        return result;
    }

    private IrValue scalar(IrType type, IrValue[] operands) {
        IrValue first = operands[0];
        return switch (instruction.opcode()) {
            case FREM ->
                narrowed(
                        builder.call(routines.remainder(widened(first).type()), widened(first), widened(operands[1])),
                        type);
            case UDIV, UREM -> divide(first, operands[1], instruction.opcode() == IrOpcode.UREM);
            case SDIV ->
                withSignOf(
                        builder.binary(IrOpcode.XOR, first, operands[1]),
                        divide(magnitude(first), magnitude(operands[1]), false));
            case SREM -> withSignOf(first, divide(magnitude(first), magnitude(operands[1]), true));
            case UITOFP -> builder.call(routines.toFloat(first.type(), type), first);
            case SITOFP -> withSignOf(first, builder.call(routines.toFloat(first.type(), type), magnitude(first)));
            case FPTOUI, FPTOSI -> toInteger(first, type, instruction.opcode() == IrOpcode.FPTOSI);
            default -> intrinsic(requireNonNull(instruction.intrinsic()), type, operands);
        };
    }

    private IrValue intrinsic(String name, IrType type, IrValue[] operands) {
        IrValue first = operands[0];
        return switch (name) {
            case "llvm.fptosi.sat", "llvm.fptoui.sat" -> toInteger(first, type, name.equals("llvm.fptosi.sat"));
            case "llvm.lround", "llvm.llround" ->
                builder.cast(IrOpcode.FPTOSI, builder.overloaded("llvm.round", first), type);
            case "llvm.lrint", "llvm.llrint" ->
                builder.cast(IrOpcode.FPTOSI, builder.overloaded("llvm.rint", first), type);
            case "llvm.sshl.sat", "llvm.ushl.sat" -> saturatingShift(first, operands[1], name.equals("llvm.sshl.sat"));
            case "llvm.powi" ->
                narrowed(integerPower(widened(first), builder.resize(operands[1], IrType.I32, true)), type);
            case "llvm.pow" -> narrowed(builder.call(routines.power(), widened(first), widened(operands[1])), type);
            case "llvm.fma" -> narrowed(sumRoundedToOdd(operands), type);
            default ->
                narrowed(
                        builder.overloaded("llvm.fma", widened(first), widened(operands[1]), widened(operands[2])),
                        type);
        };
    }

    /** {@code a * b + c} as a double whose lowest bit says whether anything was lost, so that rounding it again is right. */
    private IrValue sumRoundedToOdd(IrValue[] operands) {
        IrValue[] wide = new IrValue[operands.length];
        Arrays.setAll(wide, i -> builder.cast(IrOpcode.FPEXT, operands[i], IrType.DOUBLE));
        IrValue product = builder.binary(IrOpcode.FMUL, wide[0], wide[1]);
        IrValue sum = builder.binary(IrOpcode.FADD, product, wide[2]);
        // Knuth's two-sum gives the error exactly.
        IrValue added = builder.binary(IrOpcode.FSUB, sum, product);
        IrValue error = builder.binary(
                IrOpcode.FADD,
                builder.binary(IrOpcode.FSUB, product, builder.binary(IrOpcode.FSUB, sum, added)),
                builder.binary(IrOpcode.FSUB, wide[2], added));
        IrValue bits = builder.reinterpret(sum, IrType.I64);
        IrValue overshoots = builder.binary(
                IrOpcode.LSHR, builder.binary(IrOpcode.XOR, bits, builder.reinterpret(error, IrType.I64)), 63);
        IrValue odd = builder.binary(IrOpcode.OR, builder.binary(IrOpcode.SUB, bits, overshoots), 1);
        IrValue isInexact = builder.compare(ComparePredicate.F_ONE, error, Constant.zero(IrType.DOUBLE));
        return builder.select(isInexact, builder.reinterpret(odd, IrType.DOUBLE), sum);
    }

    private IrValue widened(IrValue value) {
        return value.type().scalarBits() == 16 ? builder.cast(IrOpcode.FPEXT, value, IrType.FLOAT) : value;
    }

    private IrValue narrowed(IrValue value, IrType type) {
        return builder.cast(IrOpcode.FPTRUNC, value, type);
    }

    private IrValue toInteger(IrValue value, IrType type, boolean signed) {
        return builder.call(routines.toInteger(type, signed), builder.cast(IrOpcode.FPEXT, value, IrType.DOUBLE));
    }

    private IrValue divide(IrValue dividend, IrValue divisor, boolean wantsRemainder) {
        BigInteger constant = divisor instanceof IntConstant number ? number.unsignedBigValue() : BigInteger.ZERO;
        if (constant.bitCount() != 1) {
            return builder.call(routines.division(dividend.type(), wantsRemainder), dividend, divisor);
        }
        return wantsRemainder
                ? builder.binary(
                        IrOpcode.AND, dividend, IntConstant.of(dividend.type(), constant.subtract(BigInteger.ONE)))
                : builder.binary(IrOpcode.LSHR, dividend, constant.getLowestSetBit());
    }

    private IrValue magnitude(IrValue integer) {
        return integer instanceof IntConstant constant
                ? IntConstant.of(integer.type(), constant.bigValue().abs())
                : withSignOf(integer, integer);
    }

    /** A number, negated if an integer is negative. */
    private IrValue withSignOf(IrValue integer, IrValue number) {
        IrValue negated = number.type().isInteger()
                ? builder.binary(IrOpcode.SUB, Constant.zero(number.type()), number)
                : builder.insert(new IrInstruction(IrOpcode.FNEG, number.type(), number));
        return builder.select(
                builder.compare(ComparePredicate.SLT, integer, Constant.zero(integer.type())), negated, number);
    }

    private IrValue saturatingShift(IrValue value, IrValue amount, boolean signed) {
        IrType type = value.type();
        IrValue shifted = builder.binary(IrOpcode.SHL, value, amount);
        IrValue limit = IntConstant.of(type, -1);
        if (signed) {
            BigInteger greatest =
                    BigInteger.ONE.shiftLeft(type.scalarBits() - 1).subtract(BigInteger.ONE);
            limit = builder.binary(
                    IrOpcode.XOR,
                    builder.binary(IrOpcode.ASHR, value, type.scalarBits() - 1L),
                    IntConstant.of(type, greatest));
        }
        return builder.select(
                builder.compare(
                        ComparePredicate.EQ,
                        builder.binary(signed ? IrOpcode.ASHR : IrOpcode.LSHR, shifted, amount),
                        value),
                shifted,
                limit);
    }

    private IrValue integerPower(IrValue base, IrValue exponent) {
        if (!(exponent instanceof IntConstant constant)) {
            return builder.call(routines.integerPower(base.type()), base, exponent);
        }
        IrValue one = FloatConstant.of(base.type(), 1);
        IrValue product = one;
        IrValue square = base;
        for (long bits = Math.abs(constant.value()); bits != 0; bits >>= 1) {
            if ((bits & 1) != 0) {
                product = product == one ? square : builder.binary(IrOpcode.FMUL, product, square);
            }
            square = bits > 1 ? builder.binary(IrOpcode.FMUL, square, square) : square;
        }
        return constant.value() < 0
                ? builder.binary(IrOpcode.FDIV, one, product).setFlags(instruction.flags() & IrFlags.FAST)
                : product;
    }
}
