package dev.wavesmith.filecheck.regex;

import dev.wavesmith.filecheck.text.Ascii;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Skips input in which no match can start, far faster than the automaton could: by the longest literal text that every
 * match holds, or failing that by the bytes with which a match can begin.
 */
final class Prefilter {
    private final boolean ignoreCase;
    private final @Nullable Literal literal;
    private boolean literalLeads;
    private boolean literalIsOnFirstLine = true;
    private boolean @Nullable [] firstBytes;

    /** Takes the consecutive elements of an expression. */
    Prefilter(List<Node> elements, boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
        String longest = "";
        int index = 0;
        for (int i = 0; i < elements.size(); i++) {
            if (elements.get(i) instanceof Node.Text text && text.bytes().length() > longest.length()) {
                longest = text.bytes();
                index = i;
            }
        }
        if (longest.isEmpty()) {
            literal = null;
            boolean[] bytes = new boolean[256];
            firstBytes = addFirstBytes(new Node.Sequence(elements), bytes) ? null : bytes;
            return;
        }
        literal = new Literal(longest, ignoreCase);
        literalLeads = index == 0;
        for (int i = 0; i < index; i++) {
            literalIsOnFirstLine &= !canMatchNewline(elements.get(i));
        }
    }

    /** The next place that shows a sign of a match, or -1. */
    int nextSign(byte[] input, int from, int to) {
        if (literal != null) {
            return literal.find(input, from, to);
        }
        boolean[] bytes = firstBytes;
        if (bytes == null) {
            return from;
        }
        for (int at = from; at < to; at++) {
            if (bytes[input[at] & 0xff]) {
                return at;
            }
        }
        return -1;
    }

    /** The earliest start, no earlier than {@code from}, of a match that shows the sign. */
    int earliestStart(byte[] input, int from, int sign) {
        if (literal == null || literalLeads) {
            return sign;
        }
        int start = literalIsOnFirstLine ? sign : from;
        while (start > from && input[start - 1] != '\n') {
            start--;
        }
        return start;
    }

    /** Marks the bytes that can begin the node, and tells whether it can also match nothing. */
    private boolean addFirstBytes(Node node, boolean[] bytes) {
        if (node instanceof Node.Text text && !text.bytes().isEmpty()) {
            char first = text.bytes().charAt(0);
            bytes[first] = true;
            bytes[ignoreCase ? Ascii.otherCase(first) : first] = true;
            return false;
        }
        if (node instanceof Node.AnyOf any) {
            for (int c = 0; c < bytes.length; c++) {
                bytes[c] |= any.members()[c];
            }
            return false;
        }
        if (node instanceof Node.Choice choice) {
            boolean empty = false;
            for (Node alternative : choice.alternatives()) {
                empty |= addFirstBytes(alternative, bytes);
            }
            return empty;
        }
        for (Node child : Regex.children(node)) {
            if (!addFirstBytes(child, bytes)) {
                return node instanceof Node.Repeat repeat && repeat.min() == 0;
            }
        }
        return true;
    }

    private static boolean canMatchNewline(Node node) {
        if (node instanceof Node.Text text) {
            return text.bytes().indexOf('\n') >= 0;
        }
        if (node instanceof Node.AnyOf any) {
            return any.members()['\n'];
        }
        for (Node child : Regex.children(node)) {
            if (canMatchNewline(child)) {
                return true;
            }
        }
        return false;
    }
}
