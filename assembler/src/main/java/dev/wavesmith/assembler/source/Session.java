package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.instruction.InstructionParser;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What all the parts of the assembler share while one source is read. */
final class Session {

    final Input input;
    final Cursor in;
    final ObjectEmitter emitter;
    final Symbols symbols;
    final ExpressionParser expressions;
    final @Nullable Listing listing;
    final List<Diagnostic> diagnostics = new ArrayList<>();
    final StringBuilder printed = new StringBuilder();
    boolean failed;

    /** Null if the source may not read files. */
    @Nullable
    SearchPath searchPath;

    private @Nullable InstructionParser instructions;

    Session(Source source, ObjectEmitter emitter, @Nullable Listing listing) {
        this.emitter = emitter;
        this.listing = listing;
        input = new Input(source);
        in = input.cursor;
        symbols = new Symbols(emitter);
        expressions = new ExpressionParser(in, emitter, symbols, listing);
    }

    InstructionParser instructions() {
        if (instructions == null) {
            instructions = new InstructionParser(emitter.target(), expressions);
        }
        return instructions;
    }

    void retarget(Target target) {
        emitter.retarget(target, emitter.platform());
        symbols.registerCounts.retarget(target);
        instructions = null;
    }

    void report(AssemblyException fault) {
        error(input.place(fault.offset()), String.valueOf(fault.getMessage()));
    }

    void error(Place place, String message) {
        failed = true;
        add(place.error(message));
    }

    void warn(int offset, String message) {
        add(input.place(offset).describe(Severity.WARNING, message));
    }

    private void add(List<Diagnostic> chain) {
        diagnostics.addAll(chain);
        if (diagnostics.size() > Diagnostic.MOST) {
            throw new InputException(input.error("giving up after " + Diagnostic.MOST + " messages"));
        }
    }

    /** The value of an expression once the whole source is read and laid out. */
    long finalValue(Expression expression) {
        if (expressions.resolved(expression) instanceof Expression.Constant constant) {
            return constant.value();
        }
        throw new AssemblyException("this value cannot be worked out" + ExpressionParser.reason(expression));
    }

    /** Reads the file that the string at the cursor names. */
    Source readNamedFile() {
        int start = in.start();
        String name = in.string();
        if (searchPath == null) {
            throw new AssemblyException(start, "this source may not read files");
        }
        return searchPath.read(name, input, start);
    }
}
