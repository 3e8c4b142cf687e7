package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.text.SyntaxException;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A numeric expression, of unlimited precision. */
sealed interface Expression {
    /** The value; or null, after a division by zero or after adding each undefined variable to {@code faults}. */
    @Nullable
    BigInteger evaluate(Variables variables, List<SyntaxException> faults);

    /** The format that the expression's variables give it, if it has any. */
    @Nullable
    NumberFormat implicitFormat();

    String text();

    /** A literal, or {@code @LINE}, which unlike a literal has a format. */
    record Constant(String text, BigInteger value, @Nullable NumberFormat implicitFormat) implements Expression {
        @Override
        public BigInteger evaluate(Variables variables, List<SyntaxException> faults) {
            return value;
        }
    }

    record Variable(String text, int offset, NumberFormat implicitFormat) implements Expression {
        @Override
        public @Nullable BigInteger evaluate(Variables variables, List<SyntaxException> faults) {
            BigInteger value = variables.number(text);
            if (value == null) {
                faults.add(Variables.undefined(offset, text));
            }
            return value;
        }
    }

    /** One of the {@link #FUNCTIONS}; {@code +} and {@code -} are {@code add} and {@code sub}. */
    record Operation(String text, int offset, String function, Expression left, Expression right)
            implements Expression {
        static final List<String> FUNCTIONS = List.of("add", "sub", "mul", "div", "min", "max");

        @Override
        public @Nullable BigInteger evaluate(Variables variables, List<SyntaxException> faults) {
            BigInteger a = left.evaluate(variables, faults);
            BigInteger b = right.evaluate(variables, faults);
            if (a == null || b == null) {
                return null;
            }
            return switch (function) {
                case "add" -> a.add(b);
                case "sub" -> a.subtract(b);
                case "mul" -> a.multiply(b);
                case "div" -> b.signum() == 0 ? null : a.divide(b);
                case "min" -> a.min(b);
                default -> a.max(b);
            };
        }

        @Override
        public @Nullable NumberFormat implicitFormat() {
            NumberFormat a = left.implicitFormat();
            NumberFormat b = right.implicitFormat();
            if (a != null && b != null && !a.isSameAs(b)) {
                throw new SyntaxException(
                        offset,
                        "implicit format conflict between '" + left.text() + "' (%" + a.conversion() + ") and '"
                                + right.text() + "' (%" + b.conversion() + "), need an explicit format specifier");
            }
            return a != null ? a : b;
        }
    }
}
