package dev.wavesmith.assembler.source;

import dev.wavesmith.base.Source;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One text being read, a file or an expansion, cut into statements. */
final class Frame {
    /** How a frame came to be read. */
    enum Kind {
        FILE,
        MACRO,
        REPETITION
    }

    private static final boolean[] ENDS_PLAIN_TEXT = new boolean[256];

    static {
        for (char special : "\n;/\"'".toCharArray()) {
            ENDS_PLAIN_TEXT[special] = true;
        }
    }

    final Kind kind;
    final Source source;
    /** The statement that included or expanded this, if any. */
    final @Nullable Place caller;
    /** Where an expansion's body was written. */
    final @Nullable Place definition;
    /** The macro's name, or the directive's. */
    final String label;

    /** The text, with the block comments passed so far blanked out. */
    byte[] text;

    int lineStart;
    int statementStart;
    int statementEnd;
    int next;
    int openConditionals;

    /** On this line, only blanks come before this offset. */
    private int firstCharacter;
    /** Whether an unfinished block comment ended the text. */
    boolean endedInComment;

    Frame(Kind kind, Source source, @Nullable Place caller, @Nullable Place definition, String label) {
        this.kind = kind;
        this.source = source;
        this.caller = caller;
        this.definition = definition;
        this.label = label;
        text = source.bytes();
    }

    /**
     * Moves to the next line and marks its text, less blanks at the ends and comments.
     *
     * @param yaml whether single quotes enclose strings
     */
    boolean advance(boolean yaml) {
        byte[] bytes = text;
        int at = next;
        if (at >= bytes.length) {
            return false;
        }
        lineStart = at;
        firstCharacter = at;
        int end = -1;
        while (at < bytes.length) {
            byte character = bytes[at];
            if (!ENDS_PLAIN_TEXT[character & 0xff]) {
                at++;
            } else if (character == '\n') {
                break;
            } else if (character == ';' || character == '/' && byteAt(at + 1) == '/') {
                end = at;
                at = endOfLine(at);
            } else if (character == '/') {
                at = byteAt(at + 1) == '*' && !isHashComment() ? blankComment(at) : at + 1;
                bytes = text;
            } else {
                at = skipQuoted(at, yaml);
            }
        }
        next = at + 1;
        trim(lineStart, end >= 0 ? end : at);
        return true;
    }

    private void trim(int from, int to) {
        int start = from;
        int end = to;
        while (start < end && isBlank(text[start])) {
            start++;
        }
        while (end > start && isBlank(text[end - 1])) {
            end--;
        }
        statementStart = start;
        statementEnd = start < end && text[start] == '#' ? start : end;
    }

    static boolean isBlank(byte character) {
        return character == ' ' || character == '\t' || character == '\r' || character == '\f';
    }

    private boolean isHashComment() {
        while (isBlank(text[firstCharacter])) {
            firstCharacter++;
        }
        return text[firstCharacter] == '#';
    }

    private int skipQuoted(int open, boolean yaml) {
        byte quote = text[open];
        boolean startsScalar = yaml && open > 0 && " [{,'".indexOf(text[open - 1]) >= 0;
        if (quote == '\'' && !startsScalar) {
            return byteAt(open + 2) == '\'' && byteAt(open + 1) != '\n' ? open + 3 : open + 1;
        }
        int at = open + 1;
        while (at < text.length && text[at] != quote && text[at] != '\n') {
            at += quote == '"' && text[at] == '\\' && byteAt(at + 1) != '\n' ? 2 : 1;
        }
        return Math.min(byteAt(at) == quote ? at + 1 : at, text.length);
    }

    private int blankComment(int open) {
        int close = open + 2;
        while (close < text.length && (text[close] != '*' || byteAt(close + 1) != '/')) {
            close++;
        }
        endedInComment = close >= text.length;
        int end = Math.min(close + 2, text.length);
        if (text == source.bytes()) {
            text = text.clone();
        }
        Arrays.fill(text, open, end, (byte) ' ');
        return end;
    }

    private int endOfLine(int from) {
        int at = from;
        while (at < text.length && text[at] != '\n') {
            at++;
        }
        return at;
    }

    private int byteAt(int index) {
        return index < text.length ? text[index] : '\n';
    }
}
