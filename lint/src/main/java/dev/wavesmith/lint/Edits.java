package dev.wavesmith.lint;

import dev.wavesmith.base.Source;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Changes to a source's statements, each of which goes by the offset of its mnemonic. */
final class Edits {
    private static final Pattern STATEMENT = Pattern.compile("(?:(?!//|/\\*)[^;\r\n])*+");

    private static final class Edit {
        final List<String> before = new ArrayList<>();

        @Nullable
        String replacement;
    }

    private final String text;
    private final NavigableMap<Integer, Edit> edits = new TreeMap<>();

    Edits(Source source) {
        text = new String(source.bytes(), StandardCharsets.ISO_8859_1);
    }

    void insertBefore(int statement, List<String> instructions) {
        edits.computeIfAbsent(statement, unused -> new Edit()).before.addAll(instructions);
    }

    /** The new instruction must be as long as the old. */
    void replace(int statement, String instruction) {
        edits.computeIfAbsent(statement, unused -> new Edit()).replacement = instruction;
    }

    /** How many instructions go in front of a statement. */
    int insertedBefore(int statement) {
        Edit edit = edits.get(statement);
        return edit == null ? 0 : edit.before.size();
    }

    boolean replaces(int statement) {
        Edit edit = edits.get(statement);
        return edit != null && edit.replacement != null;
    }

    byte[] apply() {
        StringBuilder edited = new StringBuilder(text.length() + 32 * edits.size());
        int copied = 0;
        for (Map.Entry<Integer, Edit> entry : edits.entrySet()) {
            int position = entry.getKey();
            edited.append(text, copied, position);
            copied = position;
            for (String instruction : entry.getValue().before) {
                edited.append(instruction).append(lineBreak(position));
            }
            Matcher old = STATEMENT.matcher(text).region(position, text.length());
            if (entry.getValue().replacement != null && old.lookingAt()) {
                edited.append(entry.getValue().replacement);
                copied += old.group().stripTrailing().length();
            }
        }
        return edited.append(text, copied, text.length()).toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    /** A line's end, and the indentation that puts the next instruction in this column. */
    private String lineBreak(int position) {
        int end = text.indexOf('\n', position);
        StringBuilder lineBreak = new StringBuilder(end > 0 && text.charAt(end - 1) == '\r' ? "\r\n" : "\n");
        for (int at = text.lastIndexOf('\n', position) + 1; at < position; at++) {
            lineBreak.append(text.charAt(at) == '\t' ? '\t' : ' ');
        }
        return lineBreak.toString();
    }
}
