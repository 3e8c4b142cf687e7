package dev.wavesmith.assembler.instruction;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A position in one statement. It always stands on a token, or at the end: blanks are skipped after each token. */
final class Cursor {
    /** More digits than this might overflow, and are left to the expression parser. */
    private static final int LONGEST_PLAIN_NUMBER = 15;

    private static final boolean[] IN_WORD = wordCharacters();

    byte[] text = new byte[0];
    int at;
    int end;
    /** What the last {@link #value} waits for, if it is not known yet. */
    @Nullable
    Object pending;

    private final Expressions expressions;

    Cursor(Expressions expressions) {
        this.expressions = expressions;
    }

    private static boolean[] wordCharacters() {
        boolean[] table = new boolean[256];
        for (int c = 0; c < 128; c++) {
            table[c] = Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '$' || c == '@';
        }
        return table;
    }

    void moveTo(int offset) {
        int next = offset;
        while (next < end && (text[next] & 255) <= ' ') {
            next++;
        }
        at = next;
    }

    boolean atEnd() {
        return at >= end;
    }

    /** The character at an offset, or 0 past the end. */
    int charAt(int offset) {
        return offset < end ? text[offset] & 255 : 0;
    }

    int peek() {
        return charAt(at);
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    static boolean isInWord(int character) {
        return IN_WORD[character];
    }

    boolean accept(char character) {
        if (peek() != character) {
            return false;
        }
        moveTo(at + 1);
        return true;
    }

    void expect(char character) {
        if (!accept(character)) {
            throw expected("'" + character + "'");
        }
    }

    /** Where the word that starts here ends; here, if none does. */
    int wordEnd() {
        int next = at;
        while (next < end && IN_WORD[text[next] & 255]) {
            next++;
        }
        return next;
    }

    /** Whether the text at an offset starts with these characters. */
    boolean startsWith(int offset, String prefix) {
        if (end - offset < prefix.length()) {
            return false;
        }
        for (int i = 0; i < prefix.length(); i++) {
            if (text[offset + i] != prefix.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    boolean isWord(String word) {
        return startsWith(at, word) && !IN_WORD[charAt(at + word.length())];
    }

    boolean acceptWord(String word) {
        if (!isWord(word)) {
            return false;
        }
        moveTo(at + word.length());
        return true;
    }

    /** Accepts a word together with the character after it, as in {@code offset:} and {@code abs(}. */
    boolean acceptWord(String word, char follower) {
        int start = at;
        if (acceptWord(word) && accept(follower)) {
            return true;
        }
        at = start;
        return false;
    }

    /** Whether a word starts here and this character follows it. */
    boolean isWordBefore(char follower) {
        int start = at;
        moveTo(wordEnd());
        boolean found = at > start && peek() == follower;
        at = start;
        return found;
    }

    String peekWord() {
        return slice(at, wordEnd());
    }

    String takeWord() {
        String word = peekWord();
        moveTo(wordEnd());
        return word;
    }

    String slice(int start, int stop) {
        return new String(text, start, stop - start, StandardCharsets.UTF_8);
    }

    /** The offset of the first occurrence from here on, or -1. */
    int find(String wanted) {
        for (int offset = at; offset < end; offset++) {
            if (text[offset] == wanted.charAt(0) && startsWith(offset, wanted)) {
                return offset;
            }
        }
        return -1;
    }

    /** An expression's value; if that is not known yet, 0 with {@link #pending} set. */
    long value(boolean primaryOnly) {
        pending = null;
        int start = at;
        int next = peek() == '-' ? start + 1 : start;
        int radix = charAt(next) == '0' && charAt(next + 1) == 'x' ? 16 : 10;
        next += radix == 16 ? 2 : 0;
        int first = next;
        long value = 0;
        for (int digit; (digit = digit(charAt(next))) < radix; next++) {
            value = value * radix + digit;
        }
        boolean octal = radix == 10 && next - first > 1 && text[first] == '0';
        if (next > first && next - first <= LONGEST_PLAIN_NUMBER && !octal && !IN_WORD[charAt(next)]) {
            moveTo(next);
            if (primaryOnly || !isOperator(peek())) {
                return text[start] == '-' ? -value : value;
            }
        }
        at = start;
        if (atEnd() || peek() == ',' || peek() == ')' || peek() == ']') {
            throw expected("a number or an expression");
        }
        moveTo(expressions.parse(text, start, end, primaryOnly));
        if (expressions.isAbsolute()) {
            return expressions.value();
        }
        pending = expressions.expression();
        return 0;
    }

    private static int digit(int character) {
        int letter = (character | 32) - 'a';
        return isDigit(character) ? character - '0' : letter >= 0 && letter < 6 ? letter + 10 : 16;
    }

    private static boolean isOperator(int character) {
        return character != 0 && character != ',' && "+-*/%|&^<>=!".indexOf(character) >= 0;
    }

    /** An expression whose value must be known now. */
    long absolute() {
        int start = at;
        long value = value(false);
        if (pending != null) {
            throw new SyntaxException(start, "the value of '" + slice(start, at).trim() + "' must be known here");
        }
        return value;
    }

    /** The same, within bounds. */
    int inRange(String what, int least, int most) {
        int start = at;
        long value = absolute();
        if (value < least || value > most) {
            throw new SyntaxException(start, what + " must be from " + least + " to " + most + ", not " + value);
        }
        return (int) value;
    }

    SyntaxException error(String message) {
        return new SyntaxException(at, message);
    }

    SyntaxException expected(String what) {
        String found = atEnd() ? "the end of the line" : "'" + slice(at, Math.max(at + 1, wordEnd())) + "'";
        return error("expected " + what + ", found " + found);
    }
}
