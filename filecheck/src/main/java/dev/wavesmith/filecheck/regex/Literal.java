package dev.wavesmith.filecheck.regex;

import dev.wavesmith.filecheck.text.Ascii;

/**
 * Finds fixed text by Horspool's method on pairs of bytes. Most pairs of the input occur nowhere in the text, so the
 * search mostly slides by the text's length, on a branch that the processor predicts.
 */
public final class Literal {
    private static final int TABLE_SIZE = 512;

    private final String text;
    private final boolean ignoreCase;

    /** The number of pairs, counted from the text's end, that the table knows. */
    private final int stride;

    /** By the hash of a pair: how much less than the stride to slide when that pair is under the text's end. */
    private final byte[] shortfalls = new byte[TABLE_SIZE];

    public Literal(String text, boolean ignoreCase) {
        this.text = text;
        this.ignoreCase = ignoreCase;
        stride = Math.min(text.length() - 1, Byte.MAX_VALUE);
        for (int pair = 1; pair <= stride; pair++) {
            int second = text.length() - 1 - stride + pair;
            shortfalls[hash(text.charAt(second - 1), text.charAt(second))] = (byte) pair;
        }
    }

    /** The same for a letter in either case, and for a byte with or without its sign. */
    private static int hash(int first, int second) {
        return ((first & 0x5f) * 23 + (second & 0x5f)) & (TABLE_SIZE - 1);
    }

    /** The start of the first occurrence that lies within the range, or -1. */
    public int find(byte[] input, int from, int to) {
        int last = text.length() - 1;
        if (last >= to - from) {
            return -1;
        }
        for (int start = from; start < to - last; start++) {
            if (last > 0) {
                start = nextCandidate(input, start + last, to) - last;
            }
            if (occursAt(text, ignoreCase, input, start, to)) {
                return start;
            }
        }
        return -1;
    }

    /** The next place where the text might end, or {@code to}. */
    private int nextCandidate(byte[] input, int earliest, int to) {
        int at = earliest;
        // Sliding past the largest int gives a negative one.
        while (at >= 0 && at < to) {
            int shortfall = shortfalls[hash(input[at - 1], input[at])];
            if (shortfall == 0) {
                at += stride;
            } else if (shortfall == stride) {
                return at;
            } else {
                at += stride - shortfall;
            }
        }
        return to;
    }

    static boolean occursAt(String text, boolean ignoreCase, byte[] input, int start, int limit) {
        if (text.length() > limit - start) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            int c = input[start + i] & 0xff;
            if (c != text.charAt(i) && !(ignoreCase && Ascii.otherCase(c) == text.charAt(i))) {
                return false;
            }
        }
        return true;
    }
}
