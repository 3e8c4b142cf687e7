package dev.wavesmith.api;

import dev.wavesmith.emulator.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Global memory on a {@link GpuEmulator}, which lasts from launch to launch. Its contents move to and from the primitive
 * arrays and NIO buffers that a launch takes.
 */
public final class DeviceBuffer implements AutoCloseable {
    private final GpuEmulator owner;
    private final Buffer buffer;
    /** The module whose variable it is. */
    private final @Nullable GpuModule module;
    /** Guarded by the owner's lock. */
    private boolean closed;

    DeviceBuffer(GpuEmulator owner, Buffer buffer, @Nullable GpuModule module) {
        this.owner = owner;
        this.buffer = buffer;
        this.module = module;
    }

    /**
     * Returns its length in bytes.
     *
     * @throws ArithmeticException if that is 2 GiB or more, which {@link #byteSize} can tell
     */
    public int size() {
        return Math.toIntExact(buffer.size());
    }

    /** Returns its length in bytes, however long it is. */
    public long byteSize() {
        return buffer.size();
    }

    /** Returns its address on the emulated GPU, for a struct or another buffer to hold. */
    public long address() {
        return buffer.address();
    }

    /**
     * Replaces its first bytes with those of an array or an NIO buffer.
     *
     * @return this buffer
     * @throws IllegalArgumentException if the source is longer, or of no such type
     */
    public DeviceBuffer write(Object source) {
        return write(0, source);
    }

    /**
     * Replaces its bytes from an offset on with those of an array or an NIO buffer.
     *
     * @return this buffer
     * @throws IllegalArgumentException if the source does not fit there, or is of no such type
     */
    public DeviceBuffer write(long offset, Object source) {
        byte[] bytes = fitting(offset, source).read();
        return owner.locked(() -> {
            on(owner).write(offset, ByteBuffer.wrap(bytes));
            return this;
        });
    }

    /**
     * Fills an array or an NIO buffer from its first bytes.
     *
     * @return the destination
     * @throws IllegalArgumentException if the destination is longer, or of no such type
     */
    public <T> T read(T destination) {
        return read(0, destination);
    }

    /**
     * Fills an array or an NIO buffer from its bytes from an offset on.
     *
     * @return the destination
     * @throws IllegalArgumentException if fewer bytes are left, or the destination is of no such type
     */
    public <T> T read(long offset, T destination) {
        HostMemory host = fitting(offset, destination);
        host.write(owner.locked(() -> on(owner).slice(offset, host.size()).read()));
        return destination;
    }

    private HostMemory fitting(long offset, Object memory) {
        HostMemory host = HostMemory.of(memory);
        if (offset < 0 || host.size() > byteSize() - offset) {
            throw new IllegalArgumentException("the buffer has " + byteSize() + " bytes, not " + host.size()
                    + (offset == 0 ? "" : " from offset " + offset));
        }
        return host;
    }

    Buffer on(GpuEmulator emulator) {
        if (emulator != owner) {
            throw new IllegalArgumentException("the buffer belongs to another emulator");
        }
        if (closed || (module != null && !owner.holds(module))) {
            throw new IllegalStateException("the buffer is closed");
        }
        return buffer;
    }

    /** Frees the memory, unless it is a variable of the code object. A launch that is running ends first. */
    @Override
    public void close() {
        owner.lockedUninterruptibly(device -> {
            if (!closed && module == null) {
                device.free(buffer);
            }
            closed = true;
        });
    }
}
