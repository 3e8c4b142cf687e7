package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import org.jspecify.annotations.Nullable;

/**
 * A family of the {@link Combiner}'s local rewrites. A rule returns a value equal to the instruction, or null if it does
 * not apply. The constant operand of a commutative operation or a comparison comes second.
 */
abstract class Rules {
    final Combiner combiner;
    final TypeTable types;

    Rules(Combiner combiner, TypeTable types) {
        this.combiner = combiner;
        this.types = types;
    }

    /** The instruction behind a value, if it has this opcode. */
    static @Nullable IrInstruction as(IrValue value, IrOpcode opcode) {
        return value instanceof IrInstruction instruction && instruction.opcode() == opcode ? instruction : null;
    }

    /** The zero or sign extension behind a value. */
    static @Nullable IrInstruction extension(IrValue value) {
        return value instanceof IrInstruction cast && (cast.opcode() == IrOpcode.ZEXT || cast.opcode() == IrOpcode.SEXT)
                ? cast
                : null;
    }

    /** An integer constant of up to 64 bits, or the common element of a vector of them. */
    static @Nullable IntConstant number(IrValue value) {
        return value instanceof Constant constant
                        && constant.splatValue() instanceof IntConstant number
                        && number.type().scalarBits() <= 64
                ? number
                : null;
    }

    static boolean isNumber(IrValue value, long expected) {
        IntConstant number = number(value);
        return number != null && number.value() == expected;
    }

    final IrValue binary(IrOpcode opcode, IrValue left, IrValue right, int flags) {
        return combiner.make(new IrInstruction(opcode, left.type(), left, right).setFlags(flags));
    }

    final IrValue binary(IrOpcode opcode, IrValue left, long right, int flags) {
        return binary(opcode, left, Constant.integer(left.type(), right), flags);
    }

    final IrValue cast(IrOpcode opcode, IrValue value, IrType type) {
        return value.type() == type ? value : combiner.make(new IrInstruction(opcode, type, value));
    }

    final IrValue compare(ComparePredicate predicate, IrValue left, IrValue right) {
        IrOpcode opcode = predicate.isFloatingPoint() ? IrOpcode.FCMP : IrOpcode.ICMP;
        return combiner.make(new IrInstruction(opcode, types.withScalar(left.type(), IrType.I1), left, right)
                .setPredicate(predicate));
    }

    final IrValue select(IrValue condition, IrValue ifTrue, IrValue ifFalse) {
        return combiner.make(new IrInstruction(IrOpcode.SELECT, ifTrue.type(), condition, ifTrue, ifFalse));
    }

    final IrValue not(IrValue value) {
        return binary(IrOpcode.XOR, value, -1, 0);
    }
}
