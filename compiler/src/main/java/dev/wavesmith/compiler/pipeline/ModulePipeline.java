package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.analysis.LatePasses;
import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.abi.CallConvention;
import dev.wavesmith.compiler.abi.CallGraph;
import dev.wavesmith.compiler.abi.FunctionModes;
import dev.wavesmith.compiler.abi.FunctionUse;
import dev.wavesmith.compiler.abi.InheritedModes;
import dev.wavesmith.compiler.abi.KernelInputs;
import dev.wavesmith.compiler.abi.LdsPlanner;
import dev.wavesmith.compiler.abi.RegisterBudgets;
import dev.wavesmith.compiler.abi.Signature;
import dev.wavesmith.compiler.code.emit.CompiledFunction;
import dev.wavesmith.compiler.code.emit.ModuleWriter;
import dev.wavesmith.compiler.llvm.lower.FunctionFeatures;
import dev.wavesmith.compiler.llvm.lower.TargetExpansion;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.InlineAssembly;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.Names;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Compiles a module. All functions are prepared as IR first, since what they refer to decides the layout of LDS and
 * each kernel's inputs. Then callees are compiled before their callers, which so know the registers that a call spares.
 */
public final class ModulePipeline {
    /** With fewer functions, starting threads costs more than it saves. */
    private static final int FEWEST_IN_PARALLEL = 32;

    private final IrModule module;
    private final Machine machine;

    private final Machines machines;

    private final Platform platform;
    private final CompileOptions options;
    private final PassObserver observer;
    private final Pass[] passes = Pass.values();
    private final Map<String, BitSet> clobbers = new ConcurrentHashMap<>();
    private final Map<FunctionUse, CompiledFunction> compiled = new ConcurrentHashMap<>();

    private final Map<FunctionUse, FunctionModes> modes = new HashMap<>();

    /** Each holds working arrays for one thread at a time. A lock-free queue would be slower to start. */
    private final Queue<LatePasses> idleLatePasses = new LinkedBlockingQueue<>();

    private ModulePipeline(IrModule module, Target target, Platform platform, CompileOptions options) {
        this.module = module;
        machines = new Machines(target, platform, options);
        machine = machines.common();
        this.platform = platform;
        this.options = options;
        this.observer = options.observer();
    }

    public static void run(IrModule module, Target target, Platform platform, Emitter out, CompileOptions options) {
        try {
            new ModulePipeline(module, target, platform, options).compile(out);
        } catch (UnsupportedException refusal) {
            throw module.source().error(refusal.positionOr(-1), String.valueOf(refusal.getMessage()));
        }
    }

    private void compile(Emitter out) {
        if (!module.assembly().isBlank()) {
            out.inlineAssembly(Names.decoded(module.assembly()));
        }
        FunctionFeatures.apply(module, machine, options.target().attributes());
        for (IrFunction function : List.copyOf(module.functions())) {
            TargetExpansion.run(function, machines.of(function));
        }
        ModulePass.run(
                ModulePass.ADD_CONSTRUCTOR_KERNELS, ModulePass.LOWER_VARIADICS, module, machine.target(), options);
        StatedSettings.checkCalls(module, machine.target(), options);

        for (IrFunction function : List.copyOf(module.functions())) {
            if (!function.isDeclaration()) {
                run(pipelineFor(function), 0, Pass.TRANSLATE.ordinal());
            }
        }
        CallGraph calls = new CallGraph(module, machine);
        List<FunctionUse> functions = calls.calleesFirst();
        Map<FunctionUse, Target> targets = new HashMap<>();
        for (FunctionUse use : functions) {
            modes.put(use, modesOf(use));
            targets.put(use, machines.of(use.function).target());
        }
        RegisterBudgets.grant(calls, modes, targets);
        InheritedModes.passDown(modes);
        LdsPlanner lds = new LdsPlanner(calls, modes, machine.isHsa(), observer);
        int threads = observer == PassObserver.NONE && functions.size() >= FEWEST_IN_PARALLEL
                ? Runtime.getRuntime().availableProcessors()
                : 1;
        if (threads > 1) {
            BackEndSchedule.run(functions, threads, use -> compile(use, calls, lds));
        } else {
            for (FunctionUse use : functions) {
                compile(use, calls, lds);
            }
        }
        new ModuleWriter(module, machine, out, compiled).write(platform, lds.shared(), observer);
    }

    private void compile(FunctionUse use, CallGraph calls, LdsPlanner lds) {
        // A new one: had it aged since the IR passes, the collector would keep all that it points to long after its
        // use.
        FunctionPipeline pipeline = pipelineFor(use.function);
        Machine own = machines.of(use.function);
        LatePasses idle = own == machine ? idleLatePasses.poll() : null;
        LatePasses latePasses = idle != null ? idle : new LatePasses(own.target());
        pipeline.startBackEnd(signature(use, calls, lds), latePasses);
        run(pipeline, Pass.TRANSLATE.ordinal(), passes.length);
        if (own == machine) {
            idleLatePasses.add(latePasses);
        }
        CompiledFunction function = pipeline.finish();
        if (function.usage().frameBytes > 0 && use.function.attributes().has("naked") && hasAssembly(use.function)) {
            throw located(new UnsupportedException("a naked function that needs a stack frame"), use.function);
        }
        if (options.kind() != OutputKind.ASSEMBLY) {
            function.listing().encodePlainCode(own.opcode(Key.S_GETPC_B64));
        }
        compiled.put(use, function);
        clobbers.put(use.function.name(), function.usage().clobbers);
    }

    private static boolean hasAssembly(IrFunction function) {
        return function.callsLastFirst().stream().anyMatch(call -> call.callee() instanceof InlineAssembly);
    }

    private FunctionPipeline pipelineFor(IrFunction function) {
        return new FunctionPipeline(function, machines.of(function), module.source(), clobbers);
    }

    private FunctionModes modesOf(FunctionUse use) {
        try {
            return new FunctionModes(use.function);
        } catch (UnsupportedException refusal) {
            throw located(refusal, use.function);
        }
    }

    private Signature signature(FunctionUse use, CallGraph calls, LdsPlanner lds) {
        try {
            Machine own = machines.of(use.function);
            CallingConvention convention = use.function.convention();
            KernelInputs inputs = convention.isEntryPoint() || CallConvention.isChained(convention)
                    ? new KernelInputs(use, own)
                    : null;
            for (FunctionUse callee : use.callsUnknownCode ? List.<FunctionUse>of() : use.callees) {
                if (machines.of(callee.function).maskDwords() != own.maskDwords()) {
                    throw new UnsupportedException(
                            "a call to @" + callee.function.name() + ", which has another wave size,");
                }
            }
            return new Signature(use, own, calls, Objects.requireNonNull(modes.get(use)), lds.layoutOf(use), inputs);
        } catch (UnsupportedException refusal) {
            throw located(refusal, use.function);
        }
    }

    private InputException located(UnsupportedException refusal, IrFunction function) {
        return module.source().error(refusal.positionOr(function.offset()), String.valueOf(refusal.getMessage()));
    }

    private void run(FunctionPipeline pipeline, int firstPass, int endPass) {
        for (int i = firstPass; i < endPass; i++) {
            Interruption.check();
            try {
                run(pipeline, passes[i]);
            } catch (InputException | CancellationException expected) {
                throw expected;
            } catch (UnsupportedException refusal) {
                throw located(refusal, pipeline.function);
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
