package dev.wavesmith.cli.frame;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Splits text into arguments. */
public final class Words {
    private static final int DEEPEST_NESTING = 16;
    private static final int MOST_ARGUMENTS = 1_000_000;
    private static final String FLAG_FILE = "--flagfile=";

    private final Context context;
    private final List<String> expanded = new ArrayList<>();
    private int count;

    private Words(Context context) {
        this.context = context;
    }

    /**
     * Replaces each {@code @FILE} by the arguments in that file; as in LLVM, it stays as it is if there is none. Bazel's
     * {@code --flagfile=FILE} has one argument a line, without quotes.
     */
    public static List<String> expandFiles(List<String> words, Context context) {
        Words expansion = new Words(context);
        expansion.expand(words, 0);
        return expansion.expanded;
    }

    private void expand(List<String> words, int depth) {
        for (String word : words) {
            if (++count > MOST_ARGUMENTS) {
                throw new CommandException("there are more than " + MOST_ARGUMENTS + " arguments");
            }
            if (word.startsWith("@") && context.exists(word.substring(1))) {
                expand(split(read(word.substring(1), depth)), depth + 1);
            } else if (word.startsWith(FLAG_FILE) || word.startsWith(FLAG_FILE.substring(1))) {
                expand(
                        read(word.substring(word.indexOf('=') + 1), depth)
                                .stripTrailing()
                                .lines()
                                .toList(),
                        depth + 1);
            } else {
                expanded.add(word);
            }
        }
    }

    private String read(String path, int depth) {
        if (depth == DEEPEST_NESTING) {
            throw new CommandException("'" + path + "' is nested too deeply; does it name itself?");
        }
        return new String(context.read(path).bytes(), StandardCharsets.UTF_8);
    }

    /** Splits at white space, as LLVM does: either kind of quote groups, and a backslash escapes the next character. */
    public static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        char quote = 0;
        int next = 0;
        while (next < text.length()) {
            char c = text.charAt(next++);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (inWord) {
                    words.add(word.toString());
                    word.setLength(0);
                }
                inWord = false;
                continue;
            }
            inWord = true;
            if (c == '\\' && next < text.length()) {
                word.append(text.charAt(next++));
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else {
                word.append(c);
            }
        }
        if (inWord) {
            words.add(word.toString());
        }
        return words;
    }
}
