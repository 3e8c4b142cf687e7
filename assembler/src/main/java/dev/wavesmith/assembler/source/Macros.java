package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.source.Input.Body;
import dev.wavesmith.assembler.source.MacroArguments.Parameter;
import dev.wavesmith.assembler.source.MacroTable.Macro;
import dev.wavesmith.base.ByteSink;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Macros and repetitions: their definition, and the substitution of arguments into their bodies. */
final class Macros {
    private static final List<String> REPETITIONS = List.of(".rept", ".rep", ".irp", ".irpc");

    private static final int MOST_PARAMETERS = 1000;

    /** The texts of a repetition, made one at a time. */
    private final class Repetition implements Iterator<byte[]> {
        private final Body body;
        private final List<Parameter> parameters;
        private final List<String> values;
        private final long count;
        private final long serial;
        private long done;

        Repetition(Body body, List<Parameter> parameters, List<String> values, long count) {
            this.body = body;
            this.parameters = parameters;
            this.values = values;
            this.count = count;
            serial = parameters.isEmpty() ? -1 : table.expansions;
        }

        @Override
        public boolean hasNext() {
            return done < count;
        }

        @Override
        public byte[] next() {
            List<String> value = parameters.isEmpty() ? List.of() : List.of(values.get((int) done));
            return substitute(body, parameters, value, serial, done++);
        }
    }

    private final Session session;
    private final Cursor in;
    private final Conditionals conditionals;
    private final MacroArguments arguments;
    private final MacroTable table;

    Macros(Session session, Conditionals conditionals) {
        this.session = session;
        this.conditionals = conditionals;
        in = session.in;
        table = session.emitter.macros();
        arguments = new MacroArguments(session);
    }

    boolean isEmpty() {
        return table.byName.isEmpty();
    }

    /** Expands the macro of this name, if there is one, with the arguments at the cursor. */
    boolean call(String name) {
        Macro macro = table.byName.get(name);
        if (macro == null) {
            return false;
        }
        List<String> values = arguments.bind(name, macro.parameters);
        byte[] text = substitute(macro.body, macro.parameters, values, table.expansions++, macro.expansions++);
        session.input.expand(name, text, macro.body, session.input.frozen());
        session.input.frame().openConditionals = conditionals.depth();
        return true;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".macro" -> define();
            case ".rept", ".rep", ".irp", ".irpc" -> repeat(directive);
            case ".exitm" -> {
                conditionals.closeDownTo(session.input.innermostExpansion().openConditionals);
                session.input.exitExpansion();
            }
            case ".purgem" -> {
                String name = in.name();
                if (table.byName.remove(name) == null) {
                    throw new AssemblyException("there is no macro '" + name + "'");
                }
            }
            case ".altmacro", ".noaltmacro" -> arguments.alternate = directive.equals(".altmacro");
            case ".endm", ".endmacro" -> throw new AssemblyException(directive + " has no matching .macro");
            case ".endr" -> throw new AssemblyException(".endr has no matching .rept, .irp or .irpc");
            default -> {
                return false;
            }
        }
        in.expectEnd();
        return true;
    }

    private void define() {
        String name = "";
        List<Parameter> parameters = new ArrayList<>();
        try {
            String given = in.name();
            if (table.byName.containsKey(given)) {
                throw new AssemblyException("macro '" + given + "' is already defined");
            }
            in.accept(',');
            while (!in.atEnd()) {
                parameters.add(parameter(parameters));
                in.accept(',');
            }
            name = given;
        } catch (AssemblyException fault) {
            // The body must still be skipped, or each of its lines would draw an error too.
            session.report(fault);
        }
        Body body = session.input.body(List.of(".macro"), List.of(".endm", ".endmacro"));
        // GNU's assembler lets the macro's name follow its end.
        in.rest();
        if (!name.isEmpty()) {
            table.byName.put(name, new Macro(parameters, body));
        }
    }

    private Parameter parameter(List<Parameter> earlier) {
        int start = in.start();
        if (earlier.size() == MOST_PARAMETERS) {
            throw new AssemblyException(start, "a macro can have at most " + MOST_PARAMETERS + " parameters");
        }
        String name = in.name();
        for (Parameter other : earlier) {
            if (other.variadic() || other.name().equals(name)) {
                throw new AssemblyException(
                        start,
                        other.variadic()
                                ? "no parameter can follow a vararg one"
                                : "there are two parameters '" + name + "'");
            }
        }
        String qualifier = in.accept(':') ? in.word() : "";
        if (!qualifier.isEmpty() && !qualifier.equals("req") && !qualifier.equals("vararg")) {
            throw new AssemblyException(start, "a parameter can be marked :req or :vararg, not :" + qualifier);
        }
        return new Parameter(
                name, in.accept('=') ? arguments.next() : "", qualifier.equals("req"), qualifier.equals("vararg"));
    }

    private void repeat(String directive) {
        Place caller = session.input.frozen();
        List<Parameter> parameters = List.of();
        List<String> values = new ArrayList<>();
        long count = 0;
        try {
            if (directive.startsWith(".irp")) {
                parameters = List.of(new Parameter(in.name(), "", false, false));
                in.expect(',');
                readValues(directive.equals(".irpc"), values);
            }
            long wanted = parameters.isEmpty()
                    ? session.expressions.nextNumber(0, Long.MAX_VALUE, "the count")
                    : values.size();
            in.expectEnd();
            count = wanted;
        } catch (AssemblyException fault) {
            session.report(fault);
        }
        Body body = session.input.body(REPETITIONS, List.of(".endr"));
        in.expectEnd();
        if (count > Input.MOST_EXPANDED_BYTES / (body.text().length + Input.EXPANSION_COST)) {
            throw Input.tooMuchText(caller);
        }
        session.input.repeat(directive, new Repetition(body, parameters, values, count), body, caller);
        session.input.frame().openConditionals = conditionals.depth();
    }

    private void readValues(boolean characters, List<String> values) {
        while (!in.atEnd()) {
            String value = arguments.next();
            in.accept(',');
            for (int i = 0; characters && i < value.length(); i++) {
                values.add(value.substring(i, i + 1));
            }
            if (!characters) {
                values.add(value);
            }
        }
    }

    /** The body with its parameters replaced, {@code \@} by {@code serial} unless negative, {@code \+} by {@code round}. */
    private byte[] substitute(Body body, List<Parameter> parameters, List<String> values, long serial, long round) {
        byte[] text = body.text();
        ByteSink out = new ByteSink(text.length + 64);
        Cursor scan = new Cursor();
        scan.reset(text, 0, text.length);
        while (scan.at < text.length) {
            int start = scan.at;
            boolean escaped = text[start] == '\\';
            int next = scan.ahead(1);
            if (escaped && (next == '+' || next == '@' && serial >= 0)) {
                out.decimal(next == '+' ? round : serial);
                scan.at += 2;
            } else if (escaped && next == '(' && scan.ahead(2) == ')') {
                scan.at += 3;
            } else if (escaped || arguments.alternate && Syntax.isNamePart(text[start])) {
                scan.at += escaped ? 1 : 0;
                scan.skipName();
                int index = indexOf(parameters, text, escaped ? start + 1 : start, scan.at);
                if (index < 0) {
                    out.put(text, start, scan.at - start);
                } else if (out.text(values.get(index)).size() > Input.MOST_EXPANDED_BYTES / 4) {
                    throw Input.tooMuchText(body.start());
                } else if (arguments.alternate && scan.ahead(0) == '&') {
                    scan.at++;
                }
            } else {
                out.put8(text[scan.at++]);
            }
        }
        // A body may expand to nothing and still take time to read.
        session.input.charge(
                Math.max(out.size(), text.length) + parameters.size() + Input.EXPANSION_COST, body.start());
        return out.toArray();
    }

    private static int indexOf(List<Parameter> parameters, byte[] text, int start, int end) {
        for (int index = 0; index < parameters.size(); index++) {
            String name = parameters.get(index).name();
            boolean same = name.length() == end - start;
            for (int i = 0; same && i < name.length(); i++) {
                same = name.charAt(i) == text[start + i];
            }
            if (same) {
                return index;
            }
        }
        return -1;
    }
}
