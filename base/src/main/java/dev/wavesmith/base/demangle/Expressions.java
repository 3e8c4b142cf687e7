package dev.wavesmith.base.demangle;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads the expressions that types and template arguments depend on, and the names of operators. */
final class Expressions {
    private static final int POSTFIX = 1;
    private static final int PREFIX = 2;
    private static final int CAST = 3;
    private static final int CONDITIONAL = 16;
    static final int ASSIGNMENT = 17;

    private record Operator(String symbol, int looseness) {}

    private static final Map<String, Operator> OPERATORS = new HashMap<>();
    private static final Map<String, String> CASTS =
            Map.of("sc", "static_cast", "dc", "dynamic_cast", "cc", "const_cast", "rc", "reinterpret_cast");
    private static final Map<String, String> INTEGER_SUFFIXES =
            Map.of("i", "", "j", "u", "l", "l", "m", "ul", "x", "ll", "y", "ull");

    static {
        // A row for each level of precedence, from the tightest on.
        List<String> rows = """
                cl() ix[] pt-> pp++ mm--
                ps+ ng- ad& de* co~ nt! nwnew nanew[] dldelete dadelete[]

                pm->* ds.*
                ml* dv/ rm%
                pl+ mi-
                ls<< rs>>
                ss<=>
                lt< gt> le<= ge>=
                eq== ne!=
                an&
                eo^
                or|
                aa&&
                oo||
                qu?
                aS= pL+= mI-= mL*= dV/= rM%= aN&= oR|= eO^= lS<<= rS>>=
                cm,
                """.lines().toList();
        for (int row = 0; row < rows.size(); row++) {
            for (String entry : rows.get(row).split(" ", -1)) {
                if (!entry.isEmpty()) {
                    OPERATORS.put(entry.substring(0, 2), new Operator(entry.substring(2), row + 1));
                }
            }
        }
    }

    private final Grammar grammar;
    private final Cursor in;
    /** Where a bare {@code >} would end a list of template arguments. */
    private boolean isAmongArguments;

    Expressions(Grammar grammar, Cursor in) {
        this.grammar = grammar;
        this.in = in;
    }

    Part amongArguments() {
        return within(true, this::read);
    }

    /** One that stands in parentheses. */
    Part enclosed() {
        return within(false, this::read);
    }

    private Part within(boolean arguments, Supplier<Part> reader) {
        boolean outer = isAmongArguments;
        isAmongArguments = arguments;
        Part part = reader.get();
        isAmongArguments = outer;
        return part;
    }

    Part read() {
        return in.nested(() -> {
            if (in.takes("L")) {
                return literal();
            }
            if (in.sees("T")) {
                return grammar.templates.parameter();
            }
            if (in.takes("gs")) {
                return grammar.format("::#", read());
            }
            return in.seesDigit() || in.sees("on") || in.sees("dn") ? unresolvedName() : operation(in.take(2));
        });
    }

    private Part operand(int loosest) {
        return grammar.change(read(), text -> Text.of(text.asOperand(loosest)));
    }

    private Part operation(String code) {
        return switch (code) {
            case "fp", "fL" -> functionParameter(code);
            case "sr" -> scoped();
            case "sp" -> read().expanded();
            case "sZ" -> grammar.format("sizeof...(#)", in.sees("T") ? read().expanded() : read());
            case "sP" -> grammar.format(PREFIX, "sizeof... (#)", grammar.listUntil("E", grammar.templates::argument));
            case "st", "at" ->
                grammar.format(PREFIX, (code.equals("st") ? "sizeof" : "alignof") + " (#)", grammar.types.read());
            case "sz", "az" -> grammar.format(PREFIX, (code.equals("sz") ? "sizeof" : "alignof") + " (#)", enclosed());
            case "nx" -> grammar.format(PREFIX, "noexcept (#)", enclosed());
            case "cl" -> grammar.format(POSTFIX, "#(#)", operand(POSTFIX), grammar.listUntil("E", this::enclosed));
            case "cv" ->
                grammar.format(
                        CAST,
                        "(#)(#)",
                        grammar.types.read(),
                        in.takes("_") ? grammar.listUntil("E", this::enclosed) : enclosed());
            case "sc", "dc", "cc", "rc" ->
                grammar.format(POSTFIX, CASTS.get(code) + "<#>(#)", grammar.types.read(), enclosed());
            case "tl" -> grammar.format("#{#}", grammar.types.read(), grammar.listUntil("E", this::read));
            case "il" -> grammar.format("{#}", grammar.listUntil("E", this::read));
            case "di" -> grammar.format(".# = #", grammar.names.identifier(), read());
            case "dt", "pt" -> grammar.format(POSTFIX, code.equals("dt") ? "#.#" : "#->#", operand(POSTFIX), read());
            case "ix" -> grammar.format(POSTFIX, "#[#]", operand(POSTFIX), enclosed());
            case "qu" ->
                grammar.format(CONDITIONAL, "# ? # : #", operand(CONDITIONAL - 1), read(), operand(ASSIGNMENT));
            case "fl", "fr" -> fold(code.equals("fl"));
            case "pp", "mm" ->
                in.takes("_")
                        ? grammar.format(PREFIX, operator(code).symbol + "#", operand(POSTFIX))
                        : grammar.format(POSTFIX, "#" + operator(code).symbol, operand(POSTFIX));
            default -> arithmetic(operator(code));
        };
    }

    private static Operator operator(String code) {
        Operator operator = OPERATORS.get(code);
        if (operator == null) {
            throw new Cursor.Malformed();
        }
        return operator;
    }

    private Part arithmetic(Operator operator) {
        int looseness = operator.looseness;
        if (looseness == PREFIX) {
            Cursor.require(operator.symbol.length() == 1);
            return grammar.format(PREFIX, operator.symbol + "#", operand(POSTFIX));
        }
        boolean assigns = looseness == ASSIGNMENT;
        boolean needsParentheses = isAmongArguments && operator.symbol.matches(">>?");
        String pattern = "#" + (operator.symbol.equals(",") ? "" : " ") + operator.symbol + " #";
        return within(
                isAmongArguments && !needsParentheses,
                () -> grammar.format(
                        needsParentheses ? 0 : looseness,
                        needsParentheses ? "(" + pattern + ")" : pattern,
                        operand(assigns ? CONDITIONAL - 2 : looseness),
                        operand(assigns ? looseness : looseness - 1)));
    }

    private Part fold(boolean fromTheLeft) {
        String symbol = operator(in.take(2)).symbol;
        return grammar.format(
                fromTheLeft ? "(... " + symbol + " (#))" : "((#) " + symbol + " ...)",
                enclosed().expanded());
    }

    private Part functionParameter(String code) {
        if (code.equals("fL")) {
            in.number();
            in.expect("p");
        } else if (in.takes("T")) {
            return Part.of("this");
        }
        grammar.types.qualifiers();
        Part name = Part.of("fp" + in.digits());
        in.expect("_");
        return name;
    }

    /** A member of something that depends on a template's parameters. */
    private Part scoped() {
        boolean hasLevels = in.takes("N") || in.seesDigit();
        Part scope = in.seesDigit() ? unresolvedName() : grammar.types.read();
        while (hasLevels && !in.takes("E")) {
            scope = grammar.format("#::#", scope, unresolvedName());
        }
        return grammar.format("#::#", scope, unresolvedName());
    }

    private Part unresolvedName() {
        if (in.takes("dn")) {
            return grammar.format("~#", in.seesDigit() ? unresolvedName() : grammar.types.read());
        }
        in.takes("on");
        return grammar.templates.perhapsApplied(in.seesDigit() ? grammar.names.identifier() : operatorName());
    }

    Part operatorName() {
        if (in.takes("cv")) {
            return grammar.format("operator #", grammar.types.read());
        }
        if (in.takes("li")) {
            return grammar.format("operator\"\" #", grammar.names.identifier());
        }
        String symbol = operator(in.take(2)).symbol;
        return Part.of("operator" + (Character.isLetter(symbol.charAt(0)) ? " " : "") + symbol);
    }

    private Part literal() {
        Part value;
        if (in.takes("_Z") || in.takes("Z")) {
            value = grammar.names.encoding();
        } else if (in.takes("Dn")) {
            in.takes("0");
            value = Part.of("nullptr");
        } else if (in.sees("b0") || in.sees("b1")) {
            value = Part.of(String.valueOf(in.take(2).equals("b1")));
        } else if (in.sees("f") || in.sees("d")) {
            value = Part.of(real(in.take(1).equals("f")));
        } else {
            String suffix = INTEGER_SUFFIXES.get(String.valueOf(in.peek()));
            Part type = grammar.types.read();
            String number = (in.takes("n") ? "-" : "") + in.digits();
            value = suffix != null
                    ? Part.of(number + suffix)
                    : grammar.format(number.isEmpty() ? "\"<#>\"" : "(#)" + number, type);
        }
        in.expect("E");
        return value;
    }

    /** As C's {@code %a} prints it. */
    private String real(boolean isFloat) {
        String digits = in.take(isFloat ? 8 : 16);
        Cursor.require(digits.matches("[0-9a-f]*"));
        long bits = Long.parseUnsignedLong(digits, 16);
        double value = isFloat ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
        return Double.toHexString(value).replace(".0p", "p").replaceFirst("p(?!-)", "p+") + (isFloat ? "f" : "");
    }
}
