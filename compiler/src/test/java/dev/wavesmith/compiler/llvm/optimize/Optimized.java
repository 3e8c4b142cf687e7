package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.compiler.pipeline.ModulePass;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrVerifier;
import dev.wavesmith.isa.Target;

/** Runs the optimiser's passes for a test. */
final class Optimized {
    private Optimized() {}

    static void run(IrModule module, String processor) {
        CompileOptions options = CompileOptions.of(new TargetRequest("", processor, ""), OutputKind.ASSEMBLY);
        ModulePass.run(
                ModulePass.INLINE_CALLS,
                ModulePass.OPTIMIZE,
                module,
                Target.of(processor),
                options.withOptimization(true));
        IrVerifier.verify(module);
    }

    static String text(String text, String processor) {
        IrModule module = IrReader.read(Source.of("test.ll", text));
        run(module, processor);
        return IrPrinter.toText(module);
    }

    static String text(String text) {
        return text(text, "gfx1100");
    }
}
