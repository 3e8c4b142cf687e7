package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.regex.Node;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One stretch of a pattern. */
sealed interface Piece {
    /**
     * A stretch that is known before matching.
     *
     * @param spelling its text as a regular expression, or null for literal text
     */
    record Fixed(Node node, @Nullable String spelling) implements Piece {}

    /** A stretch whose text depends on variables. */
    sealed interface Substitution extends Piece {
        /** The block as written, without its brackets. */
        String text();

        /** The text to match; or null, after adding the reasons to {@code faults}. */
        @Nullable
        String value(Variables variables, List<SyntaxException> faults);
    }

    record StringUse(String text, int offset) implements Substitution {
        @Override
        public @Nullable String value(Variables variables, List<SyntaxException> faults) {
            String value = variables.string(text);
            if (value == null) {
                faults.add(Variables.undefined(offset, text));
            }
            return value;
        }
    }

    record NumericUse(String text, int offset, Expression expression, NumberFormat format) implements Substitution {
        @Override
        public @Nullable String value(Variables variables, List<SyntaxException> faults) {
            int earlierFaults = faults.size();
            BigInteger number = expression.evaluate(variables, faults);
            String value = number == null ? null : format.print(number);
            if (value == null && faults.size() == earlierFaults) {
                faults.add(new SyntaxException(
                        offset, "unable to substitute variable or numeric expression: overflow error"));
            }
            return value;
        }
    }
}
