package dev.wavesmith.api.ir;

import dev.wavesmith.api.GpuTarget;
import dev.wavesmith.api.Input;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrVerifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a module of kernels and functions, for {@link dev.wavesmith.api.GpuCompiler} to compile for any target. */
public final class ModuleBuilder {
    private final String name;
    private final Symbols symbols;
    private final Map<String, Body> bodies = new LinkedHashMap<>();

    /** Starts an empty module, with the name that diagnostics give it. */
    public ModuleBuilder(String name) {
        this.name = name;
        symbols = new Symbols(name, null);
    }

    /**
     * Starts an empty module for one target, which it must then be compiled for. {@link FunctionBuilder#matrixCore} needs
     * that, and inline assembly is checked as it is added.
     */
    public ModuleBuilder(String name, GpuTarget target) {
        this.name = name;
        symbols = new Symbols(name, Objects.requireNonNull(target));
    }

    /**
     * Leaves out the lines of Java that each instruction otherwise carries into the code's line table. Building is then
     * faster, and the code's bytes do not change when the Java is moved.
     *
     * @return this builder
     * @throws IllegalStateException if the module already has an instruction
     */
    public ModuleBuilder omitSourceLines() {
        symbols.lines.omit();
        return this;
    }

    /** Adds a kernel. */
    public FunctionBuilder kernel(String kernel) {
        return add(kernel, true, null);
    }

    /** Adds a function that returns nothing. */
    public FunctionBuilder function(String function) {
        return add(function, false, null);
    }

    /** Adds a function that returns a value. */
    public FunctionBuilder function(String function, Type<?> result) {
        return add(function, false, Objects.requireNonNull(result));
    }

    private FunctionBuilder add(String function, boolean isKernel, @Nullable Type<?> result) {
        symbols.requireUnbuilt();
        Body body = new Body(symbols, function, isKernel, result);
        if (function.startsWith("llvm.") || bodies.putIfAbsent(Symbols.spelled(function), body) != null) {
            throw new IllegalArgumentException("the name " + function + " is taken");
        }
        return new FunctionBuilder(symbols, body);
    }

    /**
     * Finishes the module, to which nothing can be added afterwards. A kernel or function that has no result returns at
     * the end of its current block. The input's {@linkplain Input#text text} is the module as LLVM IR, which is what the
     * lines of diagnostics refer to.
     *
     * @throws IllegalStateException if a block has no end, a phi lacks an entry, or a jump that was added later leads
     *     around a value to its use. The message names the lines of Java.
     */
    public Input build() {
        symbols.requireUnbuilt();
        bodies.values().forEach(Body::finish);
        symbols.markBuilt();
        bodies.values().forEach(body -> Paths.verify(body.function()));
        ByteSink text = new ByteSink();
        IrPrinter.print(symbols.module, text);
        try {
            IrVerifier.verify(symbols.module);
        } catch (InputException fault) {
            throw new IllegalStateException(located(fault, text.toArray()).getMessage());
        }
        return Input.of(name, text.toArray());
    }

    /** Only the text has lines to show. */
    private InputException located(InputException fault, byte[] text) {
        try {
            IrReader.read(new Source(name, text));
            return fault;
        } catch (InputException withLine) {
            return withLine;
        }
    }
}
