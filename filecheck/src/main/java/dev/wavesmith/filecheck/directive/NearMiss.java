package dev.wavesmith.filecheck.directive;

import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Cursor;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Recognises text that was meant as a directive but that FileCheck passes over. {@code CHECK-GFX9:} and
 * {@code CHECK-SDAG:} belong to other prefixes, so only words made wholly of known suffixes count.
 */
final class NearMiss {
    private NearMiss() {}

    /**
     * Why the text is no directive, or null if it does not look like one.
     *
     * @param tail the rest of the word that starts with a check prefix
     * @param after the text after that word
     * @param opensLine whether the word is the first on its line
     */
    static @Nullable String explain(String tail, Cursor after, boolean opensLine) {
        boolean valid = tail.isEmpty() || isSuffix(tail);
        if (valid && after.take('{')) {
            while (Ascii.isLetter(after.peek()) || after.peek() == ',' || Ascii.isBlank(after.peek())) {
                after.next();
            }
            return after.take("}:") ? "the only modifier is {LITERAL}" : null;
        }
        if (valid) {
            boolean apart = Ascii.isBlank(after.peek()) || after.peek() == ';';
            after.skipBlanks();
            return opensLine && apart && (!tail.isEmpty() || after.peek() == ':') ? "a colon must follow it" : null;
        }
        if (!tail.startsWith("-") || (after.peek() != ':' && after.peek() != '{')) {
            return null;
        }
        String upper = tail.toUpperCase(Locale.ROOT);
        if (upper.equals("-COUNT") || (upper.startsWith("-COUNT") && isNumber(upper.substring("-COUNT".length())))) {
            return "a count is written -COUNT-<number>";
        }
        for (Kind kind : Suffix.NAMED_KINDS) {
            if (upper.equals(kind.suffix()) || (kind.name().length() > 3 && sameLetters(upper, kind.suffix()))) {
                return "did you mean " + kind.suffix() + "?";
            }
        }
        return isSuffixChain(tail) ? "suffixes cannot be combined" : null;
    }

    private static boolean isSuffixChain(String tail) {
        for (int split = tail.indexOf('-', 1); split > 0; split = tail.indexOf('-', split + 1)) {
            String rest = tail.substring(split);
            if (isSuffix(tail.substring(0, split)) && (isSuffix(rest) || isSuffixChain(rest))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSuffix(String text) {
        for (Kind kind : Suffix.NAMED_KINDS) {
            if (text.equals(kind.suffix())) {
                return true;
            }
        }
        return text.startsWith("-COUNT-") && isNumber(text.substring("-COUNT-".length()));
    }

    private static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!Ascii.isDigit(text.charAt(i))) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    private static boolean sameLetters(String a, String b) {
        char[] first = a.toCharArray();
        char[] second = b.toCharArray();
        Arrays.sort(first);
        Arrays.sort(second);
        return Arrays.equals(first, second);
    }
}
