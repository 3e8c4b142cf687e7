package dev.wavesmith.filecheck.match;

import dev.wavesmith.base.EditDistance;
import dev.wavesmith.filecheck.text.Ascii;
import java.nio.charset.StandardCharsets;

/** Guesses where a failed pattern was meant to match: the nearby place with the least edit distance. */
final class FuzzySearch {
    private static final int WINDOW = 4096;
    private static final int LONGEST_EXAMPLE = 500;

    /** Costs count in lines skipped; an edit weighs as much as this many. */
    private static final int EDIT_COST = 100;

    private static final int MOST_EDITS = 50;

    private FuzzySearch() {}

    /** The best place, or -1 when none is close or it is just where the search began. */
    static int find(String pattern, byte[] input, int from, int to) {
        String example = pattern.substring(0, Math.min(pattern.length(), LONGEST_EXAMPLE));
        int best = from;
        int bestCost = MOST_EDITS * EDIT_COST;
        int lines = 0;
        for (int start = from; start - from < Math.min(WINDOW, to - from); start++) {
            lines += input[start] == '\n' ? 1 : 0;
            if (Ascii.isBlank(input[start])) {
                continue;
            }
            int end = start;
            while (end < to && end - start < example.length() && input[end] != '\n') {
                end++;
            }
            String candidate = new String(input, start, end - start, StandardCharsets.ISO_8859_1);
            int cost = lines + EDIT_COST * EditDistance.between(candidate, example, bestCost / EDIT_COST);
            if (cost < bestCost) {
                best = start;
                bestCost = cost;
            }
        }
        return best == from ? -1 : best;
    }
}
