package dev.wavesmith.api;

import dev.wavesmith.emulator.Buffer;

/**
 * Global memory on a {@link GpuEmulator}, which lasts from launch to launch. Its contents move to and from the primitive
 * arrays and NIO buffers that a launch takes.
 */
public final class DeviceBuffer implements AutoCloseable {
    private final GpuEmulator owner;
    private final Buffer buffer;
    private final boolean isVariable;
    /** Guarded by the owner's lock. */
    private boolean closed;

    DeviceBuffer(GpuEmulator owner, Buffer buffer, boolean isVariable) {
        this.owner = owner;
        this.buffer = buffer;
        this.isVariable = isVariable;
    }

    /** Returns its length in bytes. */
    public int size() {
        return Math.toIntExact(buffer.size());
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
        byte[] bytes = fitting(source).read();
        return owner.locked(() -> {
            on(owner).write(bytes);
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
        fitting(destination).write(owner.locked(() -> on(owner).read()));
        return destination;
    }

    private HostMemory fitting(Object memory) {
        HostMemory host = HostMemory.of(memory);
        if (host.size() > size()) {
            throw new IllegalArgumentException("the buffer has " + size() + " bytes, not " + host.size());
        }
        return host;
    }

    Buffer on(GpuEmulator emulator) {
        if (emulator != owner) {
            throw new IllegalArgumentException("the buffer belongs to another emulator");
        }
        if (closed) {
            throw new IllegalStateException("the buffer is closed");
        }
        return buffer;
    }

    /** Frees the memory, unless it is a variable of the code object. A launch that is running ends first. */
    @Override
    public void close() {
        owner.lockedUninterruptibly(device -> {
            if (!closed && !isVariable) {
                device.free(buffer);
            }
            closed = true;
        });
    }
}
