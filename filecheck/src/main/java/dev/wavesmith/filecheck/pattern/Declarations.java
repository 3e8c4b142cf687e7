package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Cursor;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The variables that parsing has met so far. A name is a string or a number throughout, and a number keeps its format. */
public final class Declarations {
    /** The line of a pattern or definition that comes from the command line. */
    public static final int NO_LINE = 0;

    private record Numeric(NumberFormat format, int firstDefinedOn) {}

    private final Set<String> strings = new HashSet<>();
    private final Map<String, Numeric> numbers = new HashMap<>();

    /** Reads a variable's name, with its {@code $} or {@code @} if it has one. */
    static String readName(Cursor in) {
        int start = in.position();
        if (!atName(in)) {
            boolean global = in.take('$');
            boolean pseudo = !global && in.take('@');
            throw in.atEnd()
                    ? new SyntaxException(
                            in.position(), "empty " + (global ? "global " : pseudo ? "pseudo " : "") + "variable name")
                    : new SyntaxException(start, "invalid variable name");
        }
        do {
            in.next();
        } while (in.peek() == '_' || Ascii.isLetter(in.peek()) || Ascii.isDigit(in.peek()));
        return in.since(start);
    }

    static boolean atName(Cursor in) {
        int first = in.peek(in.peek() == '$' || in.peek() == '@' ? 1 : 0);
        return first == '_' || Ascii.isLetter(first);
    }

    void defineString(String name, int offset) {
        if (numbers.containsKey(name)) {
            throw new SyntaxException(offset, "numeric variable with name '" + name + "' already exists");
        }
        strings.add(name);
    }

    /** Reads the name before the colon of a numeric block. */
    String defineNumber(Cursor in, NumberFormat format, int line) {
        in.skipBlanks();
        int start = in.position();
        String name = readName(in);
        if (name.startsWith("@")) {
            throw new SyntaxException(start, "definition of pseudo numeric variable unsupported");
        }
        if (strings.contains(name)) {
            throw new SyntaxException(start, "string variable with name '" + name + "' already exists");
        }
        in.skipBlanks();
        if (!in.atEnd()) {
            throw new SyntaxException(in.position(), "unexpected characters after numeric variable name");
        }
        Numeric earlier = numbers.putIfAbsent(name, new Numeric(format, line));
        if (earlier != null && !earlier.format.isSameAs(format)) {
            throw new SyntaxException(in.position(), "format different from previous variable definition");
        }
        return name;
    }

    /** The format of a number in use. One that is not yet defined is unsigned: only matching can tell if it is a fault. */
    NumberFormat useNumber(String name, int offset, int line) {
        Numeric known = numbers.putIfAbsent(name, new Numeric(NumberFormat.UNSIGNED, NO_LINE));
        if (known != null && line != NO_LINE && known.firstDefinedOn == line) {
            throw new SyntaxException(
                    offset, "numeric variable '" + name + "' defined earlier in the same CHECK directive");
        }
        return known == null ? NumberFormat.UNSIGNED : known.format;
    }
}
