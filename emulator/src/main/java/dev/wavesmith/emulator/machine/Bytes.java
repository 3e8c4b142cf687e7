package dev.wavesmith.emulator.machine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian values in byte arrays, at any alignment. */
public final class Bytes {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    public static int getInt(byte[] data, int offset) {
        return (int) INTS.get(data, offset);
    }

    public static void putInt(byte[] data, int offset, int value) {
        INTS.set(data, offset, value);
    }

    /** Reads 1, 2, 4 or 8 bytes, without sign. */
    public static long get(byte[] data, int offset, int size) {
        return switch (size) {
            case 1 -> data[offset] & 0xff;
            case 2 -> (data[offset] & 0xff) | (data[offset + 1] & 0xff) << 8;
            case 4 -> getInt(data, offset) & 0xffffffffL;
            default -> (getInt(data, offset) & 0xffffffffL) | (long) getInt(data, offset + 4) << 32;
        };
    }

    /** Writes the low bytes of a value. */
    public static void put(byte[] data, int offset, int size, long value) {
        if (size == 4) {
            putInt(data, offset, (int) value);
            return;
        }
        for (int i = 0; i < size; i++) {
            data[offset + i] = (byte) (value >> 8 * i);
        }
    }
}
