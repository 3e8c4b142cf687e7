package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.base.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** A reading position in one statement. Methods that look for a token skip blanks first. */
final class Cursor {
    static final int END = -1;

    byte[] text = new byte[0];
    int at;
    int end;

    void reset(byte[] newText, int start, int newEnd) {
        text = newText;
        at = start;
        end = newEnd;
    }

    /** The next character that is not blank, or {@link #END}. */
    int peek() {
        while (at < end && Frame.isBlank(text[at])) {
            at++;
        }
        return ahead(0);
    }

    /** The character some way on from here, blank or not. */
    int ahead(int distance) {
        return at + distance < end ? text[at + distance] & 0xff : END;
    }

    /** The offset of the next token. */
    int start() {
        peek();
        return at;
    }

    boolean atEnd() {
        return peek() == END;
    }

    boolean accept(char character) {
        boolean found = peek() == character;
        at += found ? 1 : 0;
        return found;
    }

    void expect(char character) {
        if (!accept(character)) {
            throw error("expected '" + character + "'");
        }
    }

    void expectEnd() {
        if (!atEnd()) {
            throw error("expected the end of the line");
        }
    }

    void skipName() {
        while (at < end && Syntax.isNamePart(text[at])) {
            at++;
        }
    }

    /** A run of name characters; empty if there is none here. */
    String word() {
        int start = start();
        skipName();
        return textFrom(start);
    }

    String directiveName() {
        return word().toLowerCase(Locale.ROOT);
    }

    /** A name, bare or in quotes. */
    String name() {
        if (peek() == '"') {
            return string();
        }
        if (!Syntax.isNameStart(peek())) {
            throw error("expected a name");
        }
        return word();
    }

    String textFrom(int start) {
        return new String(text, start, at - start, StandardCharsets.UTF_8);
    }

    /** The rest of the statement. */
    String rest() {
        int start = start();
        at = end;
        return textFrom(start);
    }

    String string() {
        return new String(stringBytes(), StandardCharsets.UTF_8);
    }

    /** A quoted string, with its escapes worked out. */
    byte[] stringBytes() {
        int open = start();
        if (!accept('"')) {
            throw error("expected a string in double quotes");
        }
        ByteSink bytes = new ByteSink(Math.min(end - at, 256));
        while (ahead(0) != '"') {
            if (at == end) {
                throw new AssemblyException(open, "this string has no closing quote");
            }
            bytes.put8(character());
        }
        at++;
        return bytes.toArray();
    }

    /** One character of a string, or one escape. */
    int character() {
        int start = at;
        if (text[at++] != '\\') {
            return text[start] & 0xff;
        }
        int simple = "bfnrt\"\\'".indexOf(ahead(0));
        if (simple >= 0) {
            at++;
            return "\b\f\n\r\t\"\\'".charAt(simple);
        }
        boolean hexadecimal = (ahead(0) | 0x20) == 'x';
        int radix = hexadecimal ? 16 : 8;
        at += hexadecimal ? 1 : 0;
        int digits = 0;
        int value = 0;
        for (; (hexadecimal || digits < 3) && value <= 0xff && Character.digit(ahead(0), radix) >= 0; digits++) {
            value = value * radix + Character.digit(text[at++], radix);
        }
        if (digits == 0 || value > 0xff) {
            throw new AssemblyException(
                    start, digits == 0 ? "unknown escape sequence" : "this escape exceeds one byte");
        }
        return value;
    }

    AssemblyException error(String message) {
        return new AssemblyException(start(), message);
    }
}
