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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/**
 * Compiles a module. All functions are prepared as IR first, since what they refer to decides the layout of LDS and
 * each kernel's inputs. Then callees are compiled before their callers, which so know the registers that a call spares.
 */
public final class ModulePipeline {
    private final IrModule module;
    private final Machine machine;
    private final CompileOptions options;
    private final PassObserver observer;
    private final Pass[] passes = Pass.values();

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
        LatePasses latePasses = new LatePasses(machine.target());
        Map<String, BitSet> clobbers = new HashMap<>();
        Map<IrFunction, FunctionPipeline> prepared = new HashMap<>();
        for (IrFunction function : List.copyOf(module.functions())) {
            if (!function.isDeclaration()) {
                FunctionPipeline pipeline =
                        new FunctionPipeline(function, machine, module.source(), latePasses, clobbers);
                run(pipeline, 0, Pass.TRANSLATE.ordinal());
                prepared.put(function, pipeline);
            }
        }
        CallGraph calls = new CallGraph(module, machine);
        LdsLayout sharedLds = LdsLayout.shared(calls);
        Map<FunctionUse, CompiledFunction> compiled = new LinkedHashMap<>();
        for (FunctionUse use : calls.calleesFirst()) {
            FunctionPipeline pipeline = Objects.requireNonNull(prepared.remove(use.function));
            pipeline.setSignature(signature(use, calls, sharedLds));
            run(pipeline, Pass.TRANSLATE.ordinal(), passes.length);
            CompiledFunction function = pipeline.finish();
            compiled.put(use, function);
            clobbers.put(use.function.name(), function.usage().clobbers);
        }
        new ModuleWriter(module, machine, out, compiled).write(platform);
    }

    private Signature signature(FunctionUse use, CallGraph calls, LdsLayout sharedLds) {
        try {
            FunctionModes modes = new FunctionModes(use.function);
            return use.function.convention().isEntryPoint()
                    ? new Signature(
                            use, calls, modes, sharedLds.forKernel(use, calls), new KernelInputs(use, machine))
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
                throw module.source().error(refusal.positionOr(pipeline.function.offset()), String.valueOf(refusal.getMessage()));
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
