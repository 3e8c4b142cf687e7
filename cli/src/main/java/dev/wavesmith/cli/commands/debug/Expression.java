package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.frame.CommandException;
import java.util.Set;
import java.util.function.Function;

/**
 * A parsed expression.
 *
 * @param names those that it needs of {@link Names}
 * @param variesByLane whether it names anything that each lane has for itself
 */
record Expression(String text, Function<Scope, Value> formula, Set<String> names, boolean variesByLane) {
    static Expression parse(String text) {
        return new ExpressionParser(text).parse();
    }

    Value evaluate(Scope scope) {
        return formula.apply(scope);
    }

    boolean holds(Scope scope) {
        return scope.number(evaluate(scope)).isTrue();
    }

    /** For lists, where one value that cannot be had must not hide the others. */
    String showOrExplain(Scope scope, char format) {
        try {
            return show(scope, format);
        } catch (CommandException failure) {
            return "<" + failure.getMessage() + ">";
        }
    }

    String show(Scope scope, char format) {
        return scope.show(evaluate(scope), format);
    }
}
