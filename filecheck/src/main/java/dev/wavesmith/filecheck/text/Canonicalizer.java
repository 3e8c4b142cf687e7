package dev.wavesmith.filecheck.text;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Drops the CR of each CRLF and squeezes runs of blanks, in place. It sees every byte of every input. */
final class Canonicalizer {
    /** Short calls get the loop compiled early, and as a whole method rather than on the stack. */
    private static final int CHUNK = 256;

    /** Reading by words pays only once it has been compiled. */
    private static final int LEAST_SIZE_FOR_WORDS = 1 << 22;

    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;

    /** A class of its own, so that small inputs never pay for setting the handle up. */
    private static final class Words {
        static final VarHandle VIEW = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    }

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
        boolean byWords = bytes.length >= LEAST_SIZE_FOR_WORDS;
        int start = 0;
        for (; bytes.length - start > CHUNK; start += CHUNK) {
            if (byWords) {
                moveWords(start);
            } else {
                moveBytes(start, start + CHUNK);
            }
        }
        moveBytes(start, bytes.length);
        return size;
    }

    /** Moves a chunk eight bytes at a time; at least one byte must follow it. */
    private void moveWords(int start) {
        byte[] text = bytes;
        long squeezable = squeeze ? HIGH_BITS : 0;
        long carry = afterBlank ? 0x80 : 0;
        int written = size;
        for (int at = start; at < start + CHUNK; at += Long.BYTES) {
            long word = (long) Words.VIEW.get(text, at);
            long tabs = bytesEqualTo('\t', word) & squeezable;
            word ^= (tabs >>> 7) * ('\t' ^ ' ');
            long blanks = bytesEqualTo(' ', word) & squeezable;
            long surplus = blanks & (blanks << 8 | carry);
            carry = blanks >>> 56;
            long returns = bytesEqualTo('\r', word);
            if (returns != 0) {
                surplus |= returns & bytesEqualTo('\n', (long) Words.VIEW.get(text, at + 1));
            }
            int kept = Long.BYTES - Long.bitCount(surplus);
            // From the last byte to the first, so that those still to be dropped stay where they are.
            while (surplus != 0 && kept > 0) {
                long dropped = Long.highestOneBit(surplus);
                long below = (dropped >>> 7) - 1;
                word = word & below | word >>> 8 & ~below;
                surplus ^= dropped;
            }
            Words.VIEW.set(text, written, word);
            written += kept;
        }
        size = written;
        afterBlank = carry != 0;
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
