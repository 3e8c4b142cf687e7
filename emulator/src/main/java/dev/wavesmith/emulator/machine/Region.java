package dev.wavesmith.emulator.machine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that an int can index: one workgroup's LDS, one wave's scratch, or a window of an {@link Allocation}. They are
 * in {@link #words}, in {@link #data}, or outside the Java heap in {@link #mapped}.
 */
public final class Region {
    /** Where a region lies. */
    public enum Space {
        GLOBAL,
        LDS,
        /** The work-items' private memories, one after the other. */
        SCRATCH
    }

    private static final byte[] NO_BYTES = {};
    private static final int[] NO_WORDS = {};

    /** Holds no address. */
    public static final Region NONE = new Region(Space.GLOBAL, "nothing", 0, 0);

    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    public final Space space;
    public final String name;
    public final long base;
    public final int size;

    /** The bytes of LDS or scratch. Only one thread has them, and HotSpot indexes ints best. */
    public final int[] words;

    /** The bytes of global memory, unless they are mapped. */
    public final byte[] data;

    /** Little-endian. Threads share it, so only absolute access will do. */
    public final @Nullable ByteBuffer mapped;

    /** Everything before this offset is constant. */
    public final int writableFrom;

    private final @Nullable Allocation allocation;

    /** All dwords, for copying many at once. */
    private final IntBuffer dwords;

    /** LDS or scratch. */
    Region(Space space, String name, long base, int size) {
        this.space = space;
        this.name = name;
        this.base = base;
        this.size = size;
        this.words = new int[(size + 3) / 4 + 1];
        this.dwords = IntBuffer.wrap(words);
        this.data = NO_BYTES;
        this.mapped = null;
        this.writableFrom = 0;
        this.allocation = null;
    }

    Region(Allocation allocation, long start, ByteBuffer bytes, int size) {
        ByteBuffer window = bytes.slice(bytes.position(), size).order(ByteOrder.LITTLE_ENDIAN);
        boolean isArray = window.hasArray() && window.arrayOffset() == 0;
        this.space = Space.GLOBAL;
        this.name = allocation.name;
        this.base = allocation.base + start;
        this.size = size;
        this.words = NO_WORDS;
        this.dwords = window.asIntBuffer();
        this.data = isArray ? window.array() : NO_BYTES;
        this.mapped = isArray ? null : window;
        this.writableFrom = (int) Math.max(0, Math.min(size, allocation.writableFrom - start));
        this.allocation = allocation;
    }

    /** For global memory. Coherent accesses hold its lock. */
    public Allocation allocation() {
        return Objects.requireNonNull(allocation);
    }

    /** An offset as the whole allocation counts it. */
    public long wholeOffset(int offset) {
        return allocation == null ? offset : base - allocation.base + offset;
    }

    public boolean contains(long address, int length) {
        long offset = address - base;
        return offset >= 0 && offset <= size - length;
    }

    /** For global memory. */
    public ByteBuffer slice(int offset, int length) {
        return (mapped == null ? ByteBuffer.wrap(data) : mapped).slice(offset, length);
    }

    public int getInt(int offset) {
        if (allocation == null) {
            return Words.getInt(words, offset);
        }
        return mapped == null ? Bytes.getInt(data, offset) : mapped.getInt(offset);
    }

    /** A byte or two without sign, or for any greater length a dword, of global memory. Short enough to be inlined. */
    public int getGlobal(int offset, int length) {
        if (length >= 4) {
            return mapped == null ? Bytes.getInt(data, offset) : mapped.getInt(offset);
        }
        return (int) get(offset, length);
    }

    /** Reads 1, 2, 4 or 8 bytes, without sign. */
    public long get(int offset, int length) {
        if (allocation == null) {
            return Words.get(words, offset, length);
        }
        if (mapped == null) {
            return Bytes.get(data, offset, length);
        }
        return switch (length) {
            case 1 -> mapped.get(offset) & 0xff;
            case 2 -> mapped.getChar(offset);
            case 4 -> mapped.getInt(offset) & 0xffffffffL;
            default -> mapped.getLong(offset);
        };
    }

    /** Writes the low 1, 2, 4 or 8 bytes of a value. */
    public void put(int offset, int length, long value) {
        if (allocation == null) {
            Words.put(words, offset, length, value);
            return;
        }
        if (mapped == null) {
            Bytes.put(data, offset, length, value);
            return;
        }
        switch (length) {
            case 1 -> mapped.put(offset, (byte) value);
            case 2 -> mapped.putShort(offset, (short) value);
            case 4 -> mapped.putInt(offset, (int) value);
            default -> mapped.putLong(offset, value);
        }
    }

    /**
     * Ends an atomic update of 4 or 8 bytes, and returns false if it has to start again. Waves keep each other out with
     * a lock, but a host that shares the bytes does not take it.
     */
    public boolean replace(int offset, int length, long old, long value) {
        if (mapped == null || !mapped.isDirect() || mapped.alignmentOffset(offset, length) != 0) {
            put(offset, length, value);
            return true;
        }
        return length == 4
                ? INTS.compareAndSet(mapped, offset, (int) old, (int) value)
                : LONGS.compareAndSet(mapped, offset, old, value);
    }

    /** Whether each lane's dword follows the one before, so that the whole wave's can be copied. */
    private static boolean isRun(int[] offsets) {
        int first = offsets[0];
        if ((first & 3) != 0 || offsets[offsets.length - 1] - first != 4 * (offsets.length - 1)) {
            return false;
        }
        int differences = 0;
        for (int lane = 0; lane < offsets.length; lane++) {
            differences |= (offsets[lane] - 4 * lane) ^ first;
        }
        return differences == 0;
    }

    /** Loads a dword for every lane, from {@code skip} bytes after its offset. */
    public void gather(int[] row, int[] offsets, int skip) {
        ByteBuffer buffer = mapped;
        if (isRun(offsets)) {
            dwords.get((offsets[0] + skip) >> 2, row);
        } else if (buffer != null) {
            gather(buffer, row, offsets, skip);
        } else if (allocation != null) {
            gather(data, row, offsets, skip);
        } else {
            for (int lane = 0; lane < row.length; lane++) {
                row[lane] = Words.getInt(words, offsets[lane] + skip);
            }
        }
    }

    private static void gather(ByteBuffer from, int[] row, int[] offsets, int skip) {
        for (int lane = 0; lane < row.length; lane++) {
            row[lane] = from.getInt(offsets[lane] + skip);
        }
    }

    private static void gather(byte[] from, int[] row, int[] offsets, int skip) {
        for (int lane = 0; lane < row.length; lane++) {
            row[lane] = Bytes.getInt(from, offsets[lane] + skip);
        }
    }

    /** Stores a dword from every lane, the highest lane last. */
    public void scatter(int[] row, int[] offsets, int skip) {
        ByteBuffer buffer = mapped;
        if (isRun(offsets)) {
            dwords.put((offsets[0] + skip) >> 2, row);
        } else if (buffer != null) {
            for (int lane = 0; lane < row.length; lane++) {
                buffer.putInt(offsets[lane] + skip, row[lane]);
            }
        } else if (allocation != null) {
            for (int lane = 0; lane < row.length; lane++) {
                Bytes.putInt(data, offsets[lane] + skip, row[lane]);
            }
        } else {
            for (int lane = 0; lane < row.length; lane++) {
                Words.putInt(words, offsets[lane] + skip, row[lane]);
            }
        }
    }
}
