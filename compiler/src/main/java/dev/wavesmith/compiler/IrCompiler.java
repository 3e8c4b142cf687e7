package dev.wavesmith.compiler;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.compiler.llvm.lower.FloatContraction;
import dev.wavesmith.compiler.llvm.lower.FunctionFeatures;
import dev.wavesmith.compiler.pipeline.ModulePass;
import dev.wavesmith.compiler.pipeline.ModulePipeline;
import dev.wavesmith.compiler.pipeline.Pass;
import dev.wavesmith.compiler.pipeline.StatedSettings;
import dev.wavesmith.compiler.pipeline.TargetChoice;
import dev.wavesmith.compiler.target.NamedFeature;
import dev.wavesmith.ir.Intrinsic;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.isa.Key;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Compiles LLVM IR to AMD GPU code. Safe to call from many threads. */
public final class IrCompiler {
    private IrCompiler() {}

    /**
     * Loads the tables that every compilation needs, in the order in which it needs them, for a new process to do on a second
     * thread. Their classes need no others of ours to start, so the two threads cannot wait for each other.
     */
    public static void loadTables() {
        Intrinsic.of("llvm.fma");
        Key.S_NOP.text();
        NamedFeature.find("cumode");
        StatedSettings.knowsAttribute("naked");
    }

    /** Throws {@link dev.wavesmith.base.InputException} if the IR is malformed or uses something unsupported. */
    public static byte[] compile(Source source, TargetRequest request, OutputKind kind) {
        return compile(source, CompileOptions.of(request, kind));
    }

    /** Compiles text or bitcode. */
    public static byte[] compile(Source source, CompileOptions options) {
        IrModule module = IrReader.read(source);
        FunctionFeatures.addDefaults(module, options.defaults().functionAttributes());
        TargetChoice choice =
                TargetChoice.of(module, options.target(), options.defaults().codeObjectVersion());
        int version = choice.platform().codeObjectVersion();
        if (version != Platform.DEFAULT_CODE_OBJECT_VERSION && module.moduleFlag(TargetChoice.VERSION_FLAG, 0) == 0) {
            // Libraries find the implicit arguments by it.
            module.addModuleFlag(TargetChoice.VERSION_FLAG, 100 * version);
        }
        StatedSettings.check(module, choice.target(), options);
        // Before linking, since a library's algorithms depend on where they round.
        FloatContraction.run(module, options.defaults().contraction());
        ModulePass.run(ModulePass.LINK, ModulePass.OPTIMIZE, module, choice.target(), options);
        OutputKind kind = options.kind();
        if (kind == OutputKind.LLVM_IR) {
            ByteSink text = new ByteSink();
            IrPrinter.print(module, text);
            return text.toArray();
        }
        Emitter out = kind == OutputKind.ASSEMBLY
                ? Emitter.text(choice.target(), choice.platform())
                : Emitter.object(choice.target(), choice.platform(), options.includeDirectory());
        ModulePipeline.run(module, choice.target(), choice.platform(), out, options);
        byte[] bytes = out.finish();
        return kind == OutputKind.CODE_OBJECT ? Linker.link(List.of(CodeObject.read(source.name(), bytes))) : bytes;
    }

    /** The passes that the module and then each function go through, in order. */
    public static List<String> passNames() {
        return Stream.concat(
                        Arrays.stream(ModulePass.values()).map(ModulePass::label),
                        Arrays.stream(Pass.values()).map(Pass::label))
                .toList();
    }
}
