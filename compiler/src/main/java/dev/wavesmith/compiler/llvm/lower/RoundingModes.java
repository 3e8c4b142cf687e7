package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.LocalValue;
import dev.wavesmith.ir.MetadataValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Float operations that round otherwise than to the nearest value. */
final class RoundingModes {

    private static final int WIDEST_PINNED = 32 * 32;

    private RoundingModes() {}

    static boolean dependsOnMode(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case FADD, FSUB, FMUL, FDIV, FPTRUNC, SITOFP, UITOFP -> true;
            case CALL ->
                Effects.isPure(instruction)
                        && !instruction.type().isAggregate()
                        && (instruction.type().scalar().isFloatingPoint()
                                || instruction.argumentCount() > 0
                                        && instruction
                                                .operand(0)
                                                .type()
                                                .scalar()
                                                .isFloatingPoint());
            default -> false;
        };
    }

    /**
     * Keeps an operation in its place among the changes of mode, and from being folded or shared: its operands and its result each pass through an empty statement of assembly. Returns the result.
     */
    static IrValue pin(IrInstruction operation) {
        IrBuilder build = new IrBuilder(operation);
        IrInstruction copy = operation.copy();
        for (int i = 0; i < copy.operandCount(); i++) {
            IrValue operand = copy.operand(i);
            // An integer constant may have to stay one, and a division by one needs no floats.
            if (operand.type().scalar().isFloatingPoint()
                    || copy.opcode().isCast()
                    || operand instanceof LocalValue && operand.type().scalar().isInteger()) {
                copy.setOperand(i, opaque(build, operand));
            }
        }
        return opaque(build, build.insert(copy));
    }

    static IrValue opaque(IrBuilder build, IrValue value) {
        IrType type = value.type();
        if (type.bits() > WIDEST_PINNED) {
            throw build.block()
                    .function()
                    .module()
                    .source()
                    .error(
                            build.block().function().offset(),
                            "an operation on " + type + " in a changing rounding mode is not supported");
        }
        IrValue nothing = new InlineAssembly("", "=v,0", InlineAssembly.SIDE_EFFECT);
        return type.scalar() == IrType.I1
                ? value
                : build.insert(new IrInstruction(IrOpcode.CALL, type, value, nothing)
                        .setCall(build.types().function(type, false, type), CallingConvention.C, AttributeList.NONE));
    }

    /** {@code llvm.fptrunc.round}: the nearest value, or its neighbour if that lies on the wrong side. Null for other signatures. */
    static @Nullable IrValue truncate(IrInstruction call) {
        IrBuilder build = new IrBuilder(call);
        IrType type = call.type();
        String mode = call.argumentCount() == 2 && call.operand(1) instanceof MetadataValue given
                ? String.valueOf(given.string())
                : "";
        if (!List.of("round.tonearest", "round.upward", "round.downward", "round.towardzero")
                .contains(mode)) {
            return null;
        }
        IrValue exact = call.operand(0);
        if (!type.scalar().isFloatingPoint()
                || !exact.type().scalar().isFloatingPoint()
                || exact.type().scalarBits() <= type.scalarBits()
                || build.types().withScalar(exact.type(), type.scalar()) != type) {
            return null;
        }
        IrValue nearest = build.cast(IrOpcode.FPTRUNC, exact, type);
        if (mode.equals("round.tonearest")) {
            return nearest;
        }
        IrValue size = build.overloaded("llvm.fabs", exact);
        IrValue roundedSize = build.overloaded("llvm.fabs", build.cast(IrOpcode.FPEXT, nearest, exact.type()));
        IrValue bits = build.reinterpret(
                nearest, build.types().withScalar(type, build.types().integer(type.scalarBits())));
        IrValue result = build.select(
                build.compare(ComparePredicate.F_OGT, roundedSize, size), build.binary(IrOpcode.SUB, bits, 1), bits);
        if (!mode.equals("round.towardzero")) {
            IrValue outward = build.select(
                    build.compare(ComparePredicate.F_OLT, roundedSize, size),
                    build.binary(IrOpcode.ADD, bits, 1),
                    bits);
            ComparePredicate growsWhen = mode.equals("round.upward") ? ComparePredicate.SGE : ComparePredicate.SLT;
            result = build.select(build.compare(growsWhen, bits, Constant.zero(bits.type())), outward, result);
        }
        return build.reinterpret(result, type);
    }
}
