package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import java.util.HashSet;
import java.util.Set;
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

    /**
     * What one more copy of a loop's body costs; at least 1. What is invariant is shared between the copies, and the
     * constants that stand for the counters end as the offsets of accesses.
     */
    static int ofCopy(Loop loop, Set<IrValue> constants) {
        Set<IrValue> free = new HashSet<>(constants);
        Set<IrValue> shared = new HashSet<>();
        long cost = 0;
        for (IrBlock block : loop.blocks) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                boolean pure = Effects.isPure(instruction);
                if (pure && usesOnly(instruction, loop, shared)) {
                    shared.add(instruction);
                    free.add(instruction);
                } else if (pure && isAddressStep(instruction) && usesOnly(instruction, loop, free)) {
                    free.add(instruction);
                } else if (!free.contains(instruction) && instruction.opcode() != IrOpcode.BR) {
                    cost += Math.min(4, of(instruction));
                }
            }
        }
        return (int) Math.max(1, Math.min(Integer.MAX_VALUE, cost));
    }

    private static boolean isAddressStep(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case GETELEMENTPTR, SEXT, ZEXT, ADDRSPACECAST -> true;
            case ADD -> instruction.has(IrFlags.NSW);
            default -> false;
        };
    }

    private static boolean usesOnly(IrInstruction instruction, Loop loop, Set<IrValue> values) {
        for (int i = 0; i < instruction.operandCount(); i++) {
            if (!loop.isInvariant(instruction.operand(i)) && !values.contains(instruction.operand(i))) {
                return false;
            }
        }
        return true;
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
}
