package dev.wavesmith.base.demangle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a whole symbol, and the names in it. */
public final class Names {
    private static final Map<String, String> OF_TYPES =
            Map.of("TV", "vtable for #", "TT", "VTT for #", "TI", "typeinfo for #", "TS", "typeinfo name for #");
    private static final Map<String, String> OF_VARIABLES = Map.of(
            "GV", "guard variable for #",
            "TW", "thread-local wrapper routine for #",
            "TH", "thread-local initialization routine for #");
    private static final Map<String, String> ABBREVIATIONS = Map.of(
            "Sa",
            "allocator",
            "Sb",
            "basic_string",
            "Ss",
            "string",
            "Si",
            "istream",
            "So",
            "ostream",
            "Sd",
            "iostream");

    /** @param showsResult whether a function of this name has its result's type in the symbol */
    record Name(Part part, String qualifiers, boolean showsResult) {}

    private final Grammar grammar;
    private final Cursor in;
    /** Whether the last name read was that of a constructor, a destructor or a conversion. */
    private boolean hasNoResult;

    Names(Grammar grammar, Cursor in) {
        this.grammar = grammar;
        this.in = in;
    }

    public static Optional<String> demangle(String symbol) {
        Grammar grammar = new Grammar(symbol);
        try {
            grammar.in.expect("_Z");
            Part whole = grammar.names.encoding();
            String suffix = grammar.in.rest();
            Cursor.require(suffix.isEmpty() || suffix.startsWith("."));
            return Optional.of(whole + (suffix.isEmpty() ? "" : " (" + suffix + ")"));
        } catch (Cursor.Malformed malformed) {
            return Optional.empty();
        }
    }

    Part encoding() {
        return in.nested(() -> grammar.templates.apart(() -> in.sees("T") || in.sees("G") ? special() : function()));
    }

    private boolean seesEnd() {
        return "\0E._".indexOf(in.peek()) >= 0;
    }

    /** Or a variable, which has no parameters. */
    private Part function() {
        Name name = name(true);
        if (seesEnd()) {
            return name.part;
        }
        Part result = name.showsResult ? grammar.types.read() : Part.of("");
        List<Part> parameters = new ArrayList<>();
        if (!in.takes("v")) {
            do {
                parameters.add(grammar.types.read());
            } while (!seesEnd() && !in.sees("Q"));
        }
        String constraint = in.takes("Q") ? " requires " + grammar.expressions.enclosed() : "";
        Part call = grammar.format("#(#)", name.part, Part.list(in, parameters));
        Text type = result.text(0);
        return Part.of(type.left()
                + (name.showsResult && type.right().isEmpty() ? " " : "")
                + call
                + type.right()
                + name.qualifiers
                + constraint);
    }

    private Part special() {
        String code = in.take(2);
        if (OF_TYPES.containsKey(code)) {
            return grammar.format(OF_TYPES.get(code), grammar.types.read());
        }
        if (OF_VARIABLES.containsKey(code)) {
            return grammar.format(OF_VARIABLES.get(code), name(false).part);
        }
        Cursor.require(code.equals("Th") || code.equals("Tv"));
        for (int offsets = code.equals("Th") ? 1 : 2; offsets > 0; offsets--) {
            in.takes("n");
            in.number();
            in.expect("_");
        }
        return grammar.format(code.equals("Th") ? "non-virtual thunk to #" : "virtual thunk to #", encoding());
    }

    /** @param isTheSymbols whether it names the function or variable itself, and not a type */
    Name name(boolean isTheSymbols) {
        return in.nested(() ->
                in.takes("N") ? nested(isTheSymbols) : in.takes("Z") ? local(isTheSymbols) : unscoped(isTheSymbols));
    }

    private Name unscoped(boolean isTheSymbols) {
        Part name;
        if (in.sees("S") && !in.sees("St")) {
            name = substitution();
            hasNoResult = false;
            Cursor.require(in.sees("I"));
        } else {
            name = member(Part.of(in.takes("St") ? "std" : ""), isTheSymbols);
            if (!in.sees("I")) {
                return new Name(name, "", false);
            }
            grammar.remember(name);
        }
        boolean showsResult = !hasNoResult;
        return new Name(grammar.templates.applied(name, isTheSymbols), "", showsResult);
    }

    private Name nested(boolean isTheSymbols) {
        String qualifiers = grammar.types.qualifiers() + (in.takes("R") ? " &" : in.takes("O") ? " &&" : "");
        Part name = Part.of(in.takes("St") ? "std" : "");
        if (in.sees("S")) {
            name = substitution();
        }
        hasNoResult = false;
        while (true) {
            boolean showsResult = in.sees("I") && !hasNoResult;
            if (in.sees("I")) {
                name = grammar.templates.applied(name, isTheSymbols);
            } else if (in.sees("T")) {
                name = grammar.templates.parameter();
            } else if (in.sees("Dt") || in.sees("DT")) {
                name = grammar.types.declaredType();
            } else {
                name = member(name, isTheSymbols);
            }
            if (in.takes("E")) {
                return new Name(name, qualifiers, showsResult);
            }
            grammar.remember(name);
            // What follows is in the initializer of this member.
            in.takes("M");
        }
    }

    private Name local(boolean isTheSymbols) {
        Part function = encoding();
        in.expect("E");
        if (in.takes("d")) {
            in.index(10);
        }
        Name inner = in.takes("s") ? new Name(Part.of("string literal"), "", false) : localName(isTheSymbols);
        if (in.takes("__")) {
            in.index(10);
        } else if (in.peek() == '_' && Character.isDigit(in.peek(1))) {
            in.take(2);
        }
        return new Name(grammar.format("#::#", function, inner.part), inner.qualifiers, inner.showsResult);
    }

    private Name localName(boolean isTheSymbols) {
        if (isTheSymbols) {
            return name(true);
        }
        return new Name(grammar.templates.apart(() -> name(false).part), "", false);
    }

    /** The scope, which may be empty, with the next name in it. */
    private Part member(Part scope, boolean isTheSymbols) {
        in.takes("L");
        boolean isStructor = in.sees("C") || (in.sees("D") && !in.sees("DC"));
        boolean lacksResult = isStructor || in.sees("cv");
        Part name;
        if (isStructor) {
            scope = unabbreviated(scope);
            name = Part.of((in.take(1).equals("D") ? "~" : "") + scope.className());
            boolean isInherited = in.takes("I");
            Cursor.require(in.seesDigit());
            in.take(1);
            if (isInherited) {
                name(false);
            }
        } else {
            name = in.seesDigit()
                    ? identifier()
                    : in.sees("U") ? unnamed(isTheSymbols) : grammar.expressions.operatorName();
        }
        String className = name.className();
        while (in.takes("B")) {
            name = grammar.format("#[abi:#]", name, identifier());
        }
        hasNoResult = lacksResult;
        boolean isGlobal = !scope.isUnexpanded() && scope.toString().isEmpty();
        return (isGlobal ? name : grammar.format("#::#", scope, name)).named(className);
    }

    /** The constructor of {@code std::string} is that of the template behind it. */
    private static Part unabbreviated(Part scope) {
        String name = scope.className();
        if (!scope.toString().equals("std::" + name) || !name.matches("string|i?o?stream")) {
            return scope;
        }
        String allocator = name.equals("string") ? ", std::allocator<char>" : "";
        return Part.of("std::basic_" + name + "<char, std::char_traits<char>" + allocator + ">")
                .named("basic_" + name);
    }

    Part identifier() {
        String name = in.identifier();
        return Part.of(name.startsWith("_GLOBAL__N") ? "(anonymous namespace)" : name);
    }

    Part unnamed(boolean isTheSymbols) {
        boolean isLambda = in.takes("Ul");
        Cursor.require(isLambda || in.takes("Ut"));
        Part signature = isLambda ? grammar.templates.lambdaSignature(isTheSymbols) : Part.of("");
        String number = in.digits();
        in.expect("_");
        return grammar.format((isLambda ? "'lambda" : "'unnamed") + number + "'#", signature);
    }

    Part substitution() {
        for (Map.Entry<String, String> abbreviation : ABBREVIATIONS.entrySet()) {
            if (in.takes(abbreviation.getKey())) {
                return Part.of("std::" + abbreviation.getValue()).named(abbreviation.getValue());
            }
        }
        in.expect("S");
        return grammar.recall(in.index(36));
    }
}
