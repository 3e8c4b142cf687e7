package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalVariable;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import dev.wavesmith.ir.UndefConstant;
import dev.wavesmith.ir.ZeroConstant;
import org.jspecify.annotations.Nullable;

/** The rules for integer comparisons and for selects. */
final class ConditionRules extends Rules {
    ConditionRules(Combiner combiner, TypeTable types) {
        super(combiner, types);
    }

    @Nullable
    IrValue comparison(IrInstruction comparison) {
        ComparePredicate predicate = comparison.predicate();
        IrValue left = comparison.operand(0);
        IrValue right = comparison.operand(1);
        if (left == right) {
            return Constant.integer(comparison.type(), ConstantFolder.compare(predicate, 0, 0) ? 1 : 0);
        }
        if (left.type().isPointer()) {
            return predicate.isEquality() ? pointerEquality(predicate, left, right) : null;
        }
        if (!Bounds.applies(left.type())) {
            return null;
        }
        IrValue decided = byBounds(predicate, Bounds.of(left), Bounds.of(right));
        if (decided != null) {
            return decided;
        }
        IrInstruction extended = extension(left);
        if (extended != null) {
            return narrowComparison(predicate, extended, right);
        }
        if (!(right instanceof IntConstant constant)) {
            return null;
        }
        if (left.type() == IrType.I1 && predicate.isEquality()) {
            return constant.isZero() == (predicate == ComparePredicate.NE) ? left : not(left);
        }
        return left instanceof IrInstruction inner ? ofOperation(predicate, inner, constant) : null;
    }

    private static @Nullable IrValue pointerEquality(ComparePredicate predicate, IrValue left, IrValue right) {
        Address a = Address.of(left);
        Address b = Address.of(right);
        if (!a.isConstant() || !b.isConstant()) {
            return null;
        }
        // A cast keeps the distance between two pointers only if neither is null, as those to an object are not.
        boolean isObject = Rules.as(a.base(), IrOpcode.ALLOCA) != null
                || a.base() instanceof GlobalVariable variable && !variable.isDeclaration();
        // Offsets are known modulo the narrowest width on the way, which tells nothing of a wider pointer that has
        // strayed.
        boolean isExact =
                left.type().bits() <= a.base().type().bits() || Address.isInBounds(left) && Address.isInBounds(right);
        if (isObject && a.base() == b.base() && isExact) {
            return IntConstant.of(ConstantFolder.compare(predicate, a.offset(), b.offset()));
        }
        boolean isNull = right.type() == IrType.PTR && right instanceof ZeroConstant;
        return isNull && Aliases.isInsideAlloca(a, IrType.I8) ? IntConstant.of(predicate == ComparePredicate.NE) : null;
    }

    private static @Nullable IrValue byBounds(ComparePredicate predicate, Bounds a, Bounds b) {
        if (predicate.isEquality()) {
            return a.high() < b.low() || b.high() < a.low() ? IntConstant.of(predicate == ComparePredicate.NE) : null;
        }
        if (!predicate.isSigned() && (a.low() < 0 || b.low() < 0)) {
            return null;
        }
        boolean atOneEnd = ConstantFolder.compare(predicate, a.low(), b.high());
        return atOneEnd == ConstantFolder.compare(predicate, a.high(), b.low()) ? IntConstant.of(atOneEnd) : null;
    }

    private @Nullable IrValue narrowComparison(ComparePredicate predicate, IrInstruction left, IrValue right) {
        IrValue narrow = left.operand(0);
        IrType type = narrow.type();
        boolean signed = left.opcode() == IrOpcode.SEXT;
        // Bytes and halves are compared as words anyway.
        if (type.scalarBits() < 32 && type != IrType.I1) {
            return null;
        }
        IrValue other = null;
        if (right instanceof IntConstant constant) {
            IntConstant cut = IntConstant.of(type, constant.value());
            other = (signed ? cut.value() : cut.unsignedValue()) == constant.value() ? cut : null;
        } else if (right instanceof IrInstruction cast
                && cast.opcode() == left.opcode()
                && cast.operand(0).type() == type) {
            other = cast.operand(0);
        }
        return other == null ? null : compare(signed ? predicate : unsigned(predicate), narrow, other);
    }

    private static ComparePredicate unsigned(ComparePredicate predicate) {
        return switch (predicate) {
            case SGT -> ComparePredicate.UGT;
            case SGE -> ComparePredicate.UGE;
            case SLT -> ComparePredicate.ULT;
            case SLE -> ComparePredicate.ULE;
            default -> predicate;
        };
    }

    private @Nullable IrValue ofOperation(ComparePredicate predicate, IrInstruction inner, IntConstant constant) {
        if (inner.opcode() == IrOpcode.SELECT
                && (inner.operand(1) instanceof IntConstant || inner.operand(2) instanceof IntConstant)
                && isConstantChoice(inner.operand(1), 0)
                && isConstantChoice(inner.operand(2), 0)) {
            return select(
                    inner.operand(0),
                    compare(predicate, inner.operand(1), constant),
                    compare(predicate, inner.operand(2), constant));
        }
        if (inner.opcode() == IrOpcode.ADD && inner.operand(1) instanceof IntConstant added && isPlainSum(inner)) {
            Bounds moved = Bounds.exact(IrOpcode.SUB, Bounds.of(constant), Bounds.of(added));
            if (moved != null
                    && moved.fits(inner.type())
                    && (predicate.isEquality() || predicate.isSigned() && inner.has(IrFlags.NSW))) {
                return compare(predicate, inner.operand(0), IntConstant.of(inner.type(), moved.low()));
            }
        }
        if (!predicate.isEquality() || !constant.isZero()) {
            return null;
        }
        if (inner.opcode() == IrOpcode.SUB || inner.opcode() == IrOpcode.XOR) {
            return compare(predicate, inner.operand(0), inner.operand(1));
        }
        if (inner.opcode() == IrOpcode.SREM
                && inner.operand(1) instanceof IntConstant divisor
                && divisor.value() > 0
                && Long.bitCount(divisor.value()) == 1) {
            return compare(predicate, binary(IrOpcode.AND, inner.operand(0), divisor.value() - 1, 0), constant);
        }
        return null;
    }

    /** Testing a counter's old value in place of its new one would keep both alive. */
    private static boolean isPlainSum(IrInstruction sum) {
        return as(sum.operand(0), IrOpcode.PHI) == null;
    }

    private static boolean isConstantChoice(IrValue value, int depth) {
        IrInstruction select = as(value, IrOpcode.SELECT);
        return select == null
                ? value instanceof IntConstant
                : depth < 2
                        && isConstantChoice(select.operand(1), depth + 1)
                        && isConstantChoice(select.operand(2), depth + 1);
    }

    @Nullable
    IrValue choice(IrInstruction select) {
        IrValue condition = select.operand(0);
        IrValue ifTrue = select.operand(1);
        IrValue ifFalse = select.operand(2);
        IntConstant known = number(condition);
        if (known != null) {
            return known.isZero() ? ifFalse : ifTrue;
        }
        if (ifTrue.equals(ifFalse) || mayStandFor(ifTrue, ifFalse)) {
            return ifTrue;
        }
        if (mayStandFor(ifFalse, ifTrue)) {
            return ifFalse;
        }
        IrInstruction negation = as(condition, IrOpcode.XOR);
        if (negation != null && isNumber(negation.operand(1), -1)) {
            return select(negation.operand(0), ifFalse, ifTrue);
        }
        IrInstruction first = as(ifTrue, IrOpcode.SELECT);
        IrInstruction second = as(ifFalse, IrOpcode.SELECT);
        if (first != null && first.operand(0) == condition || second != null && second.operand(0) == condition) {
            return first != null && first.operand(0) == condition
                    ? select(condition, first.operand(1), ifFalse)
                    : select(condition, ifTrue, requireNonNull(second).operand(2));
        }
        if (select.type() == condition.type() && number(ifTrue) != null && number(ifFalse) != null) {
            return isNumber(ifFalse, 0)
                    ? (isNumber(ifTrue, 0) ? ifFalse : condition)
                    : isNumber(ifTrue, 0) ? not(condition) : ifTrue;
        }
        IrInstruction comparison = as(condition, IrOpcode.ICMP);
        return comparison != null && select.type().scalar().isInteger() ? extreme(comparison, ifTrue, ifFalse) : null;
    }

    /** Undef is some value, which an operation that may give poison cannot stand for. */
    private static boolean mayStandFor(IrValue value, IrValue other) {
        return other instanceof UndefConstant undefined
                && (undefined.isPoison()
                        || !(value instanceof IrInstruction instruction)
                        || instruction.opcode() == IrOpcode.LOAD && instruction.metadata("range") == null);
    }

    /** A minimum, a maximum or an absolute value. */
    private @Nullable IrValue extreme(IrInstruction comparison, IrValue ifTrue, IrValue ifFalse) {
        IrValue left = comparison.operand(0);
        IrValue right = comparison.operand(1);
        ComparePredicate predicate = comparison.predicate();
        IrInstruction negated = as(ifTrue, IrOpcode.SUB);
        if (predicate == ComparePredicate.SLT
                && isNumber(right, 0)
                && ifFalse == left
                && negated != null
                && isNumber(negated.operand(0), 0)
                && negated.operand(1) == left) {
            return combiner.intrinsic("llvm.abs", left, IntConstant.of(false));
        }
        if (left.equals(ifFalse) && right.equals(ifTrue)) {
            predicate = predicate.inverse();
        } else if (!left.equals(ifTrue) || !right.equals(ifFalse)) {
            return null;
        }
        return switch (predicate) {
            case EQ -> right;
            case NE -> left;
            case SLT, SLE -> combiner.intrinsic("llvm.smin", left, right);
            case SGT, SGE -> combiner.intrinsic("llvm.smax", left, right);
            case ULT, ULE -> combiner.intrinsic("llvm.umin", left, right);
            default -> combiner.intrinsic("llvm.umax", left, right);
        };
    }
}
