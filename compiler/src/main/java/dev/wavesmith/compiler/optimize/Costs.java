package dev.wavesmith.compiler.optimize;

import dev.wavesmith.ir.AttributeList;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import org.jspecify.annotations.Nullable;

/** Rough costs of instructions, in machine instructions. */
final class Costs {
    private static final int EXPENSIVE = 12;

    private Costs() {}

    static int of(IrInstruction instruction) {
        IrType type = instruction.type();
        int words = (int) Math.min(64, Math.max(type.isVector() ? type.count() : 1, type.bits() / 32));
        return switch (instruction.opcode()) {
            case PHI,
                    TRUNC,
                    BITCAST,
                    FREEZE,
                    FNEG,
                    PTRTOINT,
                    INTTOPTR,
                    EXTRACTVALUE,
                    INSERTVALUE,
                    SHUFFLEVECTOR,
                    ALLOCA -> 0;
            case EXTRACTELEMENT, INSERTELEMENT ->
                instruction.operand(instruction.operandCount() - 1) instanceof Constant
                        ? 0
                        : instruction.operand(0).type().count();
            case GETELEMENTPTR -> instruction.operand(instruction.operandCount() - 1) instanceof Constant ? 0 : 1;
            case LOAD, STORE, ZEXT, SEXT -> 1;
            case UDIV, SDIV, UREM, SREM -> words * words * (instruction.operand(1) instanceof Constant ? 4 : EXPENSIVE);
            case MUL -> type.scalarBits() > 32 ? 2 * words : words;
            case FDIV, FREM -> words * EXPENSIVE;
            case CALL -> ofCall(instruction.intrinsic()) * words;
            default -> words;
        };
    }

    private static int ofCall(@Nullable String intrinsic) {
        return intrinsic == null
                ? EXPENSIVE
                : switch (intrinsic) {
                    case "llvm.lifetime.start", "llvm.lifetime.end", "llvm.assume", "llvm.fabs" -> 0;
                    case "llvm.sqrt", "llvm.exp", "llvm.exp10", "llvm.log", "llvm.log10", "llvm.pow", "llvm.powi" ->
                        EXPENSIVE;
                    default -> 1;
                };
    }

    /** Removes what was promised only of the executions that an instruction had before it moved. */
    static void dropPromises(IrInstruction instruction) {
        if (instruction.opcode() == IrOpcode.CALL && instruction.argumentCount() > 0) {
            instruction.setCall(instruction.functionType(), instruction.convention(), AttributeList.NONE);
        }
    }
}
