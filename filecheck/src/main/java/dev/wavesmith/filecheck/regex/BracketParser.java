package dev.wavesmith.filecheck.regex;

import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Cursor;
import java.util.List;

/** Parses a bracket expression such as {@code [^a-f[:digit:]]}, in the C locale. */
final class BracketParser {
    private static final String UNBALANCED = "brackets ([ ]) not balanced";
    private static final String BAD_RANGE = "invalid character range";
    private static final String BAD_CLASS = "invalid character class";
    private static final String BAD_ELEMENT = "invalid collating element";

    /** The names of POSIX's portable character set in order of code, with {@code -} for the unnamed letters. */
    private static final String CHARACTER_NAMES = """
            NUL SOH STX ETX EOT ENQ ACK BEL/alert BS/backspace HT/tab LF/newline VT/vertical-tab FF/form-feed \
            CR/carriage-return SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC IS4/FS IS3/GS IS2/RS IS1/US \
            space exclamation-mark quotation-mark number-sign dollar-sign percent-sign ampersand apostrophe \
            left-parenthesis right-parenthesis asterisk plus-sign comma hyphen/hyphen-minus period/full-stop \
            slash/solidus zero one two three four five six seven eight nine colon semicolon less-than-sign \
            equals-sign greater-than-sign question-mark commercial-at \
            - - - - - - - - - - - - - - - - - - - - - - - - - - \
            left-square-bracket backslash/reverse-solidus right-square-bracket circumflex/circumflex-accent \
            underscore/low-line grave-accent \
            - - - - - - - - - - - - - - - - - - - - - - - - - - \
            left-brace/left-curly-bracket vertical-line right-brace/right-curly-bracket tilde DEL""";

    private final Cursor in;
    private final boolean[] members = new boolean[256];

    private BracketParser(Cursor in) {
        this.in = in;
    }

    /** Parses from just after the opening bracket. */
    static Node parse(Cursor in, boolean ignoreCase) {
        if (in.take("[:<:]]")) {
            return Node.Anchor.WORD_START;
        }
        if (in.take("[:>:]]")) {
            return Node.Anchor.WORD_END;
        }
        boolean negated = in.take('^');
        boolean[] listed = new BracketParser(in).list();
        boolean[] members = new boolean[256];
        for (int c = 0; c < members.length; c++) {
            boolean named = listed[c] || (ignoreCase && listed[Ascii.otherCase(c)]);
            members[c] = negated ? !named && c != '\n' : named;
        }
        return new Node.AnyOf(members);
    }

    private boolean[] list() {
        if (in.peek() == ']' || in.peek() == '-') {
            members[in.next()] = true;
        }
        while (!in.atEnd() && in.peek() != ']' && !in.startsWith("-]")) {
            term();
        }
        members['-'] |= in.take('-');
        require(in.take(']'), UNBALANCED);
        return members;
    }

    private void term() {
        require(in.peek() != '-', BAD_RANGE);
        if (in.take("[:")) {
            require(!in.atEnd(), UNBALANCED);
            int start = in.position();
            while (Ascii.isLetter(in.peek())) {
                in.next();
            }
            for (int c = 0; c < 128; c++) {
                members[c] |= isInClass(in.since(start), c);
            }
            require(!in.atEnd(), UNBALANCED);
            require(in.take(":]"), BAD_CLASS);
        } else if (in.take("[=")) {
            require(in.peek() != '-' && in.peek() != ']', BAD_ELEMENT);
            members[namedCharacter("=]")] = true;
        } else {
            int first = endPoint();
            int last = first;
            if (in.peek() == '-' && in.peek(1) >= 0 && in.peek(1) != ']') {
                in.next();
                last = endPoint();
            }
            // FileCheck orders bytes as signed characters.
            require((byte) first <= (byte) last, BAD_RANGE);
            for (int c = (byte) first; c <= (byte) last; c++) {
                members[c & 0xff] = true;
            }
        }
    }

    private int endPoint() {
        return in.take("[.") ? namedCharacter(".]") : in.next();
    }

    private int namedCharacter(String closing) {
        int start = in.position();
        while (!in.startsWith(closing)) {
            require(!in.atEnd(), UNBALANCED);
            in.next();
        }
        String name = in.since(start);
        in.take(closing);
        if (name.length() == 1) {
            return name.charAt(0);
        }
        String[] names = CHARACTER_NAMES.split(" ", -1);
        for (int c = 0; c < names.length; c++) {
            if (List.of(names[c].split("/", -1)).contains(name)) {
                return c;
            }
        }
        throw new RegexException(BAD_ELEMENT);
    }

    private static boolean isInClass(String name, int c) {
        boolean alphanumeric = Ascii.isLetter(c) || Ascii.isDigit(c);
        return switch (name) {
            case "alnum" -> alphanumeric;
            case "alpha" -> Ascii.isLetter(c);
            case "blank" -> Ascii.isBlank(c);
            case "cntrl" -> c != 0 && !Ascii.isPrintable(c);
            case "digit" -> Ascii.isDigit(c);
            case "graph" -> c != ' ' && Ascii.isPrintable(c);
            case "lower" -> c >= 'a' && c <= 'z';
            case "print" -> Ascii.isPrintable(c);
            case "punct" -> c != ' ' && Ascii.isPrintable(c) && !alphanumeric;
            case "space" -> Ascii.isSpace(c);
            case "upper" -> c >= 'A' && c <= 'Z';
            case "xdigit" -> Character.digit(c, 16) >= 0;
            default -> throw new RegexException(BAD_CLASS);
        };
    }

    private static void require(boolean condition, String reason) {
        if (!condition) {
            throw new RegexException(reason);
        }
    }
}
