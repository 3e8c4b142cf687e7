package dev.wavesmith.base;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growable buffer for little-endian binary data and for UTF-8 text. */
public final class ByteSink {
    /** The message of the {@link OutOfMemoryError} that no larger heap would cure. */
    public static final String TOO_LARGE = "the output would be larger than 2 GiB";

    private static final int LARGEST = Integer.MAX_VALUE - 8;

    private byte[] bytes;
    private int size;

    public ByteSink() {
        this(256);
    }

    public ByteSink(int capacity) {
        bytes = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** The backing array, valid up to {@link #size} and until the next write. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Drops all but the first {@code count} bytes. */
    public void truncate(int count) {
        size = count;
    }

    public void writeTo(OutputStream out) throws IOException {
        out.write(bytes, 0, size);
    }

    public ByteSink put8(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public ByteSink put16(int value) {
        return put8(value).put8(value >> 8);
    }

    public ByteSink put32(int value) {
        reserve(4);
        set32(size, value);
        size += 4;
        return this;
    }

    public ByteSink put64(long value) {
        return put32((int) value).put32((int) (value >> 32));
    }

    public ByteSink put(byte[] data) {
        return put(data, 0, data.length);
    }

    public ByteSink put(byte[] data, int offset, int length) {
        reserve(length);
        System.arraycopy(data, offset, bytes, size, length);
        size += length;
        return this;
    }

    public ByteSink fill(int count, int value) {
        reserve(count);
        Arrays.fill(bytes, size, size + count, (byte) value);
        size += count;
        return this;
    }

    /** Pads with zeros to a multiple of a power of two. */
    public ByteSink align(int alignment) {
        return fill(-size & (alignment - 1), 0);
    }

    /** Overwrites four bytes that were already written. */
    public void set32(int offset, int value) {
        bytes[offset] = (byte) value;
        bytes[offset + 1] = (byte) (value >> 8);
        bytes[offset + 2] = (byte) (value >> 16);
        bytes[offset + 3] = (byte) (value >> 24);
    }

    public ByteSink text(String text) {
        return put(text.getBytes(StandardCharsets.UTF_8));
    }

    public ByteSink decimal(long value) {
        if (value < 0) {
            return text(Long.toString(value));
        }
        if (value >= 10) {
            decimal(value / 10);
        }
        return put8('0' + (int) (value % 10));
    }

    /** Lower-case hexadecimal digits of an unsigned value, at least {@code minDigits} of them, with no prefix. */
    public ByteSink hex(long value, int minDigits) {
        int digits = Math.max(minDigits, (67 - Long.numberOfLeadingZeros(value)) / 4);
        for (int i = digits - 1; i >= 0; i--) {
            put8(Character.forDigit(i < 16 ? (int) (value >>> 4 * i) & 15 : 0, 16));
        }
        return this;
    }

    /** The contents, read as UTF-8. */
    @Override
    public String toString() {
        return new String(bytes, 0, size, StandardCharsets.UTF_8);
    }

    private void reserve(int count) {
        if (count > bytes.length - size) {
            if (count > LARGEST - size) {
                throw new OutOfMemoryError(TOO_LARGE);
            }
            bytes = Arrays.copyOf(bytes, (int) Math.max(size + count, Math.min(2L * size, LARGEST)));
        }
    }
}
