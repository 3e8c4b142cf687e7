package dev.wavesmith.api;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Assembles source in LLVM's syntax. Each method that assembles throws {@link WavesmithException}, with every error in
 * the source, if there is one.
 */
public final class GpuAssembler {
    private final GpuTarget target;
    private final List<Path> includeDirectories;
    private final List<Map.Entry<String, Long>> symbols;
    private final Consumer<? super Diagnostic> warnings;

    private GpuAssembler(
            GpuTarget target,
            List<Path> includeDirectories,
            List<Map.Entry<String, Long>> symbols,
            Consumer<? super Diagnostic> warnings) {
        this.target = Objects.requireNonNull(target);
        this.includeDirectories = includeDirectories;
        this.symbols = symbols;
        this.warnings = Objects.requireNonNull(warnings);
    }

    /** Makes an assembler that reads no files and drops warnings. */
    public static GpuAssembler of(GpuTarget target) {
        return new GpuAssembler(target, List.of(), List.of(), warning -> {});
    }

    /**
     * Returns this assembler with one more directory to search for {@code .include} and {@code .incbin}. Without any,
     * both are errors. With one, a source can read every file that the process can.
     */
    public GpuAssembler withIncludeDirectory(Path directory) {
        return new GpuAssembler(target, Calls.appended(includeDirectories, directory), symbols, warnings);
    }

    /** Returns this assembler with a symbol defined ahead of the source. */
    public GpuAssembler withSymbol(String name, long value) {
        return new GpuAssembler(target, includeDirectories, Calls.appended(symbols, Map.entry(name, value)), warnings);
    }

    /** Returns this assembler with a listener for the warnings about a source that assembles. The calling thread tells it. */
    public GpuAssembler withWarningListener(Consumer<? super Diagnostic> listener) {
        return new GpuAssembler(target, includeDirectories, symbols, listener);
    }

    /** Assembles to a linked code object, whose bytes {@code hipModuleLoadData} takes. */
    public GpuCode assemble(Input assembly) {
        return run(assembly, true);
    }

    /** Assembles to a relocatable object, for {@link GpuCode#link}. */
    public GpuCode assembleToObject(Input assembly) {
        return run(assembly, false);
    }

    private GpuCode run(Input input, boolean links) {
        Assembly assembly = Calls.onDeepStack(input.name(), () -> {
            Source source = input.source();
            return links
                    ? assembler(source).toCodeObject(source)
                    : assembler(source).toObject(source);
        });
        GpuCode code = new GpuCode(input.name(), Calls.here(assembly::bytes), target);
        Diagnostic.ofAll(assembly.diagnostics()).forEach(warnings);
        return code;
    }

    Assembler assembler(Source source) {
        Assembler assembler = target.assembler(source);
        if (includeDirectories.isEmpty()) {
            assembler.withoutFiles();
        }
        includeDirectories.forEach(assembler::includeDirectory);
        for (Map.Entry<String, Long> symbol : symbols) {
            assembler.define(symbol.getKey(), symbol.getValue());
        }
        return assembler;
    }
}
