package dev.wavesmith.filecheck.directive;

import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Cursor;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands between a check prefix and its pattern, such as {@code -COUNT-2{LITERAL}:}. */
record Suffix(Kind kind, int count, boolean literal) {
    static final List<Kind> NAMED_KINDS = List.of(Kind.NEXT, Kind.SAME, Kind.EMPTY, Kind.NOT, Kind.DAG, Kind.LABEL);

    /** Reads from the end of a prefix to just after the colon. Returns null when this is no directive. */
    static @Nullable Suffix read(Cursor in, String prefix) {
        int start = in.position() - prefix.length();
        if (in.take('-')) {
            return readNamed(in, prefix);
        }
        if (!in.take('_')) {
            return readModifiers(in, Kind.PLAIN, 1);
        }
        try {
            if (readNamed(in, prefix) == null) {
                return null;
            }
        } catch (SyntaxException alsoMalformed) {
            // The underscore is the first fault, and the one to report.
        }
        throw new SyntaxException(start, "misspelled directive '" + in.since(start) + "'");
    }

    private static @Nullable Suffix readNamed(Cursor in, String prefix) {
        if (in.take("COUNT-")) {
            return readModifiers(in, Kind.PLAIN, readCount(in, prefix));
        }
        int start = in.position();
        Kind kind = readKind(in);
        if (kind == null) {
            return null;
        }
        if (!in.take('-')) {
            return readModifiers(in, kind, 1);
        }
        Kind second = readKind(in);
        boolean oneNot = (kind == Kind.NOT) != (second == Kind.NOT);
        if (second != null && oneNot && kind != Kind.LABEL && second != Kind.LABEL && in.peek() == ':') {
            in.moveTo(start);
            throw new SyntaxException(start, "unsupported -NOT combo on prefix '" + prefix + "'");
        }
        return null;
    }

    private static @Nullable Kind readKind(Cursor in) {
        for (Kind kind : NAMED_KINDS) {
            if (in.take(kind.name())) {
                return kind;
            }
        }
        return null;
    }

    private static int readCount(Cursor in, String prefix) {
        if (in.peek() == '-' && Ascii.isDigit(in.peek(1))) {
            in.next();
            readDigits(in);
        } else {
            long count = readDigits(in);
            if (count > 0 && count <= Integer.MAX_VALUE && (in.peek() == ':' || in.peek() == '{')) {
                return (int) count;
            }
        }
        throw new SyntaxException(in.position(), "invalid count in -COUNT specification on prefix '" + prefix + "'");
    }

    private static long readDigits(Cursor in) {
        long value = 0;
        while (Ascii.isDigit(in.peek())) {
            value = Math.min(10 * value + in.next() - '0', 1L << 32);
        }
        return value;
    }

    private static @Nullable Suffix readModifiers(Cursor in, Kind kind, int count) {
        if (in.take(':')) {
            return new Suffix(kind, count, false);
        }
        if (!in.take('{')) {
            return null;
        }
        do {
            in.skipBlanks();
            if (!in.take("LITERAL")) {
                return null;
            }
            in.skipBlanks();
        } while (in.take(','));
        return in.take("}:") ? new Suffix(kind, count, true) : null;
    }
}
