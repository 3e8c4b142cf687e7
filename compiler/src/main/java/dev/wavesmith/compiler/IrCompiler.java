package dev.wavesmith.compiler;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import dev.wavesmith.compiler.pipeline.ModulePipeline;
import dev.wavesmith.compiler.pipeline.Pass;
import dev.wavesmith.compiler.pipeline.TargetChoice;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrReader;
import java.util.Arrays;
import java.util.List;

/** Compiles LLVM IR to AMD GPU code. Safe to call from many threads. */
public final class IrCompiler {
    private IrCompiler() {}

    /** Throws {@link dev.wavesmith.base.InputException} if the IR is malformed or uses something unsupported. */
    public static byte[] compile(Source source, TargetRequest request, OutputKind kind) {
        return compile(source, request, kind, PassObserver.NONE);
    }

    public static byte[] compile(Source source, TargetRequest request, OutputKind kind, PassObserver observer) {
        IrModule module = IrReader.read(source);
        TargetChoice choice = TargetChoice.of(module, request);
        Emitter out = kind == OutputKind.ASSEMBLY
                ? Emitter.text(choice.target(), choice.platform())
                : Emitter.object(choice.target(), choice.platform());
        ModulePipeline.run(module, choice.target(), choice.platform(), out, observer);
        byte[] bytes = out.finish();
        return kind == OutputKind.CODE_OBJECT ? Linker.link(List.of(CodeObject.read(source.name(), bytes))) : bytes;
    }

    /** The passes that each function goes through, in order. */
    public static List<String> passNames() {
        return Arrays.stream(Pass.values()).map(Pass::label).toList();
    }
}
