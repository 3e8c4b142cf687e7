package dev.wavesmith.filecheck.regex;

import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Cursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses POSIX extended syntax. Errors use the wording of {@code regerror}, which FileCheck's users know. */
public final class RegexParser {
    private static final int LARGEST_COUNT = 255;
    private static final int DEEPEST_NESTING = 200;

    /** Counted repetition is unrolled, and nested counts multiply. */
    private static final int LARGEST_EXPANSION = 500_000;

    private static final String BAD_OPERAND = "repetition-operator operand invalid";
    private static final String BAD_COUNT = "invalid repetition count(s)";
    private static final String UNBALANCED = "parentheses not balanced";

    private final Cursor in;
    private final boolean ignoreCase;

    /** Groups by their opening parenthesis; null until closed. */
    private final List<Node.@Nullable Group> groups = new ArrayList<>();

    private int depth;

    private RegexParser(String text, boolean ignoreCase) {
        this.in = new Cursor(text, 0, text.length());
        this.ignoreCase = ignoreCase;
    }

    /** Parses an expression, or throws a {@link RegexException}. */
    public static Node parse(String text, boolean ignoreCase) {
        RegexParser parser = new RegexParser(text, ignoreCase);
        Node node = parser.choice();
        expansion(node);
        return node;
    }

    private Node choice() {
        List<Node> alternatives = new ArrayList<>();
        do {
            alternatives.add(sequence());
        } while (in.take('|'));
        return alternatives.size() == 1 ? alternatives.get(0) : new Node.Choice(alternatives);
    }

    private Node sequence() {
        List<Node> items = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        while (!in.atEnd() && in.peek() != '|' && !(depth > 0 && in.peek() == ')')) {
            Node item = repetition(atom());
            if (item instanceof Node.Text literal) {
                text.append(literal.bytes());
            } else {
                flush(text, items);
                items.add(item);
            }
        }
        flush(text, items);
        if (items.isEmpty()) {
            throw new RegexException("empty (sub)expression");
        }
        return items.size() == 1 ? items.get(0) : new Node.Sequence(items);
    }

    private static void flush(StringBuilder text, List<Node> items) {
        if (text.length() > 0) {
            items.add(new Node.Text(text.toString()));
            text.setLength(0);
        }
    }

    private Node atom() {
        if (atRepetition()) {
            throw new RegexException(BAD_OPERAND);
        }
        char c = in.next();
        return switch (c) {
            case '(' -> group();
            case ')' -> throw new RegexException(UNBALANCED);
            case '^' -> Node.Anchor.LINE_START;
            case '$' -> Node.Anchor.LINE_END;
            case '.' -> anyButNewline();
            case '[' -> BracketParser.parse(in, ignoreCase);
            case '\\' -> escape();
            default -> new Node.Text(String.valueOf(c));
        };
    }

    private static Node anyButNewline() {
        boolean[] members = new boolean[256];
        Arrays.fill(members, true);
        members['\n'] = false;
        return new Node.AnyOf(members);
    }

    private Node group() {
        if (in.atEnd()) {
            throw new RegexException(UNBALANCED);
        }
        if (++depth > DEEPEST_NESTING) {
            throw new RegexException("more than " + DEEPEST_NESTING + " nested parentheses");
        }
        int index = groups.size();
        groups.add(null);
        Node.Group group = new Node.Group(in.peek() == ')' ? new Node.Text("") : choice());
        if (!in.take(')')) {
            throw new RegexException(UNBALANCED);
        }
        depth--;
        groups.set(index, group);
        return group;
    }

    private Node escape() {
        if (in.atEnd()) {
            throw new RegexException("trailing backslash (\\)");
        }
        char c = in.next();
        if (c < '1' || c > '9') {
            return new Node.Text(String.valueOf(c));
        }
        Node.Group group = c - '1' < groups.size() ? groups.get(c - '1') : null;
        if (group == null) {
            throw new RegexException("invalid backreference number");
        }
        return new Node.BackReference(group);
    }

    private boolean atRepetition() {
        int c = in.peek();
        return c == '*' || c == '+' || c == '?' || (c == '{' && Ascii.isDigit(in.peek(1)));
    }

    private Node repetition(Node body) {
        if (!atRepetition()) {
            return body;
        }
        if (body == Node.Anchor.LINE_START) {
            throw new RegexException(BAD_OPERAND);
        }
        return switch (in.next()) {
            case '*' -> new Node.Repeat(body, 0, Node.Repeat.UNBOUNDED);
            case '+' -> new Node.Repeat(body, 1, Node.Repeat.UNBOUNDED);
            case '?' -> new Node.Repeat(body, 0, 1);
            default -> counted(body);
        };
    }

    private Node counted(Node body) {
        int min = count();
        int max = min;
        if (in.take(',')) {
            max = Ascii.isDigit(in.peek()) ? count() : Node.Repeat.UNBOUNDED;
        }
        if (max != Node.Repeat.UNBOUNDED && max < min) {
            throw new RegexException(BAD_COUNT);
        }
        if (!in.take('}')) {
            throw new RegexException(in.find('}') < 0 ? "braces not balanced" : BAD_COUNT);
        }
        return new Node.Repeat(body, min, max);
    }

    private int count() {
        int count = 0;
        while (Ascii.isDigit(in.peek())) {
            count = 10 * count + in.next() - '0';
            if (count > LARGEST_COUNT) {
                throw new RegexException(BAD_COUNT);
            }
        }
        return count;
    }

    /** Roughly the number of instructions that a node compiles to, which must stay within the limit. */
    private static long expansion(Node node) {
        long size = 1;
        if (node instanceof Node.Text text) {
            size += text.bytes().length();
        }
        for (Node child : Regex.children(node)) {
            size += expansion(child);
        }
        if (node instanceof Node.Repeat repeat) {
            size *= Math.max(1, Math.max(repeat.min(), repeat.max()));
        }
        if (size > LARGEST_EXPANSION) {
            throw new RegexException("too large once its repetitions are expanded");
        }
        return size;
    }
}
