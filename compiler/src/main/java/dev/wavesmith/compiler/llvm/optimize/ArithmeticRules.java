package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import org.jspecify.annotations.Nullable;

/** The rules for integer arithmetic. */
final class ArithmeticRules extends Rules {
    private static final int NO_WRAP = IrFlags.NUW | IrFlags.NSW;

    ArithmeticRules(Combiner combiner, TypeTable types) {
        super(combiner, types);
    }

    @Nullable
    IrValue integer(IrInstruction instruction) {
        IrOpcode opcode = instruction.opcode();
        IrValue left = instruction.operand(0);
        IrValue right = instruction.operand(1);
        IntConstant number = number(right);
        IrValue result =
                number != null ? withConstant(instruction, left, number) : withVariables(instruction, left, right);
        if (result != null || !Bounds.applies(left.type())) {
            return result;
        }
        switch (opcode) {
            case SDIV, SREM, ASHR -> {
                if (Bounds.isNonNegative(left) && (opcode == IrOpcode.ASHR || Bounds.isNonNegative(right))) {
                    return binary(
                            opcode == IrOpcode.SDIV
                                    ? IrOpcode.UDIV
                                    : opcode == IrOpcode.SREM ? IrOpcode.UREM : IrOpcode.LSHR,
                            left,
                            right,
                            instruction.flags());
                }
            }
            case ADD, SUB, MUL, SHL -> proveNoWrap(instruction);
            case OR -> {
                if (fitsBelow(left, Bounds.of(right))) {
                    instruction.setFlags(IrFlags.DISJOINT);
                }
            }
            default -> {}
        }
        return null;
    }

    private static void proveNoWrap(IrInstruction instruction) {
        if (instruction.has(NO_WRAP)) {
            return;
        }
        Bounds left = Bounds.of(instruction.operand(0));
        Bounds right = Bounds.of(instruction.operand(1));
        Bounds exact = Bounds.exact(instruction.opcode(), left, right);
        if (exact != null && exact.fits(instruction.type())) {
            instruction.setFlags(instruction.flags() | IrFlags.NSW);
        }
        if (instruction.opcode() == IrOpcode.ADD && fitsBelow(instruction.operand(0), right)) {
            instruction.setFlags(instruction.flags() | NO_WRAP);
        }
        boolean grows = instruction.opcode() != IrOpcode.SUB || exact != null && exact.low() >= 0;
        if (instruction.has(IrFlags.NSW) && left.low() >= 0 && right.low() >= 0 && grows) {
            instruction.setFlags(instruction.flags() | IrFlags.NUW);
        }
    }

    /** Whether every value within the bounds fits in the low bits that are zero in another. */
    private static boolean fitsBelow(IrValue value, Bounds small) {
        return small.low() >= 0 && small.high() < 1 << 16 && small.high() >> Math.min(16, LowBits.zeros(value)) == 0;
    }

    private @Nullable IrValue withConstant(IrInstruction instruction, IrValue left, IntConstant right) {
        IrOpcode opcode = instruction.opcode();
        long value = right.value();
        int power = Long.bitCount(right.unsignedValue()) == 1 ? Long.numberOfTrailingZeros(value) : -1;
        boolean isIdentity = switch (opcode) {
            case MUL, UDIV, SDIV -> right.isOne();
            case AND -> value == -1 || isWithinMask(left, value);
            case UREM, SREM -> value > 0 && isWithin(left, value - 1);
            default -> value == 0;
        };
        if (isIdentity) {
            return left;
        }
        if (value == 0 && (opcode == IrOpcode.MUL || opcode == IrOpcode.AND) || value == -1 && opcode == IrOpcode.OR) {
            return instruction.operand(1);
        }
        IrValue result = switch (opcode) {
            case SUB ->
                binary(IrOpcode.ADD, left, -value, value < 0 && power >= 0 ? 0 : instruction.flags() & IrFlags.NSW);
            case MUL ->
                power < 0
                        ? null
                        : binary(IrOpcode.SHL, left, power, instruction.flags() & (value < 0 ? IrFlags.NUW : NO_WRAP));
            case UDIV -> power < 0 ? null : binary(IrOpcode.LSHR, left, power, instruction.flags());
            case UREM -> power < 0 ? null : binary(IrOpcode.AND, left, value - 1, 0);
            case SDIV ->
                power >= 0 && value > 0 && instruction.has(IrFlags.EXACT)
                        ? binary(IrOpcode.ASHR, left, power, IrFlags.EXACT)
                        : null;
            default -> null;
        };
        return result == null && left instanceof IrInstruction inner ? chained(instruction, inner, right) : result;
    }

    private static boolean isWithinMask(IrValue value, long mask) {
        return mask > 0 && (mask & mask + 1) == 0 && isWithin(value, mask);
    }

    private static boolean isWithin(IrValue value, long high) {
        Bounds bounds = Bounds.applies(value.type()) ? Bounds.of(value) : null;
        return bounds != null && bounds.low() >= 0 && bounds.high() <= high;
    }

    /** An operation with a constant, on the result of another. */
    private @Nullable IrValue chained(IrInstruction outer, IrInstruction inner, IntConstant second) {
        IrOpcode opcode = outer.opcode();
        if (opcode == IrOpcode.XOR
                && second.isAllOnes()
                && (inner.opcode() == IrOpcode.ICMP || inner.opcode() == IrOpcode.FCMP)) {
            return compare(inner.predicate().inverse(), inner.operand(0), inner.operand(1));
        }
        if (opcode == IrOpcode.AND
                && inner.opcode() == IrOpcode.ZEXT
                && inner.operand(0).type().scalarBits() == 1) {
            return (second.value() & 1) != 0 ? inner : Constant.zero(outer.type());
        }
        IntConstant first = inner.opcode().isIntegerBinary() ? number(inner.operand(1)) : null;
        if (first == null) {
            return null;
        }
        IrValue base = inner.operand(0);
        int shared = outer.flags() & inner.flags();
        int bits = outer.type().scalarBits();
        if (opcode == inner.opcode() && opcode.isCommutative()) {
            int flags =
                    opcode == IrOpcode.ADD ? shared & IrFlags.NUW | keptSignedFlag(shared, opcode, first, second) : 0;
            return binary(
                    opcode,
                    base,
                    requireNonNull(ConstantFolder.binary(opcode, first, second)).value(),
                    flags);
        }
        boolean inRange = first.value() > 0 && first.value() < bits && second.value() > 0 && second.value() < bits;
        if (opcode == inner.opcode()
                && (opcode == IrOpcode.SHL || opcode == IrOpcode.LSHR || opcode == IrOpcode.ASHR)) {
            return inRange && first.value() + second.value() < bits
                    ? binary(opcode, base, first.value() + second.value(), shared)
                    : null;
        }
        if (inRange
                && first.equals(second)
                && inner.opcode() == IrOpcode.SHL
                && (opcode == IrOpcode.LSHR && inner.has(IrFlags.NUW)
                        || opcode == IrOpcode.ASHR && inner.has(IrFlags.NSW))) {
            return base;
        }
        IntConstant scaled = inner.opcode() == IrOpcode.ADD && (opcode == IrOpcode.MUL || opcode == IrOpcode.SHL)
                ? ConstantFolder.binary(opcode, first, second)
                : null;
        if (scaled != null && (shared & IrFlags.NUW) != 0) {
            // Constants move outwards, where they meet each other and end as the offsets of accesses.
            int flags = second.value() > 0 && first.value() > 0 ? shared : IrFlags.NUW;
            return binary(IrOpcode.ADD, binary(opcode, base, outer.operand(1), flags), scaled.value(), flags);
        }
        // Without that flag, only where the bounds will show again that nothing wraps.
        if (scaled != null && Bounds.applies(base.type())) {
            Bounds product = Bounds.exact(opcode, Bounds.of(base), Bounds.of(second));
            Bounds sum = product == null ? null : Bounds.exact(IrOpcode.ADD, product, Bounds.of(scaled));
            if (product != null && sum != null && product.fits(base.type()) && sum.fits(base.type())) {
                return binary(IrOpcode.ADD, binary(opcode, base, second, 0), scaled, 0);
            }
        }
        return null;
    }

    private static int keptSignedFlag(int flags, IrOpcode opcode, IntConstant first, IntConstant second) {
        Bounds exact = Bounds.exact(opcode, Bounds.of(first), Bounds.of(second));
        return exact != null && exact.fits(first.type()) ? flags & IrFlags.NSW : 0;
    }

    private @Nullable IrValue withVariables(IrInstruction instruction, IrValue left, IrValue right) {
        IrOpcode opcode = instruction.opcode();
        if (left == right && (opcode == IrOpcode.AND || opcode == IrOpcode.OR)) {
            return left;
        }
        if (left == right && (opcode == IrOpcode.SUB || opcode == IrOpcode.XOR)) {
            return Constant.zero(left.type());
        }
        return switch (opcode) {
            case ADD -> {
                IrValue sum = add(instruction, left, right);
                sum = sum != null ? sum : add(instruction, right, left);
                yield sum != null ? sum : rotation(left, right);
            }
            case SUB -> {
                IrInstruction sum = as(left, IrOpcode.ADD);
                yield sum == null
                        ? null
                        : sum.operand(0) == right ? sum.operand(1) : sum.operand(1) == right ? sum.operand(0) : null;
            }
            case MUL -> {
                IrValue chosen = byFlag(left, right);
                yield chosen != null ? chosen : byFlag(right, left);
            }
            case AND, OR, XOR -> logic(opcode, left, right);
            case UDIV, UREM -> byPowerOfTwo(opcode, left, right);
            case SHL, LSHR, ASHR -> isNumber(left, 0) ? left : null;
            default -> null;
        };
    }

    private @Nullable IrValue add(IrInstruction instruction, IrValue left, IrValue right) {
        IrInstruction difference = as(left, IrOpcode.SUB);
        if (difference != null && difference.operand(1) == right) {
            return difference.operand(0);
        }
        if (difference != null && isNumber(difference.operand(0), 0)) {
            return binary(IrOpcode.SUB, right, difference.operand(1), 0);
        }
        IrInstruction inner = as(left, IrOpcode.ADD);
        if (inner != null
                && number(inner.operand(1)) != null
                && (instruction.flags() & inner.flags() & IrFlags.NUW) != 0) {
            int flags = Bounds.isNonNegative(inner.operand(1)) && Bounds.isNonNegative(right)
                    ? instruction.flags() & inner.flags()
                    : IrFlags.NUW;
            return binary(IrOpcode.ADD, binary(IrOpcode.ADD, inner.operand(0), right, flags), inner.operand(1), flags);
        }
        return null;
    }

    private @Nullable IrValue logic(IrOpcode opcode, IrValue left, IrValue right) {
        IrInstruction first = extension(left);
        IrInstruction second = extension(right);
        if (first != null
                && second != null
                && first.opcode() == second.opcode()
                && first.operand(0).type() == second.operand(0).type()
                && first.operand(0).type().scalarBits() == 1) {
            return cast(first.opcode(), binary(opcode, first.operand(0), second.operand(0), 0), left.type());
        }
        return opcode == IrOpcode.AND ? null : rotation(left, right);
    }

    private @Nullable IrValue byPowerOfTwo(IrOpcode division, IrValue dividend, IrValue divisor) {
        IrInstruction power = as(divisor, IrOpcode.SHL);
        if (power == null || !isNumber(power.operand(0), 1)) {
            return null;
        }
        return division == IrOpcode.UDIV
                ? binary(IrOpcode.LSHR, dividend, power.operand(1), 0)
                : binary(IrOpcode.AND, dividend, binary(IrOpcode.ADD, divisor, -1, 0), 0);
    }

    private @Nullable IrValue byFlag(IrValue factor, IrValue other) {
        IrInstruction flag = as(factor, IrOpcode.ZEXT);
        return flag != null && flag.operand(0).type() == IrType.I1
                ? select(flag.operand(0), other, Constant.zero(other.type()))
                : null;
    }

    /** The two parts share no bit, so it does not matter which operation joins them. */
    private @Nullable IrValue rotation(IrValue left, IrValue right) {
        IrValue rotation = funnelShift(left, right);
        return rotation != null ? rotation : funnelShift(right, left);
    }

    private @Nullable IrValue funnelShift(IrValue high, IrValue low) {
        IrInstruction up = as(high, IrOpcode.SHL);
        IrInstruction down = as(low, IrOpcode.LSHR);
        IntConstant amount = up == null ? null : number(up.operand(1));
        if (up == null
                || down == null
                || amount == null
                || high.type() != IrType.I32
                || amount.value() <= 0
                || amount.value() >= 32
                || !isNumber(down.operand(1), 32 - amount.value())) {
            return null;
        }
        return combiner.intrinsic("llvm.fshl", up.operand(0), down.operand(0), amount);
    }
}
