package dev.wavesmith.emulator;

import dev.wavesmith.emulator.machine.Region;
import java.util.Arrays;

/** Global memory on a {@link Device}: an allocation, or a variable of the code object. */
public final class Buffer {
    private final Region region;
    private final int offset;
    private final int size;

    Buffer(Region region, int offset, int size) {
        this.region = region;
        this.offset = offset;
        this.size = size;
    }

    Region region() {
        return region;
    }

    public long address() {
        return region.base + offset;
    }

    public int size() {
        return size;
    }

    /** A copy of the contents. */
    public byte[] read() {
        return Arrays.copyOfRange(region.data, offset, offset + size);
    }

    /** Replaces the first bytes, or all of them. */
    public void write(byte[] contents) {
        if (contents.length > size) {
            throw new IllegalArgumentException(contents.length + " bytes do not fit in a buffer of " + size);
        }
        System.arraycopy(contents, 0, region.data, offset, contents.length);
    }
}
