package dev.wavesmith.base.demangle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads template arguments, and the parameters that stand for them. */
final class Templates {
    private final Grammar grammar;
    private final Cursor in;
    /** The arguments of the function that is being read, and then the parameters of the lambdas in it. */
    private List<List<Part>> levels = new ArrayList<>();

    private int lambdaDepth;
    private final int[] inventedNames = new int[3];

    Templates(Grammar grammar, Cursor in) {
        this.grammar = grammar;
        this.in = in;
    }

    /** A function that is named inside another symbol has arguments of its own. */
    Part apart(Supplier<Part> reader) {
        List<List<Part>> outer = levels;
        levels = new ArrayList<>();
        Part part = reader.get();
        levels = outer;
        return part;
    }

    /** The name with the arguments that follow it. Those of the symbol's own name are the ones that parameters mean. */
    Part applied(Part name, boolean areTheSymbols) {
        in.expect("I");
        List<Part> arguments = new ArrayList<>();
        if (areTheSymbols) {
            levels = new ArrayList<>(List.of(arguments));
        }
        while (!in.takes("E")) {
            if (in.takes("Q")) {
                grammar.expressions.enclosed();
            } else {
                arguments.add(argument());
            }
        }
        return grammar.format("#<#>", name, Part.list(in, arguments)).named(name.className());
    }

    Part perhapsApplied(Part name) {
        return in.sees("I") ? applied(name, false) : name;
    }

    Part argument() {
        return in.nested(() -> {
            if (seesDeclaration()) {
                declaration(new ArrayList<>());
                return argument();
            }
            if (in.takes("J")) {
                List<Part> elements = grammar.until("E", this::argument);
                Part list = Part.list(in, elements);
                return new Part(list.texts(), list.isUnexpanded(), elements, "");
            }
            if (in.takes("X")) {
                Part expression = grammar.expressions.amongArguments();
                in.expect("E");
                return expression;
            }
            return in.sees("L") ? grammar.expressions.read() : grammar.types.read();
        });
    }

    Part parameter() {
        in.expect("T");
        int level = in.takes("L") ? in.index(10) : 0;
        int index = in.index(10);
        if (level < levels.size() && index < levels.get(level).size()) {
            return levels.get(level).get(index).asParameter();
        }
        Cursor.require(lambdaDepth > 0);
        return Part.of("auto");
    }

    private boolean seesDeclaration() {
        return in.peek() == 'T' && "yknpt".indexOf(in.peek(1)) >= 0;
    }

    /** Symbols do not keep the names of parameters, so they are made up and added to the list. */
    private Part declaration(List<Part> declared) {
        String code = in.take(2);
        if (code.equals("Tp")) {
            Part element = in.nested(() -> declaration(declared));
            return Part.of(element.toString().replaceFirst("\\$", "...\\$"));
        }
        Part kind = switch (code) {
            case "Ty" -> Part.of("typename");
            case "Tk" -> grammar.names.name(false).part();
            case "Tn" -> grammar.types.read();
            case "Tt" ->
                grammar.format(
                        "template<#> typename",
                        grammar.listUntil("E", () -> in.nested(() -> declaration(new ArrayList<>()))));
            default -> throw new Cursor.Malformed();
        };
        int sort = code.equals("Tn") ? 1 : code.equals("Tt") ? 2 : 0;
        int number = inventedNames[sort]++;
        Part name = Part.of(List.of("$T", "$N", "$TT").get(sort) + (number == 0 ? "" : number - 1));
        declared.add(name);
        return grammar.format("# #", kind, name);
    }

    /** A lambda's template parameters, if it has any, and its parameters. */
    Part lambdaSignature(boolean isTheSymbols) {
        List<List<Part>> outer = levels;
        levels = new ArrayList<>(isTheSymbols ? List.of() : levels);
        List<Part> declared = new ArrayList<>();
        levels.add(declared);
        lambdaDepth++;
        List<Part> declarations = new ArrayList<>();
        while (seesDeclaration()) {
            declarations.add(declaration(declared));
        }
        Part parameters = in.takes("vE") ? Part.of("") : grammar.listUntil("E", grammar.types::read);
        lambdaDepth--;
        levels = outer;
        return declarations.isEmpty()
                ? grammar.format("(#)", parameters)
                : grammar.format("<#>(#)", Part.list(in, declarations), parameters);
    }
}
