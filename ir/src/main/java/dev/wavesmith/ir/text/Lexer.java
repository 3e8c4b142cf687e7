package dev.wavesmith.ir.text;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.Names;
import dev.wavesmith.ir.support.Allowance;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Splits IR text into tokens. It holds one token, described by its fields, and allocates nothing for most. */
final class Lexer {
    /** Converting digits takes time that grows with the square of their number. */
    private static final int LONGEST_NUMBER = 20_000;

    private static final boolean[] NAME_CHARACTER = new boolean[256];

    static {
        for (int c = 0; c < 128; c++) {
            NAME_CHARACTER[c] = Names.isNameCharacter(c);
        }
    }

    final Allowance allowance;

    private final Source source;
    private final byte[] bytes;
    private int position;
    private int nesting;

    Token token = Token.END;
    /** The offset of the token. */
    int start;
    /** The meaning of a word; {@link Keyword#NONE} for every other token. */
    Keyword keyword = Keyword.NONE;
    /** The value of an integer, the width of an integer type, or the number of a numbered name. */
    long number;
    /** Whether an integer has too many digits for {@link #number}. */
    boolean isBig;
    /** Whether a name or label is a number. */
    boolean isNumbered;

    // A name or string without its sigil, quotes and escapes.
    byte[] textBytes;
    int textStart;
    int textEnd;
    int textHash;

    Lexer(Source source) {
        this.source = source;
        allowance = new Allowance(source);
        bytes = source.bytes();
        textBytes = bytes;
    }

    void advance() {
        byte[] in = bytes;
        int at = position;
        keyword = Keyword.NONE;
        int c;
        while (true) {
            if (at >= in.length) {
                start = at;
                position = at;
                token = Token.END;
                return;
            }
            c = in[at];
            if (c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == 0) {
                at++;
            } else if (c == ';') {
                while (at < in.length && in[at] != '\n') {
                    at++;
                }
            } else if (c == '/' && peek(at + 1) == '*') {
                at = skipBlockComment(at);
            } else {
                break;
            }
        }
        start = at;
        position = at + 1;
        token = switch (c) {
            case ',' -> Token.COMMA;
            case '=' -> Token.EQUALS;
            case '(' -> Token.OPEN_PAREN;
            case ')' -> Token.CLOSE_PAREN;
            case '[' -> Token.OPEN_BRACKET;
            case ']' -> Token.CLOSE_BRACKET;
            case '{' -> Token.OPEN_BRACE;
            case '}' -> Token.CLOSE_BRACE;
            case '<' -> Token.LESS;
            case '>' -> Token.GREATER;
            case '*' -> Token.STAR;
            case '|' -> Token.BAR;
            case ':' -> Token.COLON;
            case '%' -> name(Token.LOCAL);
            case '@' -> name(Token.GLOBAL);
            case '^' -> name(Token.SUMMARY);
            case '!' ->
                NAME_CHARACTER[peek(at + 1)] ? numberedOr(Token.METADATA_ID, Token.METADATA_NAME) : Token.EXCLAMATION;
            case '#' -> numberedOr(Token.ATTRIBUTE_GROUP, Token.DEBUG_RECORD);
            case '"' -> quoted();
            default -> word(c);
        };
    }

    /** If the text from this token on repeats an earlier stretch, which ended with a token, goes on after it. */
    boolean skipRepetition(int earlier, int length) {
        if (length == 0
                || length > bytes.length - start
                || !Arrays.equals(bytes, earlier, earlier + length, bytes, start, start + length)) {
            return false;
        }
        position = start + length;
        advance();
        return true;
    }

    /** How far it is from an offset to just past the next such character; 0 if that is further than the limit. */
    int lengthThrough(int from, char last, int limit) {
        int end = Math.min(bytes.length, from + limit);
        for (int at = from; at < end; at++) {
            if (bytes[at] == last) {
                return at + 1 - from;
            }
        }
        return 0;
    }

    int hashAhead(int length) {
        int hash = 0;
        for (int at = start; at < start + length; at++) {
            hash = hash * 31 + bytes[at];
        }
        return hash;
    }

    /** Whether only blanks lie between a line end and this token. */
    boolean followsLineEnd(int lineEnd) {
        int at = lineEnd + 1;
        while (at < start && bytes[at] == ' ') {
            at++;
        }
        return at == start;
    }

    private int peek(int at) {
        return at < bytes.length ? bytes[at] & 0xFF : 0;
    }

    private int skipBlockComment(int from) {
        for (int at = from + 2; at + 1 < bytes.length; at++) {
            if (bytes[at] == '*' && bytes[at + 1] == '/') {
                return at + 2;
            }
        }
        throw errorAt(from, "unterminated comment");
    }

    private Token numberedOr(Token numbered, Token named) {
        name(named);
        return isNumbered ? numbered : named;
    }

    private Token name(Token kind) {
        int c = peek(position);
        isNumbered = c >= '0' && c <= '9';
        if (isNumbered) {
            position = digits(position);
            if (isBig || number > Integer.MAX_VALUE) {
                throw error("this number is too large");
            }
        } else if (c == '"') {
            scanString(position + 1, true);
        } else {
            scanName(position);
            if (textEnd == textStart) {
                throw error("expected a name");
            }
        }
        return kind;
    }

    private void scanName(int from) {
        byte[] in = bytes;
        int at = from;
        int hash = 0;
        while (at < in.length && NAME_CHARACTER[in[at] & 0xFF]) {
            hash = hash * 31 + in[at++];
        }
        textBytes = in;
        textStart = from;
        textEnd = at;
        textHash = hash;
        position = at;
    }

    /** Reads decimal digits into {@link #number}, and returns their end. */
    private int digits(int from) {
        byte[] in = bytes;
        int at = from;
        long value = 0;
        while (at < in.length && in[at] >= '0' && in[at] <= '9') {
            value = value * 10 + (in[at++] - '0');
        }
        number = value;
        isBig = at - from > 18;
        return at;
    }

    private Token quoted() {
        scanString(position, false);
        if (peek(position) != ':') {
            return Token.STRING;
        }
        scanString(start + 1, true);
        position++;
        isNumbered = false;
        return Token.LABEL;
    }

    private void scanString(int from, boolean hashed) {
        byte[] in = bytes;
        int at = from;
        boolean escaped = false;
        while (at < in.length && in[at] != '"') {
            escaped |= in[at++] == '\\';
        }
        if (at == in.length) {
            throw error("unterminated string");
        }
        position = at + 1;
        textBytes = in;
        textStart = from;
        textEnd = at;
        if (escaped) {
            unescape();
        }
        textHash = 0;
        for (int i = textStart; hashed && i < textEnd; i++) {
            textHash = textHash * 31 + textBytes[i];
        }
    }

    private void unescape() {
        byte[] plain = new byte[textEnd - textStart];
        int length = 0;
        for (int at = textStart; at < textEnd; at++) {
            int c = bytes[at];
            if (c == '\\' && peek(at + 1) == '\\') {
                at++;
            } else if (c == '\\' && hexDigit(at + 1) >= 0 && hexDigit(at + 2) >= 0) {
                c = hexDigit(at + 1) * 16 + hexDigit(at + 2);
                at += 2;
            }
            plain[length++] = (byte) c;
        }
        textBytes = plain;
        textStart = 0;
        textEnd = length;
    }

    private int hexDigit(int at) {
        return Character.digit(peek(at), 16);
    }

    private Token word(int first) {
        if (first == 'i') {
            int end = digits(start + 1);
            if (end > start + 1 && !NAME_CHARACTER[peek(end)] && peek(end) != ':') {
                position = end;
                return Token.INTEGER_TYPE;
            }
        }
        scanName(first == '+' ? start + 1 : start);
        if (textEnd == textStart) {
            throw error("unexpected character");
        }
        boolean numeric = first >= '0' && first <= '9';
        if (peek(position) == ':') {
            isNumbered = numeric && digits(start) == position && !isBig && number <= Integer.MAX_VALUE;
            position++;
            return Token.LABEL;
        }
        if (numeric || first == '-' || first == '+') {
            return numeral(numeric ? start : start + 1, first == '-');
        }
        if (first == '$') {
            position = start + 1;
            return name(Token.COMDAT);
        }
        if (first == '.' && peek(start + 1) == '.' && peek(start + 2) == '.') {
            position = start + 3;
            return Token.ELLIPSIS;
        }
        keyword = Keyword.find(bytes, start, position, textHash);
        if (keyword == Keyword.NONE
                && (first == 'u' || first == 's')
                && peek(start + 1) == '0'
                && peek(start + 2) == 'x') {
            isBig = true;
            return Token.INTEGER;
        }
        return Token.WORD;
    }

    private Token numeral(int from, boolean negative) {
        int end = digits(from);
        if (end == from) {
            throw error("expected a number");
        }
        if (peek(end) == 'x' && end == start + 1 && number == 0 && position > end + 1) {
            return Token.FLOAT;
        }
        if (peek(end) != '.') {
            position = end;
            number = negative ? -number : number;
            return Token.INTEGER;
        }
        end = digits(end + 1);
        if ((peek(end) | 0x20) == 'e') {
            end = digits(peek(end + 1) == '-' || peek(end + 1) == '+' ? end + 2 : end + 1);
        }
        position = end;
        return Token.FLOAT;
    }

    /** The name, label, word or string. */
    String text() {
        if (token != Token.STRING && token != Token.WORD && isNumbered) {
            return Long.toString(number);
        }
        return new String(textBytes, textStart, textEnd - textStart, StandardCharsets.ISO_8859_1);
    }

    /** As {@link #text}, but the commonest names cost no allocation. */
    String commonText() {
        Keyword common = Keyword.find(textBytes, textStart, textEnd, textHash);
        return common != Keyword.NONE && !isNumbered ? common.text : text();
    }

    /** The token as written. */
    String spelling() {
        return sourceText(start, position);
    }

    String sourceText(int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.ISO_8859_1);
    }

    /** The name that starts at this offset as it is written, for a message. */
    String spellingAt(int offset) {
        Lexer other = new Lexer(source);
        other.position = offset;
        other.advance();
        return other.spelling();
    }

    boolean textStartsWith(byte[] prefix) {
        return !isNumbered
                && textEnd - textStart >= prefix.length
                && SymbolTable.sameBytes(prefix, 0, textBytes, textStart, prefix.length);
    }

    boolean is(String word) {
        // Keywords are interned, and callers pass literals.
        return keyword.text == word;
    }

    boolean accept(String word) {
        if (!is(word)) {
            return false;
        }
        advance();
        return true;
    }

    boolean accept(Token kind) {
        if (token != kind) {
            return false;
        }
        advance();
        return true;
    }

    void expect(String word) {
        if (!accept(word)) {
            throw expected("'" + word + "'");
        }
    }

    void expect(Token kind) {
        require(kind);
        advance();
    }

    /** Checks the token without consuming it. */
    void require(Token kind) {
        if (token != kind) {
            throw expected(kind.description);
        }
    }

    String string() {
        require(Token.STRING);
        String text = text();
        advance();
        return text;
    }

    /** Reads an integer from 0 to {@code max}. */
    long unsigned(long max) {
        require(Token.INTEGER);
        long value = number;
        if (isBig) {
            BigInteger big = bigInteger();
            value = big.bitLength() < 64 ? big.longValue() : -1;
        }
        if (value < 0 || value > max) {
            throw error("expected a number from 0 to " + max);
        }
        advance();
        return value;
    }

    String numberSpelling() {
        if (position - start > LONGEST_NUMBER) {
            throw error("a number can have at most " + LONGEST_NUMBER + " digits");
        }
        return spelling();
    }

    BigInteger bigInteger() {
        String text = numberSpelling();
        try {
            if (text.charAt(0) != 'u' && text.charAt(0) != 's') {
                return new BigInteger(text);
            }
            BigInteger value = new BigInteger(text.substring(3), 16);
            // A signed hexadecimal number is only as wide as its highest set bit, which is its sign.
            return text.charAt(0) == 's' && value.signum() > 0
                    ? value.subtract(BigInteger.ONE.shiftLeft(value.bitLength()))
                    : value;
        } catch (NumberFormatException e) {
            throw error("malformed integer");
        }
    }

    /** Skips from an opening parenthesis past its partner, and returns the offset of the partner. */
    int skipParentheses() {
        int open = start;
        require(Token.OPEN_PAREN);
        for (int depth = 0; ; ) {
            if (token == Token.END) {
                throw errorAt(open, "this parenthesis is never closed");
            }
            depth += token == Token.OPEN_PAREN ? 1 : token == Token.CLOSE_PAREN ? -1 : 0;
            int at = start;
            advance();
            if (depth == 0) {
                return at;
            }
        }
    }

    /** Counts a level of recursion, which {@link #leave} ends. */
    void enter() {
        if (++nesting > IrType.DEEPEST_NESTING) {
            throw error("nesting is deeper than " + IrType.DEEPEST_NESTING + " levels");
        }
    }

    void leave() {
        nesting--;
    }

    InputException expected(String what) {
        boolean quotable = token != Token.END && position - start < 60 && token != Token.STRING;
        return error("expected " + what + ", found " + (quotable ? "'" + spelling() + "'" : token.description));
    }

    InputException error(String message) {
        return source.error(start, message);
    }

    InputException errorAt(int offset, String message) {
        return source.error(offset, message);
    }
}
