package dev.wavesmith.emulator.machine;

/** A stretch of memory: a buffer, the code object, one workgroup's LDS or one wave's scratch. */
public final class Region {
    /** Where a region lies. */
    public enum Space {
        GLOBAL,
        LDS,
        /** The work-items' private memories, one after the other. */
        SCRATCH
    }

    public final Space space;
    public final String name;
    public final long base;
    public final byte[] data;
    /** The bytes that belong to it. Scalar loads may read a little of what follows. */
    public final int size;
    /** Everything before this offset is constant. */
    public final int writableFrom;

    public Region(Space space, String name, long base, byte[] data, int size, int writableFrom) {
        this.space = space;
        this.name = name;
        this.base = base;
        this.data = data;
        this.size = size;
        this.writableFrom = writableFrom;
    }

    public boolean contains(long address, int length) {
        long offset = address - base;
        return offset >= 0 && offset <= size - length;
    }
}
