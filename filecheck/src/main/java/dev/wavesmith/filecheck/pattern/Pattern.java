package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.regex.Literal;
import dev.wavesmith.filecheck.regex.Node;
import dev.wavesmith.filecheck.regex.Regex;
import dev.wavesmith.filecheck.regex.RegexException;
import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Buffer;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one directive looks for. */
public final class Pattern {
    /** A variable that takes the text of one piece; a string variable has no format. */
    record Definition(String name, int piece, @Nullable NumberFormat format) {}

    /** Where the value of a variable was found. */
    public record Capture(String name, int start, int end) {
        /** FileCheck lists strings that start at the same place by name. */
        private boolean precedes(Capture other) {
            return start == other.start && name.compareTo(other.name) < 0;
        }
    }

    public record Match(int start, int end, List<Capture> captures) {}

    private final int offset;
    private final boolean ignoreCase;

    /** The whole of a pattern that is plain text, which then has no pieces. */
    private final @Nullable String literal;

    private final List<Piece> pieces;
    private final List<Definition> definitions;

    Pattern(
            int offset,
            boolean ignoreCase,
            @Nullable String literal,
            List<Piece> pieces,
            List<Definition> definitions) {
        this.offset = offset;
        this.ignoreCase = ignoreCase;
        this.literal = literal;
        this.pieces = pieces;
        this.definitions = definitions;
    }

    public static Pattern literal(int offset, String text, boolean ignoreCase) {
        return new Pattern(offset, ignoreCase, text, List.of(), List.of());
    }

    /** A line break that an empty line follows. */
    public static Pattern emptyLine(int offset) {
        Node node = new Node.Sequence(List.of(new Node.Text("\n"), Node.Anchor.LINE_END));
        return new Pattern(offset, false, null, List.of(new Piece.Fixed(node, "(\n$)")), List.of());
    }

    /** Where the pattern starts in its buffer. */
    public int offset() {
        return offset;
    }

    /** Whether the pattern uses any variable or defines a string. */
    public boolean hasVariables() {
        for (Definition definition : definitions) {
            if (definition.format == null) {
                return true;
            }
        }
        for (Piece piece : pieces) {
            if (piece instanceof Piece.Substitution) {
                return true;
            }
        }
        return false;
    }

    /**
     * Finds the first match in a range and sets the variables that it defines. Returns null when there is none, or
     * when the search is impossible, for the reasons that it then adds to {@code faults}.
     */
    public @Nullable Match find(Buffer input, int from, int to, Variables variables, List<SyntaxException> faults) {
        if (literal != null) {
            int start = new Literal(literal, ignoreCase).find(input.bytes(), from, to);
            return start < 0 ? null : new Match(start, start + literal.length(), List.of());
        }
        List<Node> parts = new ArrayList<>(pieces.size());
        boolean empty = true;
        for (Piece piece : pieces) {
            if (piece instanceof Piece.Fixed fixed) {
                parts.add(fixed.node());
                empty = false;
            } else {
                String value = ((Piece.Substitution) piece).value(variables, faults);
                if (value != null) {
                    parts.add(new Node.Text(value));
                    empty &= value.isEmpty();
                }
            }
        }
        // In FileCheck, a pattern of nothing but empty variables matches nowhere.
        if (parts.size() < pieces.size() || empty) {
            return null;
        }
        try {
            int[] bounds = new Regex(parts, ignoreCase).find(input.bytes(), from, to, !definitions.isEmpty());
            return bounds == null ? null : capture(input, bounds, variables);
        } catch (RegexException e) {
            faults.add(new SyntaxException(offset, String.valueOf(e.getMessage())));
            return null;
        }
    }

    private Match capture(Buffer input, int[] bounds, Variables variables) {
        List<Capture> captures = new ArrayList<>();
        for (Definition definition : definitions) {
            Capture capture = new Capture(definition.name, bounds[definition.piece], bounds[definition.piece + 1]);
            String text = input.slice(capture.start, capture.end);
            if (definition.format == null) {
                variables.set(definition.name, text);
            } else {
                variables.set(definition.name, definition.format.parse(text));
            }
            int index = captures.size();
            while (definition.format == null && index > 0 && capture.precedes(captures.get(index - 1))) {
                index--;
            }
            captures.add(index, capture);
        }
        return new Match(bounds[0], bounds[pieces.size()], captures);
    }

    /** A note for each substitution that has a value. */
    public List<String> describeSubstitutions(Variables variables) {
        List<String> notes = new ArrayList<>();
        for (Piece piece : pieces) {
            if (piece instanceof Piece.Substitution substitution) {
                String value = substitution.value(variables, new ArrayList<>());
                if (value != null) {
                    notes.add("with \"" + escape(substitution.text()) + "\" equal to " + quote(value));
                }
            }
        }
        return notes;
    }

    /** Backslashes alone are left as they are, since doubling them would make a Windows path look wrong. */
    private static String quote(String value) {
        for (int i = 0; i < value.length(); i++) {
            if (value.charAt(i) == '"' || !Ascii.isPrintable(value.charAt(i))) {
                return "\"" + escape(value) + "\" (escaped value)";
            }
        }
        return "\"" + value + "\"";
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int named = "\\\"\t\n".indexOf(c);
            if (named >= 0) {
                escaped.append('\\').append("\\\"tn".charAt(named));
            } else if (Ascii.isPrintable(c)) {
                escaped.append(c);
            } else {
                escaped.append('\\').append(c >> 6).append(c >> 3 & 7).append(c & 7);
            }
        }
        return escaped.toString();
    }

    /** The text to which input is compared in search of a near miss: the pattern as one regular expression. */
    public String example() {
        if (literal != null) {
            return literal;
        }
        String[] spellings = new String[pieces.size()];
        for (int i = 0; i < spellings.length; i++) {
            spellings[i] = pieces.get(i) instanceof Piece.Fixed fixed ? spell(fixed) : "";
        }
        for (Definition definition : definitions) {
            if (pieces.get(definition.piece) instanceof Piece.Substitution) {
                spellings[definition.piece] = "()";
            }
        }
        return String.join("", spellings);
    }

    private static String spell(Piece.Fixed piece) {
        if (piece.spelling() != null) {
            return piece.spelling();
        }
        String text = ((Node.Text) piece.node()).bytes();
        StringBuilder spelling = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            spelling.append("()^$|*+?.[]\\{}".indexOf(text.charAt(i)) >= 0 ? "\\" : "");
            spelling.append(text.charAt(i));
        }
        return spelling.toString();
    }
}
