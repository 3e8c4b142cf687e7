package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Expression;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.Origin;
import dev.wavesmith.assembler.emit.Position;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.instruction.InstructionParser;
import dev.wavesmith.assembler.instruction.SyntaxException;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.isa.Instruction;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a source statement by statement into an object emitter. A faulty statement is reported and skipped. */
public final class SourceAssembler {
    /** Where an instruction lies in the object, and where in the source. */
    public record Located(Position position, Place place) {}

    private final Session session;
    private final Cursor in;
    private final ObjectEmitter emitter;
    private final @Nullable Listing listing;
    private final Conditionals conditionals;
    private final Macros macros;
    private final DataDirectives data;
    private final SectionDirectives sections;
    private final SymbolDirectives symbols;
    private final KernelDirectives kernels;
    private final MetadataDirectives metadata;
    private final DebugDirectives debug;
    private @Nullable List<Located> located;
    private @Nullable BiConsumer<String, Place> expansions;
    private boolean ended;

    public SourceAssembler(Source source, ObjectEmitter emitter, @Nullable Listing listing) {
        this.emitter = emitter;
        this.listing = listing;
        session = new Session(source, emitter, listing);
        in = session.in;
        conditionals = new Conditionals(session);
        macros = new Macros(session, conditionals);
        data = new DataDirectives(session);
        sections = new SectionDirectives(session);
        symbols = new SymbolDirectives(session);
        kernels = new KernelDirectives(session);
        metadata = new MetadataDirectives(session);
        debug = new DebugDirectives(session);
    }

    /** Lets the source include files. */
    public void allowFiles(SearchPath searchPath) {
        session.searchPath = searchPath;
    }

    public void describeSource() {
        debug.describeSource();
    }

    public void define(String name, long value) {
        assign(name, Expression.of(value));
    }

    /** A list that will hold the place of every instruction. */
    public List<Located> locateInstructions() {
        located = new ArrayList<>();
        return located;
    }

    /** Hands over the text of each instruction, with numbers for its registers, and does not assemble it. */
    public void expandInstructions(BiConsumer<String, Place> reader) {
        expansions = reader;
    }

    public List<Diagnostic> diagnostics() {
        return session.diagnostics;
    }

    public boolean failed() {
        return session.failed;
    }

    /** What {@code .print} printed. */
    public String printed() {
        return session.printed.toString();
    }

    /** Reads the whole source. */
    public void read() {
        Origin outer = emitter.origin();
        emitter.setOrigin(session.input);
        try {
            while (!ended && session.input.nextStatement(false)) {
                if (in.at < in.end) {
                    guardedStatement();
                }
            }
            reportWhatIsLeftOpen();
        } catch (InputException fatal) {
            fail(fatal);
        }
        emitter.setOrigin(outer);
    }

    /** Lays the object out and completes what waited for that. Returns the object if it is wanted and there is no error. */
    public byte @Nullable [] finish(boolean wantsObject) {
        try {
            emitter.layOut();
            kernels.finish();
            debug.finish();
            return wantsObject && !session.failed ? emitter.finish() : null;
        } catch (InputException fatal) {
            fail(fatal);
        } catch (AssemblyException fault) {
            fail(new InputException(emitter.origin().error(String.valueOf(fault.getMessage()))));
        }
        return null;
    }

    /** Completes a fragment of a larger program, whose descriptors cannot wait for the layout. */
    void finishFragment() {
        kernels.finish();
    }

    private void fail(InputException fatal) {
        session.failed = true;
        session.diagnostics.addAll(fatal.diagnostics());
    }

    private void reportWhatIsLeftOpen() {
        Place conditional = conditionals.unclosed();
        if (conditional != null && !ended) {
            session.error(conditional, "this has no matching .endif");
        }
        for (Map.Entry<Long, SymbolState> entry : session.symbols.openNumbered().entrySet()) {
            if (entry.getValue().origin instanceof Place use) {
                session.error(use, "there is no later label " + entry.getKey());
            }
        }
    }

    private void guardedStatement() {
        if (expansions != null) {
            // Nobody reads them, and too many would end the reading.
            session.diagnostics.clear();
        }
        try {
            statement();
        } catch (AssemblyException fault) {
            session.report(fault);
        } catch (SyntaxException fault) {
            session.error(session.input.place(fault.offset()), String.valueOf(fault.getMessage()));
        }
    }

    private void statement() {
        if (conditionals.isSkipping()) {
            if (in.peek() == '.') {
                conditionals.handle(in.directiveName());
            }
            return;
        }
        while (in.at < in.end) {
            int start = in.at;
            int first = in.text[start];
            if (first == '"') {
                in.stringBytes();
            } else {
                in.skipName();
            }
            int nameEnd = in.at;
            int next = in.peek();
            boolean isLabel = next == ':' && in.ahead(1) != ':';
            boolean isAssignment = next == '=' && in.ahead(1) != '=' && !kernels.isInBlock();
            if (isLabel && nameEnd > start) {
                label(start);
                in.at = in.peek() == '#' ? in.end : in.at;
            } else if (!Syntax.isNameStart(first) && !(isAssignment && first == '"')) {
                throw new AssemblyException(start, "expected an instruction, a directive or a label");
            } else if (first != '.' && !isAssignment && macros.isEmpty() && !kernels.isInBlock()) {
                instruction(start);
                return;
            } else {
                in.at = start;
                namedStatement(in.name(), start, isAssignment);
                return;
            }
        }
    }

    private void label(int start) {
        in.at = start;
        boolean numbered = Character.isDigit(in.peek());
        SymbolState symbol =
                numbered ? session.symbols.defineNumbered(session.expressions.nextNumber()) : emitter.symbol(in.name());
        in.expect(':');
        emitter.label(symbol);
        if (listing != null) {
            listing.text.label(symbol);
        }
    }

    private void namedStatement(String name, int start, boolean isAssignment) {
        if (isAssignment) {
            in.expect('=');
            assignment(name);
            return;
        }
        String directive = name.startsWith(".") ? name.toLowerCase(Locale.ROOT) : "";
        if (conditionals.handle(directive) || macros.call(name) || macros.handle(directive) || control(directive)) {
            return;
        }
        if (kernels.isInBlock()) {
            kernels.handleInBlock(name);
        } else if (directive.isEmpty()) {
            instruction(start);
            return;
        } else if (data.handleIntegers(directive) || metadata.handle(directive)) {
            in.expectEnd();
            return;
        } else if (!(symbols.handle(directive)
                || sections.handle(directive)
                || data.handle(directive)
                || kernels.handle(directive)
                || debug.handle(directive))) {
            throw new AssemblyException(start, "unknown directive '" + name + "'");
        }
        in.expectEnd();
        if (listing != null) {
            listing.text.line(in.textFrom(start));
        }
    }

    /** Handles the directives that steer the assembler and emit nothing. */
    private boolean control(String directive) {
        switch (directive) {
            case ".set", ".equ", ".equiv" -> {
                String name = in.name();
                in.expect(',');
                if (directive.equals(".equiv") && session.symbols.isDefined(name)) {
                    throw new AssemblyException("symbol '" + name + "' is already defined");
                }
                assignment(name);
            }
            case ".include" -> {
                Source file = session.readNamedFile();
                in.expectEnd();
                session.input.include(Source.ofText(file.name(), file.bytes()), session.input.frozen());
            }
            case ".error", ".err", ".abort" -> {
                ended = directive.equals(".abort");
                throw new AssemblyException(in.peek() == '"' ? in.string() : directive + " was reached");
            }
            case ".warning" -> session.warn(-1, in.atEnd() ? ".warning was reached" : in.string());
            case ".print" -> session.printed.append(in.string()).append('\n');
            case ".end" -> ended = true;
            default -> {
                return false;
            }
        }
        in.expectEnd();
        return true;
    }

    private void assignment(String name) {
        Expression value = session.expressions.next();
        in.expectEnd();
        if (!name.equals(".")) {
            assign(name, value);
            return;
        }
        emitter.advanceTo(value, 0);
        if (listing != null) {
            listing.text.line(".org " + Syntax.expression(value));
        }
    }

    private void assign(String name, Expression value) {
        SymbolState symbol = session.symbols.assign(name, value);
        if (listing != null) {
            listing.text.assign(symbol, value);
        }
    }

    private void instruction(int start) {
        if (expansions != null) {
            String text = new String(in.text, start, in.end - start, StandardCharsets.UTF_8);
            expansions.accept(RegisterNumbers.resolve(text, session.expressions), session.input.place(start));
            return;
        }
        InstructionParser parser = session.instructions();
        Instruction instruction = parser.parse(in.text, start, in.end);
        String warning = parser.warning();
        if (warning != null) {
            session.warn(parser.warningOffset(), warning);
        }
        debug.beforeInstruction();
        SectionBuffer section = emitter.current();
        if (located != null) {
            located.add(new Located(section.here(), session.input.place(start)));
        }
        int from = section.bytes().size();
        Expression operand = (Expression) parser.unresolved();
        if (operand == null) {
            emitter.instruction(instruction);
        } else {
            emitter.instruction(instruction, operand, parser.unresolvedBytes());
        }
        session.symbols.registerCounts.noteInstruction(
                section, from, section.bytes().size());
        if (listing != null) {
            listing.instruction(instruction, operand, operand == null ? 0 : parser.unresolvedBytes());
        }
    }
}
