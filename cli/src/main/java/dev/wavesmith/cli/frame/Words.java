package dev.wavesmith.cli.frame;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Splits text into arguments. */
public final class Words {
    private static final int DEEPEST_NESTING = 16;

    private Words() {}

    /** Replaces each {@code @FILE} by the arguments in that file. As in LLVM, it stays as it is if there is none. */
    public static List<String> expandFiles(List<String> words, Context context) {
        List<String> expanded = new ArrayList<>();
        expand(words, context, 0, expanded);
        return expanded;
    }

    private static void expand(List<String> words, Context context, int depth, List<String> expanded) {
        for (String word : words) {
            if (!word.startsWith("@") || !new File(word.substring(1)).exists()) {
                expanded.add(word);
            } else if (depth == DEEPEST_NESTING) {
                throw new CommandException("'" + word + "' is nested too deeply; does it name itself?");
            } else {
                expand(split(decode(context.read(word.substring(1)).bytes())), context, depth + 1, expanded);
            }
        }
    }

    /** Windows shells write UTF-16, and Windows editors a byte-order mark. */
    private static String decode(byte[] bytes) {
        boolean wide = bytes.length >= 2 && (bytes[0] & bytes[1] & 0xfe) == 0xfe;
        String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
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
