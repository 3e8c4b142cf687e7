package dev.wavesmith.filecheck.directive;

import dev.wavesmith.filecheck.text.Ascii;
import dev.wavesmith.filecheck.text.Buffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The words that open directives and comments. */
final class Prefixes {
    private static final List<String> DEFAULT_CHECKS = List.of("CHECK");
    private static final List<String> DEFAULT_COMMENTS = List.of("COM", "RUN");

    private final List<String> givenChecks;
    private final List<String> givenComments;
    private final List<String> all = new ArrayList<>();

    /** An empty list stands for the default. */
    Prefixes(List<String> checks, List<String> comments) {
        givenChecks = checks;
        givenComments = comments;
        all.addAll(checks());
        all.addAll(comments());
    }

    static boolean isWordPart(int c) {
        return Ascii.isLetter(c) || Ascii.isDigit(c) || c == '-' || c == '_';
    }

    List<String> checks() {
        return givenChecks.isEmpty() ? DEFAULT_CHECKS : givenChecks;
    }

    List<String> comments() {
        return givenComments.isEmpty() ? DEFAULT_COMMENTS : givenComments;
    }

    /** The longest prefix that the text has at a position. */
    @Nullable
    String longestAt(String text, int position) {
        String longest = null;
        for (int i = 0; i < all.size(); i++) {
            String prefix = all.get(i);
            if (text.startsWith(prefix, position) && (longest == null || prefix.length() > longest.length())) {
                longest = prefix;
            }
        }
        return longest;
    }

    /** Which bytes start a prefix. */
    boolean[] initials() {
        boolean[] initials = new boolean[256];
        for (String prefix : all) {
            initials[prefix.charAt(0)] = true;
        }
        return initials;
    }

    /** What is wrong with the given prefixes, or null. */
    @Nullable
    String fault() {
        Set<String> taken = new HashSet<>(givenChecks.isEmpty() ? DEFAULT_CHECKS : List.of());
        taken.addAll(givenComments.isEmpty() ? DEFAULT_COMMENTS : List.of());
        String fault = fault("check", givenChecks, taken);
        return fault != null ? fault : fault("comment", givenComments, taken);
    }

    private static @Nullable String fault(String role, List<String> prefixes, Set<String> taken) {
        for (String prefix : prefixes) {
            String subject = "supplied " + role + " prefix must ";
            if (prefix.isEmpty()) {
                return subject + "not be the empty string";
            }
            for (int i = 0; i < prefix.length(); i++) {
                if (!isWordPart(prefix.charAt(i))) {
                    return subject + "start with a letter and contain only alphanumeric characters, hyphens, and"
                            + " underscores: '" + Buffer.toBytes(prefix) + "'";
                }
            }
            if (!taken.add(prefix)) {
                return subject + "be unique among check and comment prefixes: '" + prefix + "'";
            }
        }
        return null;
    }
}
