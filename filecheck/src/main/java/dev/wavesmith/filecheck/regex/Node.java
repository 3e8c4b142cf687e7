package dev.wavesmith.filecheck.regex;

import dev.wavesmith.filecheck.text.Ascii;
import java.util.List;

/** A parsed regular expression. */
public sealed interface Node {
    /** Literal text, one byte per character. */
    record Text(String bytes) implements Node {}

    /** Any one byte of a set. */
    record AnyOf(boolean[] members) implements Node {}

    record Sequence(List<Node> items) implements Node {}

    record Choice(List<Node> alternatives) implements Node {}

    /** From {@code min} to {@code max} matches of the body. */
    record Repeat(Node body, int min, int max) implements Node {
        public static final int UNBOUNDED = -1;
    }

    /** An expression whose match a {@link BackReference} can name, by this object's identity. */
    record Group(Node body) implements Node {}

    record BackReference(Group group) implements Node {}

    /** A test of the position. The ends of the searched range count as the ends of a line. */
    enum Anchor implements Node {
        LINE_START,
        LINE_END,
        WORD_START,
        WORD_END;

        boolean holds(byte[] input, int from, int to, int position) {
            int before = position == from ? '\n' : input[position - 1];
            int after = position == to ? '\n' : input[position];
            if (this == LINE_START || this == LINE_END) {
                return (this == LINE_START ? before : after) == '\n';
            }
            return isWord(before) == (this == WORD_END) && isWord(after) == (this == WORD_START);
        }

        private static boolean isWord(int c) {
            return c == '_' || Ascii.isLetter(c) || Ascii.isDigit(c);
        }
    }
}
