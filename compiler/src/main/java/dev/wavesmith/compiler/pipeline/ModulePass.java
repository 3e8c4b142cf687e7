package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.base.InputException;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.llvm.Inliner;
import dev.wavesmith.compiler.llvm.UnusedGlobals;
import dev.wavesmith.compiler.llvm.lower.Constructors;
import dev.wavesmith.compiler.llvm.lower.ModeChanges;
import dev.wavesmith.compiler.llvm.lower.OperationExpansion;
import dev.wavesmith.compiler.llvm.lower.VariadicLowering;
import dev.wavesmith.compiler.llvm.optimize.DeviceLibraries;
import dev.wavesmith.compiler.llvm.optimize.OpenClPrintf;
import dev.wavesmith.compiler.llvm.optimize.Optimizer;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrVerifier;
import dev.wavesmith.isa.Target;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CancellationException;

/** The passes that the whole module goes through, in order, before each function goes through every {@link Pass}. */
public enum ModulePass {
    /** Turns OpenCL's printf into calls of the device library, takes from libraries what the module lacks, and pins what depends on the rounding mode. */
    LINK,
    INLINE_CALLS,
    FOLD_LAUNCH_FACTS,
    UNROLL_LOOPS,
    ROTATE_LOOPS,
    HOIST_INVARIANTS,
    UNROLL_PARTIALLY,
    SHARE_ADDRESSES,
    /** The last of the passes, from {@link #INLINE_CALLS} on, that only {@code --optimize} runs. */
    OPTIMIZE,
    ADD_CONSTRUCTOR_KERNELS,
    EXPAND_OPERATIONS,
    INLINE,
    LOWER_VARIADICS;

    /** The name by which options refer to it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Runs the passes from {@code first} to {@code last}. */
    public static void run(ModulePass first, ModulePass last, IrModule module, Target target, CompileOptions options) {
        for (ModulePass pass : EnumSet.range(first, last)) {
            pass.run(module, target, options);
        }
    }

    /** Runs the pass, if the options ask for it, under the eyes of their observer. */
    private void run(IrModule module, Target target, CompileOptions options) {
        if (this != LINK && compareTo(OPTIMIZE) <= 0 && !options.optimizes()) {
            return;
        }
        long start = System.nanoTime();
        try {
            apply(module, target, options);
        } catch (InputException | CancellationException expected) {
            throw expected;
        } catch (RuntimeException fault) {
            InputException report = module.source().error(-1, "internal error in the pass " + label() + ": " + fault);
            report.initCause(fault);
            throw report;
        }
        PassObserver observer = options.observer();
        if (observer != PassObserver.NONE) {
            observer.passRan(label(), "", System.nanoTime() - start, () -> IrPrinter.toText(module));
        }
        if (observer.wantsVerification()) {
            IrVerifier.verify(module);
        }
    }

    private void apply(IrModule module, Target target, CompileOptions options) {
        switch (this) {
            case LINK -> {
                OpenClPrintf.run(module);
                if (options.optimizes()) {
                    Optimizer.overruleLevelZero(module);
                }
                Set<IrFunction> taken = options.libraries().isEmpty()
                        ? null
                        : DeviceLibraries.link(module, options.libraries(), target);
                if (options.internalizes()) {
                    // Not before linking: a library may call the module's functions.
                    UnusedGlobals.internalize(module);
                }
                // Before anything is folded, shared or moved.
                ModeChanges.run(module);
                if (taken != null) {
                    DeviceLibraries.inline(module, taken);
                }
            }
            case INLINE_CALLS -> Optimizer.inlineCalls(module);
            case FOLD_LAUNCH_FACTS -> Optimizer.foldLaunchFacts(module, target);
            case UNROLL_LOOPS -> Optimizer.unrollLoops(module);
            case ROTATE_LOOPS -> Optimizer.rotateLoops(module);
            case HOIST_INVARIANTS -> Optimizer.hoistInvariants(module);
            case UNROLL_PARTIALLY -> Optimizer.unrollPartially(module);
            case SHARE_ADDRESSES -> Optimizer.shareAddresses(module);
            case OPTIMIZE -> Optimizer.finish(module, target);
            case ADD_CONSTRUCTOR_KERNELS -> Constructors.run(module);
            case EXPAND_OPERATIONS -> OperationExpansion.run(module, target);
            case LOWER_VARIADICS -> VariadicLowering.run(module);
            case INLINE -> {
                Inliner.run(module);
                UnusedGlobals.run(module, false);
            }
        }
    }
}
