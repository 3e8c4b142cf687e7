package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.analysis.LatePasses;
import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.base.InputException;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.abi.CallGraph;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.FunctionUse;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.LdsLayout;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.emit.CompiledFunction;
import dev.wavesmith.compiler.emit.ModuleWriter;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.isa.Target;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Compiles a module. All functions are prepared as IR first, since what they refer to decides the layout of LDS and
 * each kernel's inputs. Then callees are compiled before their callers, which so know the registers that a call spares.
 */
public final class ModulePipeline {
    /** With fewer functions, starting threads costs more than it saves. */
    private static final int FEWEST_IN_PARALLEL = 32;

    private final IrModule module;
    private final Machine machine;
    private final CompileOptions options;
    private final PassObserver observer;
    private final Pass[] passes = Pass.values();
    private final Map<IrFunction, FunctionPipeline> prepared = new ConcurrentHashMap<>();
    private final Map<String, BitSet> clobbers = new ConcurrentHashMap<>();
    private final Map<FunctionUse, CompiledFunction> compiled = new ConcurrentHashMap<>();

    /** Each holds working arrays for one thread at a time. */
    private final Queue<LatePasses> idleLatePasses = new ConcurrentLinkedQueue<>();

    private ModulePipeline(IrModule module, Target target, Platform platform, CompileOptions options) {
        this.module = module;
        this.machine = new Machine(target, platform, options.scalarizesGlobalLoads());
        this.options = options;
        this.observer = options.observer();
    }

    public static void run(IrModule module, Target target, Platform platform, Emitter out, CompileOptions options) {
        new ModulePipeline(module, target, platform, options).compile(platform, out);
    }

    private void compile(Platform platform, Emitter out) {
        if (!module.assembly().isBlank()) {
            out.inlineAssembly(module.assembly());
        }
        ModulePass.run(
                ModulePass.ADD_CONSTRUCTOR_KERNELS, ModulePass.LOWER_VARIADICS, module, machine.target(), options);

        for (IrFunction function : List.copyOf(module.functions())) {
            if (!function.isDeclaration()) {
                FunctionPipeline pipeline = new FunctionPipeline(function, machine, module.source(), clobbers);
                run(pipeline, 0, Pass.TRANSLATE.ordinal());
                prepared.put(function, pipeline);
            }
        }
        CallGraph calls = new CallGraph(module, machine);
        LdsLayout sharedLds = LdsLayout.shared(calls);
        List<FunctionUse> functions = calls.calleesFirst();
        int threads = observer == PassObserver.NONE && functions.size() >= FEWEST_IN_PARALLEL
                ? Runtime.getRuntime().availableProcessors()
                : 1;
        if (threads > 1) {
            BackEndSchedule.run(functions, threads, use -> compile(use, calls, sharedLds));
        } else {
            for (FunctionUse use : functions) {
                compile(use, calls, sharedLds);
            }
        }
        new ModuleWriter(module, machine, out, compiled).write(platform);
    }

    private void compile(FunctionUse use, CallGraph calls, LdsLayout sharedLds) {
        FunctionPipeline pipeline = Objects.requireNonNull(prepared.remove(use.function));
        LatePasses idle = idleLatePasses.poll();
        LatePasses latePasses = idle != null ? idle : new LatePasses(machine.target());
        pipeline.startBackEnd(signature(use, calls, sharedLds), latePasses);
        run(pipeline, Pass.TRANSLATE.ordinal(), passes.length);
        idleLatePasses.add(latePasses);
        CompiledFunction function = pipeline.finish();
        compiled.put(use, function);
        clobbers.put(use.function.name(), function.usage().clobbers);
    }

    private Signature signature(FunctionUse use, CallGraph calls, LdsLayout sharedLds) {
        try {
            FunctionModes modes = new FunctionModes(use.function);
            return use.function.convention().isEntryPoint()
                    ? new Signature(use, calls, modes, sharedLds.forKernel(use, calls), new KernelInputs(use, machine))
                    : new Signature(use, calls, modes, sharedLds, null);
        } catch (UnsupportedException refusal) {
            throw module.source().error(use.function.offset(), String.valueOf(refusal.getMessage()));
        }
    }

    private void run(FunctionPipeline pipeline, int firstPass, int endPass) {
        for (int i = firstPass; i < endPass; i++) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("the compilation was interrupted");
            }
            try {
                run(pipeline, passes[i]);
            } catch (InputException located) {
                throw located;
            } catch (UnsupportedException refusal) {
                throw module.source()
                        .error(refusal.positionOr(pipeline.function.offset()), String.valueOf(refusal.getMessage()));
            } catch (RuntimeException fault) {
                String place = "internal error in the pass " + passes[i].label() + " on @" + pipeline.function.name();
                InputException report = module.source().error(pipeline.function.offset(), place + ": " + fault);
                report.initCause(fault);
                throw report;
            }
        }
    }

    private void run(FunctionPipeline pipeline, Pass pass) {
        if (observer == PassObserver.NONE) {
            pipeline.run(pass);
            return;
        }
        long start = System.nanoTime();
        pipeline.run(pass);
        observer.passRan(
                pass.label(), pipeline.function.name(), System.nanoTime() - start, () -> pipeline.printAfter(pass));
        if (observer.wantsVerification()) {
            pipeline.verifyAfter(pass);
        }
    }
}
