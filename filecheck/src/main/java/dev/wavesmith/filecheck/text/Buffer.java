package dev.wavesmith.filecheck.text;

import dev.wavesmith.base.Source;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A check file, an input or a command-line pattern, as it is matched. Messages quote this form, not the original. */
public final class Buffer {
    private final String name;
    private final byte[] bytes;
    private final int length;
    private @Nullable Source source;

    private Buffer(String name, byte[] bytes, int length) {
        this.name = name;
        this.bytes = bytes;
        this.length = length;
    }

    /** Wraps text that already holds one byte per character. */
    public static Buffer of(String name, String bytes) {
        return new Buffer(name, bytes.getBytes(StandardCharsets.ISO_8859_1), bytes.length());
    }

    /** Rewrites the array: CRLF into LF and, unless blanks are to be kept, each run of spaces and tabs into one space. */
    public static Buffer canonical(String name, byte[] bytes, boolean keepBlanks) {
        return new Buffer(name, bytes, new Canonicalizer(bytes, !keepBlanks).run());
    }

    /** The UTF-8 bytes of ordinary text, one per character. */
    public static String toBytes(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** The inverse of {@link #toBytes}. */
    public static String fromBytes(String bytes) {
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    public String name() {
        return name;
    }

    /** The contents, which end at {@link #length}. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public String slice(int start, int end) {
        return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
    }

    public int lineStart(int offset) {
        int start = offset;
        while (start > 0 && !Ascii.isLineBreak(bytes[start - 1])) {
            start--;
        }
        return start;
    }

    public int lineEnd(int offset) {
        int end = offset;
        while (end < length && !Ascii.isLineBreak(bytes[end])) {
            end++;
        }
        return end;
    }

    /** The line, counted from 1, that holds an offset. */
    public int lineOf(int offset) {
        return source().lineOf(offset);
    }

    Source source() {
        if (source == null) {
            source = new Source(name, length == bytes.length ? bytes : Arrays.copyOf(bytes, length));
        }
        return source;
    }
}
