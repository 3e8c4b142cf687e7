package dev.wavesmith.compiler;

import dev.wavesmith.base.Source;
import java.util.List;

/**
 * What to compile for, and how. Start from {@link #of}.
 *
 * @param libraries device libraries, as text or bitcode, from which to take what the module lacks
 * @param optimizes whether to run the optimising passes first, for IR that no optimiser has seen
 * @param scalarizesGlobalLoads whether a uniform load may be scalar outside the constant address space
 */
public record CompileOptions(
        TargetRequest target,
        OutputKind kind,
        List<Source> libraries,
        boolean optimizes,
        boolean scalarizesGlobalLoads,
        PassObserver observer,
        ModuleDefaults defaults) {
    public CompileOptions {
        libraries = List.copyOf(libraries);
    }

    /** The options that llc has by default. */
    public static CompileOptions of(TargetRequest target, OutputKind kind) {
        return new CompileOptions(target, kind, List.of(), false, true, PassObserver.NONE, ModuleDefaults.NONE);
    }

    public CompileOptions withLibraries(List<Source> value) {
        return new CompileOptions(target, kind, value, optimizes, scalarizesGlobalLoads, observer, defaults);
    }

    public CompileOptions withOptimization(boolean value) {
        return new CompileOptions(target, kind, libraries, value, scalarizesGlobalLoads, observer, defaults);
    }

    public CompileOptions withScalarGlobalLoads(boolean value) {
        return new CompileOptions(target, kind, libraries, optimizes, value, observer, defaults);
    }

    public CompileOptions withObserver(PassObserver value) {
        return new CompileOptions(target, kind, libraries, optimizes, scalarizesGlobalLoads, value, defaults);
    }

    public CompileOptions withDefaults(ModuleDefaults value) {
        return new CompileOptions(target, kind, libraries, optimizes, scalarizesGlobalLoads, observer, value);
    }
}
