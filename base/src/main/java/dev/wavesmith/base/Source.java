package dev.wavesmith.base;

import dev.wavesmith.base.Diagnostic.Severity;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The bytes of one input. A position in it is a byte offset; lines are only counted when a diagnostic needs them. */
public final class Source {
    /** A longer line is generated or binary, and quoting it would bury the message. */
    private static final int LONGEST_QUOTED_LINE = 1000;

    private final String name;
    private final byte[] bytes;
    private volatile int @Nullable [] lineStarts;

    /** Keeps {@code bytes} without copying them. */
    public Source(String name, byte[] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    public static Source of(String name, String text) {
        return new Source(
                name, (text.startsWith("\uFEFF") ? text.substring(1) : text).getBytes(StandardCharsets.UTF_8));
    }

    /**
     * A file that may be text, as an editor or a shell saved it: UTF-16 with a byte-order mark becomes UTF-8, UTF-8
     * loses its mark, and lines that all end in a bare CR get LF. Binary files are kept as they are.
     */
    public static Source ofText(String name, byte[] file) {
        byte[] text = file;
        if (file.length >= 3 && file[0] == (byte) 0xef && file[1] == (byte) 0xbb && file[2] == (byte) 0xbf) {
            text = Arrays.copyOfRange(file, 3, file.length);
        } else if (file.length >= 2 && file[0] != file[1] && (file[0] & file[1] & 0xfe) == 0xfe) {
            text = new String(file, StandardCharsets.UTF_16).getBytes(StandardCharsets.UTF_8);
        }
        if (endsLinesWithReturns(text)) {
            text = new String(text, StandardCharsets.ISO_8859_1)
                    .replace('\r', '\n')
                    .getBytes(StandardCharsets.ISO_8859_1);
        }
        return new Source(name, text);
    }

    /** Such a file would be one line, and its first comment would hide the rest. Every binary format holds a zero. */
    private static boolean endsLinesWithReturns(byte[] text) {
        boolean found = false;
        for (byte character : text) {
            if (character == '\n' || character == 0) {
                return false;
            }
            found |= character == '\r';
        }
        return found;
    }

    public String name() {
        return name;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** The line, counted from 1, that holds this offset. */
    public int lineOf(int offset) {
        int found = Arrays.binarySearch(lineStarts(), offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** A diagnostic at this offset, or about the whole file when the offset is negative. */
    public Diagnostic diagnostic(Severity severity, int offset, String message) {
        if (offset < 0) {
            return new Diagnostic(severity, name, 0, 0, message, "");
        }
        int line = lineOf(offset);
        int start = lineStarts()[line - 1];
        int end = start;
        while (end < bytes.length && end - start <= LONGEST_QUOTED_LINE && bytes[end] != '\n' && bytes[end] != '\r') {
            end++;
        }
        String text =
                end - start > LONGEST_QUOTED_LINE ? "" : new String(bytes, start, end - start, StandardCharsets.UTF_8);
        return new Diagnostic(severity, name, line, offset - start + 1, message, text);
    }

    /** An exception to throw for an error at this offset. */
    public InputException error(int offset, String message) {
        return new InputException(diagnostic(Severity.ERROR, offset, message));
    }

    private int[] lineStarts() {
        int[] starts = lineStarts;
        if (starts == null) {
            IntList found = new IntList();
            found.add(0);
            for (int i = 0; i < bytes.length; i++) {
                if (bytes[i] == '\n') {
                    found.add(i + 1);
                }
            }
            starts = found.toArray();
            lineStarts = starts;
        }
        return starts;
    }
}
