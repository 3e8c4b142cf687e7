package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.Inliner;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.UnusedGlobals;
import dev.wavesmith.compiler.llvm.allocas.AllocaPromotion;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.CallOrder;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.LocalValue;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Inlines all but the largest functions, callees first, and simplifies each function before it is judged. */
final class CallInlining {
    /** Calls are dear on a GPU: they pass through the stack, and make every value that they return divergent. */
    private static final int LARGEST_CALLEE = 1500;

    private static final int LARGEST_CALLER = 50_000;

    /** Each level of a chain of calls copies all below it again, so a long chain is cut where it has grown large. */
    private static final int DEEPEST_CHAIN = 48;

    private static final int SMALL_CALLEE = 100;

    /** A function that is passed as an argument is called directly, and can be inlined, a round after its receiver. */
    private static final int MOST_ROUNDS = 4;

    private CallInlining() {}

    /** Simplifies every function, and leaves out the functions that no longer have a use. */
    static void run(IrModule module) {
        int rounds = callsIndirectly(module) ? MOST_ROUNDS : 1;
        for (int round = 0; round < rounds; round++) {
            run(module, new HashSet<>(module.functions()));
            UnusedGlobals.run(module, true);
            if (round + 1 < rounds) {
                findVirtualCallees(module);
            }
        }
    }

    /** An object's constructor has stored its table of virtual functions, from which each call loads. */
    private static void findVirtualCallees(IrModule module) {
        for (IrFunction function : module.functions()) {
            if (!function.isDeclaration() && !function.attributes().has("optnone") && LoadForwarding.run(function)) {
                Combiner.run(function);
            }
        }
    }

    private static boolean callsIndirectly(IrModule module) {
        for (IrFunction function : module.functions()) {
            for (IrBlock block : function.blocks()) {
                for (IrInstruction call = block.first(); call != null; call = call.next()) {
                    if (call.opcode() == IrOpcode.CALL && call.callee() instanceof LocalValue) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /** Inlines only {@code candidates}, and simplifies only them and the functions that they end up in. */
    static void run(IrModule module, Set<IrFunction> candidates) {
        List<IrFunction> order = CallOrder.calleesFirst(module);
        Map<IrFunction, Integer> callCounts = new HashMap<>();
        for (IrFunction function : order) {
            for (IrInstruction call : CallOrder.callsToDefinitions(function)) {
                callCounts.put(call.calledFunction(), callCounts.getOrDefault(call.calledFunction(), 0) + 1);
            }
        }
        // For each finished function, the most levels of calls that were inlined into it.
        Map<IrFunction, Integer> depths = new HashMap<>();
        Set<IrFunction> prepared = new HashSet<>();
        for (IrFunction function : order) {
            int depth = 0;
            UnreachableBlocks.run(function);
            if (function.attributes().has("optnone")) {
                continue;
            }
            boolean changed = candidates.contains(function);
            List<IrInstruction> calls = CallOrder.callsToDefinitions(function);
            // Unoptimised code passes its arguments through variables, which hide where they point.
            if (changed && !calls.isEmpty()) {
                AllocaPromotion.run(function, 0);
            }
            for (int i = calls.size() - 1; i >= 0; i--) {
                IrInstruction call = calls.get(i);
                IrFunction callee = requireNonNull(call.calledFunction());
                Integer below = depths.get(callee);
                if (below != null
                        && (below < DEEPEST_CHAIN || callee.valueCount() <= SMALL_CALLEE)
                        && candidates.contains(callee)
                        && isWorthwhile(call, callee, callCounts.getOrDefault(callee, 0))
                        && Inliner.isPossible(call)) {
                    if (losesAliasing(call, callee) && prepared.add(callee)) {
                        Optimizer.useAliasing(callee);
                    }
                    Inliner.inline(call);
                    depth = Math.max(depth, below + 1);
                    changed = true;
                }
            }
            if (changed) {
                Optimizer.simplify(function);
            }
            depths.put(function, depth);
        }
    }

    /** Whether a {@code noalias} parameter gets a pointer of which the caller does not know as much. */
    private static boolean losesAliasing(IrInstruction call, IrFunction callee) {
        for (int i = 0; i < callee.argumentCount(); i++) {
            if (callee.argument(i).attributes().has("noalias")
                    && !Aliases.isOwnedByFunction(Address.of(call.operand(i)).base())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isWorthwhile(IrInstruction call, IrFunction callee, int callCount) {
        IrFunction caller = call.parent().function();
        if (call.hasFunctionAttribute("alwaysinline")) {
            return true;
        }
        if (callee.attributes().has("noinline")
                || callee.attributes().has("strictfp") != caller.attributes().has("strictfp")
                || !hasModeOf(caller, callee, "denormal-fp-math")
                || !hasModeOf(caller, callee, "denormal-fp-math-f32")) {
            return false;
        }
        return callCount == 1 && callee.linkage().isLocal()
                || callee.valueCount() <= LARGEST_CALLEE && caller.valueCount() <= LARGEST_CALLER;
    }

    /** A callee that states no mode runs in its caller's, as the hardware has one mode for the whole kernel. */
    private static boolean hasModeOf(IrFunction caller, IrFunction callee, String attribute) {
        String wanted = callee.attributes().value(attribute);
        return wanted == null
                || wanted.contains("dynamic")
                || wanted.equals(caller.attributes().value(attribute));
    }
}
