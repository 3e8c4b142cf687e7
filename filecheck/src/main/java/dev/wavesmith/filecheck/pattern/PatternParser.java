package dev.wavesmith.filecheck.pattern;

import dev.wavesmith.filecheck.regex.Node;
import dev.wavesmith.filecheck.regex.RegexException;
import dev.wavesmith.filecheck.regex.RegexParser;
import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Cursor;
import dev.wavesmith.filecheck.text.SyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses the patterns of one check file, in order. A fault is thrown as a {@link SyntaxException}. */
public final class PatternParser {
    /** FileCheck gives this one fault in a check file the exit status of a failed match. */
    public static final String STRAY_BRACKET = "missing closing \"]\" for regex variable";

    private final Declarations declarations;
    private final boolean ignoreCase;
    private final boolean strictWhitespace;

    /** Generated check files repeat a handful of expressions thousands of times. */
    private final Map<String, Node> parsedRegexes = new HashMap<>();

    private final List<Piece> pieces = new ArrayList<>();
    private final List<Pattern.Definition> definitions = new ArrayList<>();

    public PatternParser(Declarations declarations, boolean ignoreCase, boolean strictWhitespace) {
        this.declarations = declarations;
        this.ignoreCase = ignoreCase;
        this.strictWhitespace = strictWhitespace;
    }

    /** Parses all that the cursor has left. */
    public Pattern parse(Cursor in, int line, boolean wholeLine) {
        int offset = in.position();
        String text = in.rest();
        if (!wholeLine && !text.contains("{{") && !text.contains("[[")) {
            return Pattern.literal(offset, text, ignoreCase);
        }
        pieces.clear();
        definitions.clear();
        if (wholeLine) {
            addRegex(strictWhitespace ? "^" : "^ *", offset);
        }
        while (!in.atEnd()) {
            if (in.startsWith("{{")) {
                regexBlock(in);
            } else if (in.startsWith("[[") && in.peek(2) != '[') {
                substitutionBlock(in, line);
            } else {
                plainText(in);
            }
        }
        if (wholeLine) {
            addRegex(strictWhitespace ? "$" : " *$", offset);
        }
        return new Pattern(offset, ignoreCase, null, List.copyOf(pieces), List.copyOf(definitions));
    }

    private void plainText(Cursor in) {
        int start = in.position();
        do {
            in.next();
        } while (!in.atEnd() && !((in.peek() == '{' || in.peek() == '[') && in.peek(1) == in.peek()));
        pieces.add(new Piece.Fixed(new Node.Text(in.since(start)), null));
    }

    private void regexBlock(Cursor in) {
        int start = in.position();
        in.moveTo(start + 2);
        while (!in.startsWith("}}")) {
            if (in.atEnd()) {
                throw new SyntaxException(start, "found start of regex string with no end '}}'");
            }
            in.next();
        }
        String text = in.since(start + 2);
        boolean parenthesized = text.indexOf('|') >= 0 || in.find('|') >= 0;
        pieces.add(new Piece.Fixed(regex(text, start + 2), parenthesized ? "(" + text + ")" : text));
        in.take("}}");
    }

    private void addRegex(String text, int offset) {
        pieces.add(new Piece.Fixed(regex(text, offset), text));
    }

    private Node regex(String text, int offset) {
        Node node = parsedRegexes.get(text);
        if (node == null) {
            try {
                node = RegexParser.parse(text, ignoreCase);
            } catch (RegexException e) {
                throw new SyntaxException(offset, "invalid regex: " + e.getMessage());
            }
            parsedRegexes.put(text, node);
        }
        return node;
    }

    private void substitutionBlock(Cursor in, int line) {
        Cursor block = insideBrackets(in);
        if (block.take('#')) {
            addNumeric(block.position(), block.rest(), new NumericParser(block, declarations, line).block());
            return;
        }
        int start = block.position();
        String text = block.rest();
        int colon = text.indexOf(':');
        for (int i = 0; i < (colon < 0 ? text.length() : colon); i++) {
            if (Ascii.isBlank(text.charAt(i))) {
                throw new SyntaxException(start + i, "unexpected whitespace");
            }
        }
        String name = Declarations.readName(block);
        if (colon >= 0) {
            if (name.startsWith("@") || !block.take(':')) {
                throw new SyntaxException(start, "invalid name in string variable definition");
            }
            declarations.defineString(name, start);
            addCapture(name, null, block.rest(), block.position());
        } else if (name.startsWith("@")) {
            block.moveTo(start);
            addNumeric(start, text, new NumericParser(block, declarations, line).legacyLineBlock());
        } else if (block.atEnd()) {
            addStringUse(name, start);
        } else {
            throw new SyntaxException(start, "invalid name in string variable use");
        }
    }

    /** Moves past a block, whose regular expression may have brackets of its own, and returns its inside. */
    private static Cursor insideBrackets(Cursor in) {
        int start = in.position();
        in.moveTo(start + 2);
        int depth = 0;
        while (depth > 0 || !in.startsWith("]]")) {
            if (in.atEnd()) {
                throw new SyntaxException(start, "Invalid substitution block, no ]] found");
            }
            char c = in.next();
            if (c == '\\') {
                in.moveTo(in.position() + 1);
            } else if (c == '[') {
                depth++;
            } else if (c == ']' && --depth < 0) {
                throw new SyntaxException(in.position() - 1, STRAY_BRACKET);
            }
        }
        int end = in.position();
        in.moveTo(start + 2);
        Cursor inside = in.takeUntil(end);
        in.take("]]");
        return inside;
    }

    private void addStringUse(String name, int offset) {
        int index = definitionOf(name);
        if (index >= 0
                && definitions.get(index).format() == null
                && pieces.get(definitions.get(index).piece()) instanceof Piece.Fixed captured) {
            pieces.add(new Piece.Fixed(new Node.BackReference((Node.Group) captured.node()), "\\" + (index + 1)));
        } else {
            pieces.add(new Piece.StringUse(name, offset));
        }
    }

    private void addNumeric(int offset, String text, NumericParser.Block block) {
        String name = block.defined();
        if (block.expression() != null) {
            if (name != null) {
                define(name, block.format());
            }
            pieces.add(new Piece.NumericUse(text, offset, block.expression(), block.format()));
        } else if (name != null) {
            addCapture(name, block.format(), block.format().wildcard(), offset);
        } else {
            addRegex(block.format().wildcard(), offset);
        }
    }

    private void addCapture(String name, @Nullable NumberFormat format, String regex, int offset) {
        define(name, format);
        Node body = regex.isEmpty() ? new Node.Text("") : regex(regex, offset);
        pieces.add(new Piece.Fixed(new Node.Group(body), "(" + regex + ")"));
    }

    /** Makes the next piece the variable's value, in place of an earlier piece of this pattern. */
    private void define(String name, @Nullable NumberFormat format) {
        int earlier = definitionOf(name);
        if (earlier >= 0) {
            definitions.remove(earlier);
        }
        definitions.add(new Pattern.Definition(name, pieces.size(), format));
    }

    private int definitionOf(String name) {
        for (int i = 0; i < definitions.size(); i++) {
            if (definitions.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }
}
