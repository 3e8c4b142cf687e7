package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Part of a file of any size, read only through checked offsets. A buffer holds under 2 GiB, so a larger file is seen
 * through windows that overlap by half, and any gibibyte of it lies within one.
 */
public final class Span {
    static final int LARGEST_COPY = Integer.MAX_VALUE - 16;

    private static final int WINDOW_STRIDE = 1 << 30;
    private static final int LONGEST_TEXT = 4096;

    private final String name;
    private final List<ByteBuffer> windows;
    private final long start;
    private final long size;

    private Span(String name, List<ByteBuffer> windows, long start, long size) {
        this.name = name;
        this.windows = windows;
        this.start = start;
        this.size = size;
    }

    public static Span of(String name, byte[] bytes) {
        return new Span(name, List.of(ByteBuffer.wrap(bytes)), 0, bytes.length);
    }

    public static Span map(String name, FileChannel file) throws IOException {
        List<ByteBuffer> windows = new ArrayList<>();
        long size = file.size();
        for (long at = 0, end = -1; end < size; at += WINDOW_STRIDE) {
            end = Math.min(size, at + Integer.MAX_VALUE);
            windows.add(file.map(FileChannel.MapMode.READ_ONLY, at, end - at));
        }
        return new Span(name, windows, 0, size);
    }

    public String name() {
        return name;
    }

    long size() {
        return size;
    }

    /** From the start of the whole file. */
    long start() {
        return start;
    }

    boolean holds(Span other) {
        return other.start >= start && other.start + other.size <= start + size;
    }

    byte[] toArray() {
        return with(part(0, 0), new byte[0]);
    }

    /** A copy with other bytes in place of a part. */
    byte[] with(Span part, byte[] replacement) {
        if (size - part.size + replacement.length > LARGEST_COPY) {
            throw error(ByteSink.TOO_LARGE);
        }
        ByteBuffer copy = ByteBuffer.allocate((int) (size - part.size + replacement.length));
        part(0, part.start - start).copyTo(copy);
        from(part.start - start + part.size).copyTo(copy.put(replacement));
        return copy.array();
    }

    private void copyTo(ByteBuffer target) {
        for (long done = 0; done < size; ) {
            ByteBuffer piece = from(done).firstBytes();
            done += piece.limit();
            target.put(piece);
        }
    }

    Span named(String newName) {
        return new Span(newName, windows, start, size);
    }

    Span part(long offset, long length) {
        if (offset < 0 || length < 0 || offset > size || length > size - offset) {
            throw error("a part of it runs past its end; the file is truncated or corrupt");
        }
        return new Span(name, windows, start + offset, length);
    }

    Span from(long offset) {
        return part(offset, size - offset);
    }

    /** As many of the first bytes as one buffer holds: all, or at least a gibibyte. */
    ByteBuffer firstBytes() {
        int index = (int) Math.min(start / WINDOW_STRIDE, windows.size() - 1);
        int offset = (int) (start - (long) index * WINDOW_STRIDE);
        ByteBuffer window = windows.get(index);
        return window.slice(offset, (int) Math.min(size, window.limit() - offset));
    }

    ByteBuffer bytes() {
        ByteBuffer bytes = firstBytes();
        if (bytes.limit() < size) {
            throw error("an image in it is larger than 1 GiB");
        }
        return bytes;
    }

    Span afterZeros() {
        ByteBuffer bytes = firstBytes();
        int at = 0;
        while (at < bytes.limit() && bytes.get(at) == 0) {
            at++;
        }
        return at < bytes.limit() || at == size ? from(at) : from(at).afterZeros();
    }

    boolean startsWith(String magic) {
        ByteBuffer bytes = firstBytes();
        boolean same = bytes.limit() >= magic.length();
        for (int i = 0; same && i < magic.length(); i++) {
            same = bytes.get(i) == (byte) magic.charAt(i);
        }
        return same;
    }

    /** An unsigned little-endian number. */
    long number(long offset, int length) {
        ByteBuffer digits = part(offset, length).bytes();
        long value = 0;
        for (int i = length - 1; i >= 0; i--) {
            value = value << 8 | digits.get(i) & 0xff;
        }
        return value;
    }

    /** Text that is safe to print: a control character becomes a question mark. */
    String text(long offset, long length) {
        Span characters = part(offset, length);
        if (length > LONGEST_TEXT) {
            throw error("a name in it is longer than " + LONGEST_TEXT + " bytes");
        }
        char[] text =
                StandardCharsets.UTF_8.decode(characters.bytes()).toString().toCharArray();
        for (int i = 0; i < text.length; i++) {
            text[i] = Character.isISOControl(text[i]) ? '?' : text[i];
        }
        return new String(text);
    }

    /** The text up to a terminator, cut short if it is very long. */
    String textUntil(char terminator, long offset) {
        ByteBuffer bytes = from(offset).firstBytes();
        int length = 0;
        while (length < Math.min(LONGEST_TEXT, bytes.limit()) && bytes.get(length) != terminator) {
            length++;
        }
        return text(offset, length);
    }

    InputException error(String message) {
        return new InputException(Diagnostic.error(name, message));
    }
}
