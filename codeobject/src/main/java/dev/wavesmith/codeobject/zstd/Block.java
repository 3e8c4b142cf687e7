package dev.wavesmith.codeobject.zstd;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;

/** The bytes of one compressed block, read from the front. */
final class Block {
    /** The most that a block holds, before or after it is expanded. */
    static final int LARGEST = 128 << 10;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** With room to read a long at any position. */
    final byte[] bytes = new byte[LARGEST + Long.BYTES];

    private int position;
    private int end;

    static void require(boolean holds, String fault) throws DataFormatException {
        if (!holds) {
            throw new DataFormatException(fault);
        }
    }

    static int floorLog2(int value) {
        return 31 - Integer.numberOfLeadingZeros(value);
    }

    void load(ByteBuffer source, int size) {
        source.get(bytes, 0, size);
        position = 0;
        end = size;
    }

    int position() {
        return position;
    }

    int remaining() {
        return end - position;
    }

    /** Steps over some bytes, and returns where they start. */
    int take(int count) throws DataFormatException {
        require(count >= 0 && count <= remaining(), "a block ends too soon");
        position += count;
        return position - count;
    }

    /** Reads an unsigned little-endian number of up to three bytes. */
    int number(int size) throws DataFormatException {
        return bits(8 * take(size), 8 * size);
    }

    /** Up to 31 bits, from a position that is counted in bits. */
    int bits(int from, int count) {
        return (int) ((long) LONGS.get(bytes, from >>> 3) >>> (from & 7) & (1L << count) - 1);
    }
}
