package dev.wavesmith.compiler.llvm.analysis;

import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IntrinsicNames;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import org.jspecify.annotations.Nullable;

/** What an instruction may do beside giving its result. Intrinsics are judged by name, as files omit their attributes. */
public final class Effects {
    private static final String TARGET_PREFIX = "llvm.amdgcn.";

    /** Families of AMDGPU intrinsics that are plain functions of one lane's operands, or of where it runs. */
    private static final String[] PURE_TARGET_FAMILIES = {
        "workitem.id.",
        "workgroup.id.",
        "dispatch.ptr",
        "implicitarg.ptr",
        "kernarg.segment.ptr",
        "queue.ptr",
        "dispatch.id",
        "wavefrontsize",
        "mbcnt.",
        "is.shared",
        "is.private",
        "rcp",
        "rsq",
        "sqrt",
        "sin",
        "cos",
        "exp2",
        "log",
        "fract",
        "frexp.",
        "class",
        "fmed3",
        "div.",
        "trig.preop",
        "mul.",
        "mulhi.",
        "ubfe",
        "sbfe",
        "alignbyte",
        "sdot",
        "udot",
        "sudot",
        "fdot2",
        "cvt.pk",
        "sad."
    };

    private Effects() {}

    /** Whether an instruction is a function of its operands alone: it can be removed, merged with its like, or moved. */
    public static boolean isPure(IrInstruction instruction) {
        return switch (instruction.opcode()) {
            case CALL -> isPureIntrinsic(instruction.intrinsic());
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
                isPureIntrinsic(instruction.intrinsic())
                        || !mayWrite(instruction)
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
        String name = call.intrinsic();
        if (isPureIntrinsic(name) || "llvm.assume".equals(name)) {
            return false;
        }
        if (call.callee() instanceof InlineAssembly || name != null && name.contains("barrier")) {
            return true;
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
                || instruction.hasFunctionAttribute("convergent") && !isPureIntrinsic(name)
                || name.startsWith(TARGET_PREFIX) && !isPureIntrinsic(name);
    }

    private static boolean isPureIntrinsic(@Nullable String name) {
        if (name == null) {
            return false;
        }
        if (name.startsWith(TARGET_PREFIX)) {
            for (String family : PURE_TARGET_FAMILIES) {
                if (name.startsWith(family, TARGET_PREFIX.length())) {
                    return true;
                }
            }
            return name.equals("llvm.amdgcn.perm");
        }
        return IntrinsicNames.isArithmetic(name);
    }
}
