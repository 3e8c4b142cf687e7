package dev.wavesmith.compiler;

import dev.wavesmith.base.Source;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to compile for, and how. Start from {@link #of}.
 *
 * @param libraries device libraries, as text or bitcode, from which to take what the module lacks
 * @param optimizes whether to run the optimising passes first, for IR that no optimiser has seen
 * @param scalarizesGlobalLoads whether a uniform load may be scalar outside the constant address space
 * @param includeDirectory where the names of files that inline assembly includes start; null if it may read none
 */
public record CompileOptions(
        TargetRequest target,
        OutputKind kind,
        List<Source> libraries,
        boolean optimizes,
        boolean scalarizesGlobalLoads,
        PassObserver observer,
        ModuleDefaults defaults,
        @Nullable Path includeDirectory) {
    public CompileOptions {
        libraries = List.copyOf(libraries);
    }

    /** The options that llc has by default. */
    public static CompileOptions of(TargetRequest target, OutputKind kind) {
        return new CompileOptions(target, kind, List.of(), false, true, PassObserver.NONE, ModuleDefaults.NONE, null);
    }

    public CompileOptions withLibraries(List<Source> value) {
        return new CompileOptions(
                target, kind, value, optimizes, scalarizesGlobalLoads, observer, defaults, includeDirectory);
    }

    public CompileOptions withOptimization(boolean value) {
        return new CompileOptions(
                target, kind, libraries, value, scalarizesGlobalLoads, observer, defaults, includeDirectory);
    }

    public CompileOptions withScalarGlobalLoads(boolean value) {
        return new CompileOptions(target, kind, libraries, optimizes, value, observer, defaults, includeDirectory);
    }

    public CompileOptions withObserver(PassObserver value) {
        return new CompileOptions(
                target, kind, libraries, optimizes, scalarizesGlobalLoads, value, defaults, includeDirectory);
    }

    public CompileOptions withDefaults(ModuleDefaults value) {
        return new CompileOptions(
                target, kind, libraries, optimizes, scalarizesGlobalLoads, observer, value, includeDirectory);
    }

    public CompileOptions withIncludeDirectory(Path value) {
        return new CompileOptions(target, kind, libraries, optimizes, scalarizesGlobalLoads, observer, defaults, value);
    }
}
