package dev.wavesmith.filecheck.text;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Drops the CR of each CRLF and squeezes runs of blanks, in place. It sees every byte of every input. */
final class Canonicalizer {
    /** Short calls get the loop compiled early, and as a whole method rather than on the stack. */
    private static final int CHUNK = 256;

    /** Reading by words pays only once it has been compiled. */
    private static final int LEAST_SIZE_FOR_WORDS = 1 << 22;

    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x80 * ONES;

    private final byte[] bytes;
    private final boolean squeeze;
    private int size;
    private boolean afterBlank;

    Canonicalizer(byte[] bytes, boolean squeeze) {
        this.bytes = bytes;
        this.squeeze = squeeze;
    }

    /** Returns the length of the result. */
    int run() {
        int start = 0;
        if (bytes.length >= LEAST_SIZE_FOR_WORDS) {
            ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            for (; bytes.length - start >= CHUNK; start += CHUNK) {
                moveWords(words, start, start + CHUNK);
            }
        }
        moveBytes(start, bytes.length);
        return size;
    }

    /** Moves eight bytes at once wherever none of them is to be dropped. */
    private void moveWords(ByteBuffer words, int start, int end) {
        for (int at = start; at < end; at += Long.BYTES) {
            long word = words.getLong(at);
            long tabs = squeeze ? bytesEqualTo('\t', word) : 0;
            long blanks = squeeze ? tabs | bytesEqualTo(' ', word) : 0;
            long surplus = blanks & (blanks << 8 | (afterBlank ? 0x80 : 0));
            if ((surplus | bytesEqualTo('\r', word)) == 0) {
                words.putLong(size, word ^ (tabs >>> 7) * ('\t' ^ ' '));
                size += Long.BYTES;
                afterBlank = blanks < 0;
            } else if (surplus != HIGH_BITS) {
                moveBytes(at, at + Long.BYTES);
            }
        }
    }

    /** The high bit of each byte of the word that has this value. */
    private static long bytesEqualTo(int value, long word) {
        long difference = word ^ value * ONES;
        return ~((difference & ~HIGH_BITS) + ~HIGH_BITS | difference) & HIGH_BITS;
    }

    private void moveBytes(int start, int end) {
        for (int at = start; at < end; at++) {
            byte c = bytes[at];
            boolean blank = squeeze && (c == ' ' || c == '\t');
            if (blank ? !afterBlank : c != '\r' || at + 1 == bytes.length || bytes[at + 1] != '\n') {
                bytes[size++] = blank ? (byte) ' ' : c;
            }
            afterBlank = blank;
        }
    }
}
