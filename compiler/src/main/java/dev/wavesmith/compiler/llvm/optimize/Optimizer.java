package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.UnusedGlobals;
import dev.wavesmith.compiler.llvm.allocas.AllocaPromotion;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;

/** The steps of {@code --optimize}, in the order of the table of passes. Each leaves every function simplified. */
public final class Optimizer {
    /** Each round unrolls one level of a nest, or threads one link of a chain of jumps. */
    private static final int MOST_ROUNDS = 8;

    private Optimizer() {}

    /**
     * At {@code -O0}, clang marks every function {@code optnone} and {@code noinline}. That tells of its command line and
     * not of the author's wish, so asking for optimisation now overrules it.
     */
    public static void overruleLevelZero(IrModule module) {
        for (IrFunction function : subjects(module)) {
            if (!function.attributes().has("alwaysinline")) {
                return;
            }
        }
        if (!module.namedMetadata().containsKey("llvm.ident")) {
            return;
        }
        for (IrFunction function : module.functions()) {
            if (function.attributes().has("optnone")) {
                function.setAttributeList(function.attributeList()
                        .withFunction(function.attributes().without("optnone").without("noinline")));
            }
        }
    }

    public static void inlineCalls(IrModule module) {
        CallInlining.run(module);
    }

    public static void foldLaunchFacts(IrModule module, Target target) {
        for (IrFunction function : subjects(module)) {
            if (LaunchFacts.run(function, target)) {
                simplify(function);
            }
        }
    }

    public static void unrollLoops(IrModule module) {
        for (IrFunction function : subjects(module)) {
            // The bound of a loop may be a member of a struct that stays in memory for the sake of an array beside it.
            if (function.mayContain(IrOpcode.ALLOCA) && LoadForwarding.run(function)) {
                simplify(function);
            }
            for (int round = 0; round < MOST_ROUNDS && LoopUnrolling.run(function); round++) {
                simplify(function);
            }
        }
    }

    public static void rotateLoops(IrModule module) {
        for (IrFunction function : subjects(module)) {
            LoopRotation.run(function);
            ConstantCopies.run(function);
            simplify(function);
        }
    }

    public static void hoistInvariants(IrModule module) {
        for (IrFunction function : subjects(module)) {
            ArmHoisting.run(function);
            LoadForwarding.run(function);
            InvariantHoisting.run(function);
            StoreMerging.run(function);
            simplify(function);
        }
    }

    public static void unrollPartially(IrModule module) {
        for (IrFunction function : subjects(module)) {
            int round = 0;
            for (; round < MOST_ROUNDS && PartialUnrolling.run(function, round == 0); round++) {
                simplify(function);
            }
            if (round > 0) {
                InvariantHoisting.run(function);
            }
        }
    }

    public static void shareAddresses(IrModule module) {
        for (IrFunction function : subjects(module)) {
            if (AddressSharing.run(function)) {
                Combiner.run(function);
            }
            LoadForwarding.run(function);
            simplify(function);
        }
    }

    /** Packs pairs of operations, and drops what is no longer used. */
    public static void finish(IrModule module, Target target) {
        for (IrFunction function : subjects(module)) {
            if (PairPacking.run(function, target)) {
                Combiner.run(function);
                function.renumber();
            }
        }
        UnusedGlobals.run(module, true);
    }

    private static List<IrFunction> subjects(IrModule module) {
        List<IrFunction> functions = new ArrayList<>();
        for (IrFunction function : module.functions()) {
            if (!function.isDeclaration() && !function.attributes().has("optnone")) {
                functions.add(function);
            }
        }
        return functions;
    }

    /** Makes use of a function's {@code noalias} arguments, which inlining it would forget. */
    static void useAliasing(IrFunction function) {
        LoopRotation.run(function);
        simplify(function);
        LoadForwarding.run(function);
        InvariantHoisting.run(function);
        simplify(function);
    }

    /** Puts variables in registers, then folds values and branches until little is left to gain. */
    static void simplify(IrFunction function) {
        UnreachableBlocks.run(function);
        AllocaPromotion.run(function, 0);
        for (int round = 0; round < MOST_ROUNDS; round++) {
            Interruption.check();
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
}
