package dev.wavesmith.filecheck.match;

import dev.wavesmith.filecheck.text.Ascii;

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
            int cost = lines + EDIT_COST * distance(example, input, start, end, bestCost / EDIT_COST);
            if (cost < bestCost) {
                best = start;
                bestCost = cost;
            }
        }
        return best == from ? -1 : best;
    }

    /** The edit distance, or some larger number once it is sure to exceed the limit. */
    private static int distance(String example, byte[] input, int start, int end, int limit) {
        if (example.length() - (end - start) > limit) {
            return limit + 1;
        }
        int[] row = new int[example.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = start; i < end; i++) {
            int diagonal = row[0]++;
            int least = row[0];
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + ((input[i] & 0xff) == example.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
                least = Math.min(least, row[j]);
            }
            if (least > limit) {
                return least;
            }
        }
        return row[example.length()];
    }
}
