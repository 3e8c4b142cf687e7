package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.llvm.analysis.CallOrder;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.IrVerifier;
import dev.wavesmith.ir.MetadataValue;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Makes float operations follow the mode in force, wherever that may not be the default: in a function that sets it, in its
 * callees, and in its callers unless it puts the mode back. A constrained operation that says so follows the mode anywhere.
 */
public final class ModeChanges {
    private static final String CONSTRAINED = "llvm.experimental.constrained.";
    private static final String SET_REGISTER = "llvm.amdgcn.s.setreg";
    private static final Set<String> SETTERS = Set.of("llvm.set.rounding", "llvm.set.fpenv", "llvm.set.fpmode");
    private static final Set<String> GETTERS =
            Set.of("llvm.get.rounding", "llvm.get.fpenv", "llvm.get.fpmode", "llvm.amdgcn.s.getreg");
    private static final int MODE_REGISTER = 1;
    private static final int ROUNDING_BITS = 4;
    private static final int FOLDED_BITS = 10;
    private static final int TO_NEAREST = 1;

    /** The functions that may return in another mode than they were called in. */
    private final Set<IrFunction> leaking = new HashSet<>();

    private ModeChanges() {}

    public static void run(IrModule module) {
        boolean applies = false;
        for (IrFunction function : module.functions()) {
            String name = function.intrinsic();
            applies |= name != null
                    && (SETTERS.contains(name) || name.equals(SET_REGISTER) || name.startsWith(CONSTRAINED));
        }
        if (applies) {
            List<IrFunction> functions = CallOrder.calleesFirst(module);
            Set<IrFunction> affected = new ModeChanges().affected(functions);
            for (IrFunction function : functions) {
                rewrite(function, affected.contains(function));
            }
        }
    }

    private Set<IrFunction> affected(List<IrFunction> calleesFirst) {
        Set<IrFunction> affected = new HashSet<>();
        Deque<IrFunction> work = new ArrayDeque<>();
        for (IrFunction function : calleesFirst) {
            if (function.callsLastFirst().stream().anyMatch(this::setsRounding)) {
                affected.add(function);
                work.add(function);
                if (leaks(function)) {
                    leaking.add(function);
                }
            }
        }
        while (!work.isEmpty()) {
            for (IrInstruction call : CallOrder.callsToDefinitions(work.remove())) {
                IrFunction callee = Objects.requireNonNull(call.calledFunction());
                if (affected.add(callee)) {
                    work.add(callee);
                }
            }
        }
        return affected;
    }

    /** The first bit of MODE that a call sets by its number, or -1. */
    private static long firstBitSet(IrInstruction call) {
        return SET_REGISTER.equals(call.intrinsic())
                        && call.operand(0) instanceof IntConstant field
                        && (field.value() & 63) == MODE_REGISTER
                ? field.value() >> 6 & 31
                : -1;
    }

    private boolean setsRounding(IrInstruction call) {
        String name = call.intrinsic();
        return name == null
                ? leaking.contains(call.calledFunction())
                : SETTERS.contains(name) || firstBitSet(call) >= 0 && firstBitSet(call) < ROUNDING_BITS;
    }

    /** Whether, on some way to a return, the last change is neither to the default nor to a mode that was read. */
    private boolean leaks(IrFunction function) {
        IrBlock[][] predecessors = ControlFlow.findPredecessors(function);
        Set<IrBlock> seen = new HashSet<>();
        Deque<IrBlock> work = new ArrayDeque<>();
        function.blocks().stream()
                .filter(block -> block.terminator().opcode() == IrOpcode.RET)
                .forEach(work::add);
        while (!work.isEmpty()) {
            IrBlock block = work.remove();
            IrInstruction last = block.last();
            while (last != null && !setsRounding(last)) {
                last = last.previous();
            }
            if (last == null) {
                Arrays.stream(predecessors[block.id()]).filter(seen::add).forEach(work::add);
            } else if (!restores(last)) {
                return true;
            }
        }
        return false;
    }

    private static boolean restores(IrInstruction call) {
        if (call.intrinsic() == null) {
            return false;
        }
        IrValue mode = call.operand(call.argumentCount() - 1);
        return mode instanceof IntConstant number
                ? "llvm.set.rounding".equals(call.intrinsic()) && number.value() == TO_NEAREST
                : mode instanceof IrInstruction read && read.intrinsic() != null && GETTERS.contains(read.intrinsic());
    }

    private static void rewrite(IrFunction function, boolean isAffected) {
        Set<IrInstruction> following = new HashSet<>();
        boolean setsOtherModes = false;
        for (IrInstruction call : function.callsLastFirst()) {
            setsOtherModes |= firstBitSet(call) >= 0 && !holdsThroughout(call);
            String name = call.intrinsic();
            if (name != null
                    && name.startsWith(CONSTRAINED)
                    && IntrinsicExpansion.expand(call, name) instanceof IrInstruction plain) {
                if (dependsOnMode(call)) {
                    following.add(plain);
                }
                call.replaceAndRemove(plain);
            }
        }
        // The operands of a constrained operation have not been checked yet.
        IrVerifier.verify(function);
        for (IrBlock block : function.blocks()) {
            for (IrInstruction operation : block) {
                IrValue result = isAffected || following.contains(operation)
                        ? DirectedRounding.follow(operation)
                        : setsOtherModes && RoundingModes.dependsOnMode(operation)
                                ? RoundingModes.pin(operation)
                                : null;
                if (result != null) {
                    operation.replaceAndRemove(result);
                }
            }
        }
    }

    /** Whether a kernel starts by setting a mode that no folding assumes, such as that for the overflow of halves. */
    private static boolean holdsThroughout(IrInstruction call) {
        IrFunction function = call.parent().function();
        boolean isFirst = firstBitSet(call) >= FOLDED_BITS
                && function.convention().isEntryPoint()
                && call.parent() == function.entry();
        for (IrInstruction before = call.previous(); isFirst && before != null; before = before.previous()) {
            isFirst = !RoundingModes.dependsOnMode(before)
                    && (before.opcode() != IrOpcode.CALL || before.intrinsic() != null);
        }
        return isFirst;
    }

    /** The rounding argument only says what mode is in force. */
    private static boolean dependsOnMode(IrInstruction call) {
        for (int i = 0; i < call.argumentCount(); i++) {
            String text = call.operand(i) instanceof MetadataValue metadata ? String.valueOf(metadata.string()) : "";
            if (text.startsWith("round.") && !text.equals("round.tonearest")) {
                return true;
            }
        }
        return false;
    }
}
