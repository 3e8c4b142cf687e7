package dev.wavesmith.compiler;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What to compile for, and how. Start from {@link #of}.
 *
 * @param libraries device libraries, as text or bitcode, from which to take what the module lacks
 * @param optimizes whether to run the optimising passes first, for IR that no optimiser has seen
 * @param scalarizesGlobalLoads whether a uniform load may be scalar outside the constant address space
 * @param includeDirectory where the names of files that inline assembly includes start; null if it may read none
 * @param warnings takes each warning, from one thread at a time
 * @param internalizes whether the module is the whole program, so that only its kernels are called from outside
 */
public record CompileOptions(
        TargetRequest target,
        OutputKind kind,
        List<Source> libraries,
        boolean optimizes,
        boolean scalarizesGlobalLoads,
        PassObserver observer,
        ModuleDefaults defaults,
        @Nullable Path includeDirectory,
        Consumer<Diagnostic> warnings,
        boolean internalizes) {
    public CompileOptions {
        libraries = List.copyOf(libraries);
    }

    /** The options that llc has by default. */
    /** A class rather than a lambda, whose bootstrap would lengthen every cold start. */
    private static final Consumer<Diagnostic> IGNORED = new Consumer<>() {
        @Override
        public void accept(Diagnostic warning) {}
    };

    public static CompileOptions of(TargetRequest target, OutputKind kind) {
        return new CompileOptions(
                target, kind, List.of(), false, true, PassObserver.NONE, ModuleDefaults.NONE, null, IGNORED, false);
    }

    public CompileOptions withLibraries(List<Source> value) {
        return new CompileOptions(
                target,
                kind,
                value,
                optimizes,
                scalarizesGlobalLoads,
                observer,
                defaults,
                includeDirectory,
                warnings,
                internalizes);
    }

    public CompileOptions withOptimization(boolean value) {
        return new CompileOptions(
                target,
                kind,
                libraries,
                value,
                scalarizesGlobalLoads,
                observer,
                defaults,
                includeDirectory,
                warnings,
                internalizes);
    }

    public CompileOptions withScalarGlobalLoads(boolean value) {
        return new CompileOptions(
                target,
                kind,
                libraries,
                optimizes,
                value,
                observer,
                defaults,
                includeDirectory,
                warnings,
                internalizes);
    }

    public CompileOptions withObserver(PassObserver value) {
        return new CompileOptions(
                target,
                kind,
                libraries,
                optimizes,
                scalarizesGlobalLoads,
                value,
                defaults,
                includeDirectory,
                warnings,
                internalizes);
    }

    public CompileOptions withDefaults(ModuleDefaults value) {
        return new CompileOptions(
                target,
                kind,
                libraries,
                optimizes,
                scalarizesGlobalLoads,
                observer,
                value,
                includeDirectory,
                warnings,
                internalizes);
    }

    public CompileOptions withIncludeDirectory(Path value) {
        return new CompileOptions(
                target,
                kind,
                libraries,
                optimizes,
                scalarizesGlobalLoads,
                observer,
                defaults,
                value,
                warnings,
                internalizes);
    }

    public CompileOptions withWarnings(Consumer<Diagnostic> value) {
        return new CompileOptions(
                target,
                kind,
                libraries,
                optimizes,
                scalarizesGlobalLoads,
                observer,
                defaults,
                includeDirectory,
                value,
                internalizes);
    }

    public CompileOptions withInternalization(boolean value) {
        return new CompileOptions(
                target,
                kind,
                libraries,
                optimizes,
                scalarizesGlobalLoads,
                observer,
                defaults,
                includeDirectory,
                warnings,
                value);
    }
}
