package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.base.ByteSink;
import java.util.ArrayList;
import java.util.List;

/** Cuts the arguments of a macro call apart, by the rules of the GNU assembler as LLVM applies them. */
final class MacroArguments {
    /** A macro's parameter. A variadic one takes the rest of the line. */
    record Parameter(String name, String defaultValue, boolean required, boolean variadic) {}

    private final Session session;
    private final Cursor in;
    /** Whether {@code .altmacro} is in force. */
    boolean alternate;

    MacroArguments(Session session) {
        this.session = session;
        in = session.in;
    }

    /** The value of each parameter for the call at the cursor. */
    List<String> bind(String macro, List<Parameter> parameters) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < parameters.size(); i++) {
            values.add("");
        }
        boolean sawKeyword = false;
        for (int position = 0; !in.atEnd(); position++) {
            int start = in.start();
            int index = keyword(macro, parameters);
            if (index < 0 && (sawKeyword || position >= parameters.size())) {
                throw new AssemblyException(
                        start,
                        sawKeyword
                                ? "a positional argument cannot follow a named one"
                                : "too many arguments: macro '" + macro + "' takes " + parameters.size());
            }
            sawKeyword |= index >= 0;
            index = index < 0 ? position : index;
            values.set(index, parameters.get(index).variadic && !startsAlternate() ? in.rest() : next());
            in.accept(',');
        }
        for (int i = 0; i < parameters.size(); i++) {
            Parameter parameter = parameters.get(i);
            if (values.get(i).isEmpty()) {
                if (parameter.required) {
                    throw in.error("macro '" + macro + "' needs a value for '" + parameter.name + "'");
                }
                values.set(i, parameter.defaultValue);
            }
        }
        return values;
    }

    /** Reads {@code name=} if that comes next, and returns the parameter's index; otherwise -1. */
    private int keyword(String macro, List<Parameter> parameters) {
        int start = in.start();
        String name = Syntax.isNameStart(in.peek()) ? in.word() : "";
        if (name.isEmpty() || in.peek() != '=' || in.ahead(1) == '=') {
            in.at = start;
            return -1;
        }
        in.at++;
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i).name.equals(name)) {
                return i;
            }
        }
        throw new AssemblyException(start, "macro '" + macro + "' has no parameter '" + name + "'");
    }

    /** One argument. It ends at a comma, or at a blank that is not next to an operator, outside parentheses. */
    String next() {
        if (startsAlternate()) {
            return in.accept('%') ? Long.toString(session.expressions.nextNumber()) : bracketed();
        }
        ByteSink argument = new ByteSink(32);
        int parentheses = 0;
        while (in.at < in.end && (parentheses > 0 || in.ahead(0) != ',')) {
            int character = in.ahead(0);
            if (parentheses == 0 && Frame.isBlank((byte) character)) {
                if (!isOperator(in.peek())) {
                    break;
                }
            } else if (character == '"') {
                int start = in.at;
                skipString();
                argument.put(in.text, start + 1, in.at - start - 2);
            } else {
                parentheses += character == '(' ? 1 : character == ')' && parentheses > 0 ? -1 : 0;
                argument.put8(character);
                in.at++;
                if (parentheses == 0 && isOperator(character)) {
                    in.peek();
                }
            }
        }
        if (parentheses > 0) {
            throw in.error("expected ')'");
        }
        return argument.toString();
    }

    private void skipString() {
        int open = in.at++;
        while (in.ahead(0) != '"') {
            if (in.at >= in.end) {
                throw new AssemblyException(open, "this string has no closing quote");
            }
            in.at += in.ahead(0) == '\\' ? 2 : 1;
        }
        in.at++;
    }

    private boolean startsAlternate() {
        int first = in.peek();
        return alternate && (first == '%' || first == '<');
    }

    /** The text between angle brackets, in which {@code !} escapes the next character. */
    private String bracketed() {
        int open = in.at++;
        ByteSink text = new ByteSink(32);
        while (in.ahead(0) != '>') {
            in.at += in.ahead(0) == '!' ? 1 : 0;
            if (in.at >= in.end) {
                throw new AssemblyException(open, "this argument has no closing '>'");
            }
            text.put8(in.text[in.at++]);
        }
        in.at++;
        return text.toString();
    }

    private static boolean isOperator(int character) {
        return "+-~/*=|^&!<>".indexOf(character) >= 0;
    }
}
