package dev.wavesmith.base.demangle;

import java.util.function.Supplier;

/** The place in a symbol, and the limits that keep a hostile one from taking long. */
final class Cursor {
    private static final int DEEPEST = 200;
    /** Back references let the text double with every few letters. */
    private static final int MOST_CHARACTERS = 1 << 24;

    static final class Malformed extends RuntimeException {
        Malformed() {
            super(null, null, false, false);
        }
    }

    private final String symbol;
    private int at;
    private int depth;
    private long characters;

    Cursor(String symbol) {
        this.symbol = symbol;
    }

    static void require(boolean condition) {
        if (!condition) {
            throw new Malformed();
        }
    }

    char peek() {
        return peek(0);
    }

    /** Zero past the end. */
    char peek(int ahead) {
        return at + ahead < symbol.length() ? symbol.charAt(at + ahead) : '\0';
    }

    boolean seesDigit() {
        return peek() >= '0' && peek() <= '9';
    }

    boolean sees(String text) {
        return symbol.startsWith(text, at);
    }

    boolean takes(String text) {
        boolean isThere = sees(text);
        at += isThere ? text.length() : 0;
        return isThere;
    }

    void expect(String text) {
        require(takes(text));
    }

    String take(int length) {
        require(length <= symbol.length() - at);
        at += length;
        return symbol.substring(at - length, at);
    }

    String rest() {
        return take(symbol.length() - at);
    }

    /** Perhaps none. */
    String digits() {
        int start = at;
        while (seesDigit()) {
            at++;
        }
        return symbol.substring(start, at);
    }

    int number() {
        String digits = digits();
        require(!digits.isEmpty() && digits.length() < 9);
        return Integer.parseInt(digits);
    }

    /** Reads {@code _} as 0, {@code 0_} as 1, and so on. */
    int index(int radix) {
        int number = -1;
        while (!takes("_")) {
            int digit = Character.digit(take(1).charAt(0), radix);
            require(digit >= 0 && number < 1 << 20);
            number = Math.max(number, 0) * radix + digit;
        }
        return number + 1;
    }

    /** A length, and so many letters. */
    String identifier() {
        return take(number());
    }

    <T> T nested(Supplier<T> reader) {
        require(++depth < DEEPEST);
        T result = reader.get();
        depth--;
        return result;
    }

    void spend(int length) {
        characters += length + 1;
        require(characters < MOST_CHARACTERS);
    }
}
