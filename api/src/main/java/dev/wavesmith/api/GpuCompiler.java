package dev.wavesmith.api;

import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/**
 * Compiles LLVM IR, as text or bitcode. Each method that compiles throws {@link WavesmithException} if the IR is
 * malformed, uses something unsupported, or asks for another wave size than the target has.
 */
public final class GpuCompiler {
    private final GpuTarget target;
    private final List<Input> libraries;
    private final boolean optimizes;

    private GpuCompiler(GpuTarget target, List<Input> libraries, boolean optimizes) {
        this.target = Objects.requireNonNull(target);
        this.libraries = libraries;
        this.optimizes = optimizes;
    }

    /** Makes a compiler that, like {@code llc}, expects IR which an optimiser has seen. */
    public static GpuCompiler of(GpuTarget target) {
        return new GpuCompiler(target, List.of(), false);
    }

    /** Returns this compiler, set to inline, simplify and unroll first, or not to. Generated IR usually wants it. */
    public GpuCompiler withOptimization(boolean on) {
        return new GpuCompiler(target, libraries, on);
    }

    /**
     * Returns this compiler with one more library of IR, such as {@code ocml.bc}. What a module only declares is taken
     * from the first library that defines it.
     */
    public GpuCompiler withLibrary(Input library) {
        return new GpuCompiler(target, Calls.appended(libraries, library), optimizes);
    }

    /** Compiles to a linked code object, whose bytes {@code hipModuleLoadData} takes. */
    public GpuCode compile(Input ir) {
        return new GpuCode(ir.name(), run(ir, OutputKind.CODE_OBJECT), target, ir);
    }

    /** Compiles to a relocatable object, for {@link GpuCode#link}. */
    public GpuCode compileToObject(Input ir) {
        return new GpuCode(ir.name(), run(ir, OutputKind.OBJECT), target, ir);
    }

    /** Compiles to assembly, which {@link GpuAssembler} and LLVM's assembler accept. */
    public String compileToAssembly(Input ir) {
        return new String(run(ir, OutputKind.ASSEMBLY), StandardCharsets.UTF_8);
    }

    private byte[] run(Input ir, OutputKind kind) {
        return Calls.onDeepStack(ir.name(), () -> {
            CompileOptions options = CompileOptions.of(target.request(), kind)
                    .withLibraries(libraries.stream().map(Input::source).toList())
                    .withOptimization(optimizes);
            return IrCompiler.compile(ir.source(), options);
        });
    }
}
