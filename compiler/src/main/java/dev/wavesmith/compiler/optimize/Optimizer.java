package dev.wavesmith.compiler.optimize;

import dev.wavesmith.compiler.prepare.AllocaPromotion;
import dev.wavesmith.compiler.prepare.UnreachableBlocks;
import dev.wavesmith.compiler.prepare.UnusedGlobals;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import java.util.ArrayList;

/** The order of the optimising passes. {@link CallInlining} runs on the module first. */
public final class Optimizer {
    /** Each round unrolls one level of a nest, or threads one link of a chain of jumps. */
    private static final int MOST_ROUNDS = 8;

    private Optimizer() {}

    /** Optimises a whole module. */
    public static void run(IrModule module) {
        CallInlining.run(module);
        for (IrFunction function : new ArrayList<>(module.functions())) {
            if (!function.isDeclaration()) {
                optimizeLoops(function);
            }
        }
        UnusedGlobals.run(module, true);
    }

    /** Puts variables in registers, then folds values and branches until little is left to gain. */
    static void simplify(IrFunction function) {
        UnreachableBlocks.run(function);
        AllocaPromotion.run(function, 0);
        for (int round = 0; round < MOST_ROUNDS; round++) {
            boolean combined = Combiner.run(function);
            boolean changed = BranchSimplification.run(function, false);
            for (int link = 0; link < MOST_ROUNDS && JumpThreading.run(function); link++) {
                BranchSimplification.run(function, false);
                changed = true;
            }
            changed |= BranchSimplification.run(function, true);
            changed |= (combined || changed) && AllocaPromotion.run(function, 0);
            if (!changed) {
                break;
            }
        }
        function.renumber();
    }

    private static void optimizeLoops(IrFunction function) {
        if (function.attributes().has("optnone")) {
            return;
        }
        for (int round = 0; round < MOST_ROUNDS && LoopUnrolling.run(function); round++) {
            simplify(function);
        }
        LoopRotation.run(function);
        simplify(function);
        for (int round = 0; round < MOST_ROUNDS && PartialUnrolling.run(function); round++) {
            simplify(function);
        }
        LoadForwarding.run(function);
        InvariantHoisting.run(function);
        simplify(function);
    }
}
