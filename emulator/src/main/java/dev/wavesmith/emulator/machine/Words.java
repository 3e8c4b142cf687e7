package dev.wavesmith.emulator.machine;

/** Little-endian values at any byte offset in an array of dwords, which has a spare one at its end. */
final class Words {
    private Words() {}

    static int getInt(int[] words, int offset) {
        int low = words[offset >> 2];
        return (offset & 3) == 0 ? low : low >>> 8 * offset | words[(offset >> 2) + 1] << -8 * offset;
    }

    /** Reads 1, 2, 4 or 8 bytes, without sign. */
    static long get(int[] words, int offset, int size) {
        int low = getInt(words, offset);
        return size == 8 ? Wave.join(low, getInt(words, offset + 4)) : low & -1L >>> -8 * size;
    }

    static void putInt(int[] words, int offset, int value) {
        if ((offset & 3) == 0) {
            words[offset >> 2] = value;
        } else {
            putPart(words, offset, 4, value);
        }
    }

    /** Writes the low 1, 2, 4 or 8 bytes of a value. */
    static void put(int[] words, int offset, int size, long value) {
        if (size < 4) {
            putPart(words, offset, size, value);
            return;
        }
        putInt(words, offset, (int) value);
        if (size == 8) {
            putInt(words, offset + 4, (int) (value >>> 32));
        }
    }

    private static void putPart(int[] words, int offset, int size, long value) {
        int index = offset >> 2;
        int shift = 8 * (offset & 3);
        long field = -1L >>> -8 * size << shift;
        long bits = value << shift & field;
        words[index] = (words[index] & ~(int) field) | (int) bits;
        if (field >>> 32 != 0) {
            words[index + 1] = (words[index + 1] & ~(int) (field >>> 32)) | (int) (bits >>> 32);
        }
    }
}
