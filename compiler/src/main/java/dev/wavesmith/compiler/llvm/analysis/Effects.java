package dev.wavesmith.compiler.llvm.analysis;

import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.Intrinsic.Effect;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;

/** What an instruction may do beside giving its result. For an intrinsic, its row of the table decides. */
public final class Effects {
    private static final String TARGET_PREFIX = "llvm.amdgcn.";

    private Effects() {}

    /** Whether an instruction is a function of its operands alone: it can be removed, merged with its like, or moved. */
    public static boolean isPure(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case CALL -> effect(instruction) == Effect.PURE;
            case LOAD, STORE, FENCE, CMPXCHG, ATOMICRMW, VA_ARG, ALLOCA, PHI -> false;
            default -> !instruction.opcode().isTerminator();
        };
    }

    /** Whether an instruction whose result is unused can go. */
    public static boolean isRemovable(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case LOAD -> instruction.isSimple();
            case ALLOCA, PHI -> true;
            case CALL ->
                instruction.intrinsic() != null
                        ? effect(instruction) == Effect.PURE || effect(instruction) == Effect.LANES
                        : !mayWrite(instruction)
                                && instruction.hasFunctionAttribute("willreturn")
                                && !instruction.type().isVoid();
            default -> isPure(instruction);
        };
    }

    /** Whether a pure instruction may run where the program would not have run it. */
    public static boolean isSpeculatable(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case UDIV, UREM, SDIV, SREM ->
                instruction.operand(1) instanceof IntConstant divisor && !divisor.isZero() && !divisor.isAllOnes();
            default -> isPure(instruction);
        };
    }

    /** Whether an instruction may change memory, or make another thread's changes visible. */
    public static boolean mayWrite(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case LOAD -> !instruction.isSimple();
            case STORE, FENCE, CMPXCHG, ATOMICRMW, VA_ARG, CALLBR -> true;
            case CALL -> callMayWrite(instruction);
            default -> false;
        };
    }

    private static boolean callMayWrite(IrInstruction call) {
        if (call.intrinsic() != null || call.callee() instanceof InlineAssembly) {
            return effect(call).compareTo(Effect.STATE) >= 0;
        }
        IrFunction callee = call.calledFunction();
        return call.attributeList().function().mayWriteMemory()
                && (callee == null || callee.attributes().mayWriteMemory());
    }

    /** Whether the result of a call, or its effect, may depend on which other lanes run it. */
    public static boolean isConvergent(IrInstruction instruction) {
        if (instruction.opcode() != IrOpcode.CALL) {
            return false;
        }
        String name = instruction.intrinsic();
        return name == null
                || effect(instruction) == Effect.LANES
                || effect(instruction) != Effect.PURE && name.startsWith(TARGET_PREFIX);
    }

    private static Effect effect(IrInstruction call) {
        return call.intrinsicDefinition().effect();
    }
}
