package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.Contraction;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.ModuleDefaults;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.TargetRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** {@code wavesmith llc}. */
public final class LlcCommand implements Command {
    /** Switches that only choose between ways that LLVM has inside, and so mean nothing here. */
    private static final String[] IGNORED_FLAGS = {
        "global-isel",
        "new-reg-bank-select",
        "fast-isel",
        "enable-new-pm",
        "enable-misched",
        "enable-post-misched",
        "disable-verify",
        "asm-verbose",
        "amdgpu-enable-delay-alu",
        "amdgpu-sdwa-peephole",
        "amdgpu-dpp-combine",
        "amdgpu-load-store-vectorizer",
        "amdgpu-early-inline-all",
        "amdgpu-function-calls",
        "amdgpu-early-ifcvt",
        "amdgpu-bypass-slow-div",
        "amdgpu-scalar-ir-passes",
        "amdgpu-use-aa-in-codegen",
        "amdgpu-use-amdgpu-trackers",
        "amdgpu-use-divergent-register-indexing",
        "amdgpu-vgpr-index-mode",
        "amdgpu-mfma-vgpr-form",
        "amdgpu-opt-exec-mask-pre-ra",
        "amdgpu-opt-vgpr-liverange",
        "amdgpu-ir-lower-kernel-arguments",
        "amdgpu-enable-lower-module-lds",
        "amdgpu-spill-sgpr-to-vgpr",
        "amdgpu-spill-vgpr-to-agpr",
        "amdgpu-disable-loop-alignment",
        "amdgpu-disable-unclustered-high-rp-reschedule",
        "amdgpu-disable-clustered-low-occupancy-reschedule",
        "disable-promote-alloca-to-vector",
        "disable-promote-alloca-to-lds",
        "enable-ipra",
        "disable-peephole",
        "disable-block-placement",
        "verify-regalloc",
        // These permit optimisations, and so ask for nothing.
        "enable-no-nans-fp-math",
        "enable-no-infs-fp-math",
        "enable-no-signed-zeros-fp-math",
        "enable-no-trapping-fp-math",
        "enable-unsafe-fp-math"
    };

    private static final String[] DENORMAL_MODES = {"denormal-fp-math", "denormal-fp-math-f32"};

    private static final String[] IGNORED_VALUES = {
        "global-isel-abort",
        "amdgpu-atomic-optimizer-strategy",
        "amdgpu-sched-strategy",
        "relocation-model",
        "code-model",
        "misched",
        "amdgpu-lower-module-lds-strategy",
        "amdgpu-nsa-threshold",
        "amdgpu-max-memory-clause",
        "amdgpu-promote-alloca-to-vector-limit",
        "amdgpu-schedule-metric-bias"
    };

    @Override
    public Options options() {
        Options options = new Options(
                        "[options] [FILE]",
                        "Compiles LLVM IR, as text or bitcode, to AMD GPU assembly, an object or a loadable code object.")
                .value("mtriple", "TRIPLE", "the target triple; by default the module's, or amdgcn-amd-amdhsa")
                .value(
                        "mcpu",
                        "PROCESSOR",
                        "such as gfx1100 or gfx942:xnack-; by default the one that the functions name")
                .value("mattr", "FEATURES", "such as +wavefrontsize64,+cumode")
                .value("filetype", "asm|obj|hsaco|null", "what to write; asm by default")
                .value("o", "FILE", "where to write it; by default beside the input, or standard output")
                .value("O", "LEVEL", "0 to 3; every level gives the same code")
                .value("march", "amdgcn", "")
                .value(
                        "fp-contract",
                        "fast|on|off",
                        "fuse every product and sum, llvm.fmuladd too (the default), or only those marked contract")
                .flag("amdgpu-enable-vopd", "")
                .flag("amdgpu-internalize-symbols", "make every function internal that is no kernel")
                .value("amdhsa-code-object-version", "N", "4, 5 or 6, if the module does not say")
                .value("denormal-fp-math", "MODE", "ieee or preserve-sign, for functions that do not say")
                .value("denormal-fp-math-f32", "MODE", "likewise, for float alone")
                .value("link", "FILE", "take missing functions from this device library; may be repeated")
                .flag("optimize", "inline, simplify and unroll first, for IR that no optimiser has seen")
                .flag("emit-llvm", "write the IR after --link and --optimize, in place of code")
                .flag("amdgpu-scalarize-global-loads", "with =false, only loads of constant memory are scalar")
                .flag("verify-machineinstrs", "verify after each pass, and replay the register allocation")
                .value("print-after", "PASS,...", "print each function after these passes")
                .flag("time-passes", "print the time that each pass took");
        for (String name : IGNORED_FLAGS) {
            options.flag(name, "");
        }
        for (String name : IGNORED_VALUES) {
            options.value(name, "VALUE", "");
        }
        return options;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        arguments.integer("O", 2, 0, 3);
        String fileType = arguments.choice("filetype", "asm", "asm", "obj", "hsaco", "null");
        OutputKind kind = fileType.equals("asm")
                ? OutputKind.ASSEMBLY
                : fileType.equals("hsaco") ? OutputKind.CODE_OBJECT : OutputKind.OBJECT;
        if (arguments.flag("emit-llvm")) {
            if (kind != OutputKind.ASSEMBLY) {
                throw new CommandException("--emit-llvm writes text only, not -filetype=" + fileType);
            }
            kind = OutputKind.LLVM_IR;
        }
        arguments.choice("march", "amdgcn", "amdgcn");
        List<String> features = new ArrayList<>(arguments.values("mattr"));
        if (!arguments.flag("amdgpu-enable-vopd", true)) {
            features.add("-vopd");
        }
        TargetRequest target = new TargetRequest(
                arguments.value("mtriple", ""), arguments.value("mcpu", ""), String.join(",", features));
        boolean watches =
                arguments.flag("verify-machineinstrs") || arguments.has("print-after") || arguments.flag("time-passes");
        PassObserver observer = watches ? new Watcher(arguments, context) : PassObserver.NONE;
        List<Source> libraries = context.readAll(arguments.values("link"));
        CompileOptions options = CompileOptions.of(target, kind)
                .withLibraries(libraries)
                .withIncludeDirectory(context.path(""))
                .withOptimization(arguments.flag("optimize"))
                .withScalarGlobalLoads(arguments.flag("amdgpu-scalarize-global-loads", true))
                .withDefaults(defaults(arguments))
                .withWarnings(new Consumer<>() {
                    @Override
                    public void accept(Diagnostic warning) {
                        context.report(warning);
                    }
                })
                .withInternalization(arguments.flag("amdgpu-internalize-symbols"))
                .withObserver(observer);
        byte[] output = IrCompiler.compile(context.read(arguments.input()), options);
        if (!fileType.equals("null")) {
            context.write(
                    arguments.has("o") ? arguments.required("o") : defaultOutput(arguments.input(), kind), output);
        }
        if (observer instanceof Watcher watcher && arguments.flag("time-passes")) {
            watcher.printTimes();
        }
        return 0;
    }

    private static ModuleDefaults defaults(Arguments arguments) {
        Map<String, String> attributes = new LinkedHashMap<>();
        for (String mode : DENORMAL_MODES) {
            if (arguments.has(mode)) {
                attributes.put(mode, arguments.choice(mode, "ieee", "ieee", "preserve-sign", "dynamic"));
            }
        }
        long version = arguments.integer("amdhsa-code-object-version", ModuleDefaults.NONE.codeObjectVersion(), 4, 6);
        String contraction = arguments.choice("fp-contract", "on", "fast", "on", "off");
        return new ModuleDefaults((int) version, attributes, Contraction.valueOf(contraction.toUpperCase(Locale.ROOT)));
    }

    private static String defaultOutput(String input, OutputKind kind) {
        if (input.equals("-") || kind == OutputKind.LLVM_IR) {
            return "-";
        }
        String stem = input.endsWith(".ll") || input.endsWith(".bc") ? input.substring(0, input.length() - 3) : input;
        return stem + (kind == OutputKind.ASSEMBLY ? ".s" : kind == OutputKind.OBJECT ? ".o" : ".hsaco");
    }

    /** Serves the options that look inside the compiler. */
    private static final class Watcher implements PassObserver {
        private final Context context;
        private final boolean verifies;
        private final List<String> printed;
        private final Map<String, Long> nanoseconds = new LinkedHashMap<>();

        Watcher(Arguments arguments, Context context) {
            this.context = context;
            verifies = arguments.flag("verify-machineinstrs");
            printed = arguments.has("print-after")
                    ? List.of(String.join(",", arguments.values("print-after")).split(",", -1))
                    : List.of();
            for (String pass : printed) {
                if (!IrCompiler.passNames().contains(pass)) {
                    throw new CommandException("there is no pass '" + pass + "'; the passes are "
                            + String.join(", ", IrCompiler.passNames()));
                }
            }
        }

        @Override
        public boolean wantsVerification() {
            return verifies;
        }

        @Override
        public void passRan(String pass, String function, long time, Supplier<String> listing) {
            nanoseconds.merge(pass, time, Long::sum);
            if (printed.contains(pass)) {
                String subject = function.isEmpty() ? "the module" : "@" + function;
                context.err().print("; " + subject + " after " + pass + "\n" + listing.get());
            }
        }

        void printTimes() {
            nanoseconds.forEach((pass, time) ->
                    context.err().println(String.format(Locale.ROOT, "%10.3f ms  %s", time / 1e6, pass)));
        }
    }
}
