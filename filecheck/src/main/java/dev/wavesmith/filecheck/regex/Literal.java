package dev.wavesmith.filecheck.regex;

import dev.wavesmith.filecheck.text.Ascii;
import java.util.Arrays;

/** Finds fixed text by Horspool's method: the byte under the text's last position tells how far to slide. */
public final class Literal {
    private final String text;
    private final boolean ignoreCase;

    /** How far to slide for each byte; 0 for the text's last byte. */
    private final byte[] slides = new byte[256];

    private final int slideAfterMismatch;

    public Literal(String text, boolean ignoreCase) {
        this.text = text;
        this.ignoreCase = ignoreCase;
        int last = text.length() - 1;
        int window = Math.min(text.length(), Byte.MAX_VALUE);
        Arrays.fill(slides, (byte) window);
        int previous = 0;
        for (int distance = window - 1; distance >= 0; distance--) {
            char c = text.charAt(last - distance);
            previous = slides[c];
            slides[c] = (byte) distance;
            if (ignoreCase) {
                slides[Ascii.otherCase(c)] = (byte) distance;
            }
        }
        slideAfterMismatch = previous;
    }

    /** The start of the first occurrence that lies within the range, or -1. */
    public int find(byte[] input, int from, int to) {
        int last = text.length() - 1;
        if (last >= to - from) {
            return -1;
        }
        if (last < 0) {
            return from;
        }
        for (long at = from + last; at < to; ) {
            int slide = slides[input[(int) at] & 0xff];
            if (slide == 0) {
                if (occursAt(text, ignoreCase, input, (int) at - last, to)) {
                    return (int) at - last;
                }
                slide = slideAfterMismatch;
            }
            at += slide;
        }
        return -1;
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
