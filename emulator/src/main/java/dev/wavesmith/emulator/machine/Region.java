package dev.wavesmith.emulator.machine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that an int can index: one workgroup's LDS, one wave's scratch, or a window of an {@link Allocation}. They are
 * in {@link #data}, or outside the Java heap in {@link #mapped}.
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
    private static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    public final Space space;
    public final String name;
    public final long base;
    public final int size;

    /** Empty if the bytes are mapped, which those of LDS and scratch never are. */
    public final byte[] data;

    /** Little-endian. Threads share it, so only absolute access will do. */
    public final @Nullable ByteBuffer mapped;

    /** Everything before this offset is constant. */
    public final int writableFrom;

    private final @Nullable Allocation allocation;

    /** LDS or scratch. */
    Region(Space space, String name, long base, int size) {
        this.space = space;
        this.name = name;
        this.base = base;
        this.size = size;
        this.data = new byte[size];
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

    public ByteBuffer slice(int offset, int length) {
        return (mapped == null ? ByteBuffer.wrap(data) : mapped).slice(offset, length);
    }

    public int getInt(int offset) {
        return mapped == null ? Bytes.getInt(data, offset) : mapped.getInt(offset);
    }

    /** Reads 1, 2, 4 or 8 bytes, without sign. */
    public long get(int offset, int length) {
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

    /** Loads a dword for every lane, from {@code skip} bytes after its offset. */
    public void gather(int[] row, int[] offsets, int skip) {
        ByteBuffer buffer = mapped;
        if (buffer == null) {
            byte[] array = data;
            for (int lane = 0; lane < row.length; lane++) {
                row[lane] = Bytes.getInt(array, offsets[lane] + skip);
            }
        } else {
            for (int lane = 0; lane < row.length; lane++) {
                row[lane] = buffer.getInt(offsets[lane] + skip);
            }
        }
    }

    /** Stores a dword from every lane, the highest lane last. */
    public void scatter(int[] row, int[] offsets, int skip) {
        ByteBuffer buffer = mapped;
        if (buffer == null) {
            byte[] array = data;
            for (int lane = 0; lane < row.length; lane++) {
                Bytes.putInt(array, offsets[lane] + skip, row[lane]);
            }
        } else {
            for (int lane = 0; lane < row.length; lane++) {
                buffer.putInt(offsets[lane] + skip, row[lane]);
            }
        }
    }
}
