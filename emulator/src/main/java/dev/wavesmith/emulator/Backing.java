package dev.wavesmith.emulator;

import dev.wavesmith.emulator.machine.MappedFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * Where an allocation's bytes are. A backing over a shared file, or over direct buffers that native code made, lets a
 * host program reach the bytes that kernels use.
 */
public interface Backing {
    /** Windows start at multiples of this. */
    int WINDOW = 1 << 30;

    /** Each window reaches this far into the next, so that no access lies across two. It is the widest access. */
    int OVERLAP = 64;

    /**
     * The bytes from an offset on. It is asked once for each window, when that is first touched, and from any thread.
     * Where two windows overlap they must be the same memory.
     */
    ByteBuffer window(long offset, int length);

    /** The device has no more use for the bytes. */
    default void release() {}

    /** A part of a file, shared with every process that maps it. The channel may be closed afterwards. */
    static Backing of(FileChannel file, long position, long size) throws IOException {
        return new MappedFile(file, FileChannel.MapMode.READ_WRITE, position, size);
    }
}
