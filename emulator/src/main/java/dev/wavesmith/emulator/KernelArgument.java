package dev.wavesmith.emulator;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What is passed for one of a kernel's parameters. */
public sealed interface KernelArgument {
    /** A scalar, vector or struct, as its little-endian bytes. */
    record ByValue(byte[] bytes) implements KernelArgument {}

    /** The address of a buffer. */
    record Pointer(Buffer buffer) implements KernelArgument {}

    /** LDS for an OpenCL {@code local} pointer. */
    record Local(int bytes) implements KernelArgument {}

    static KernelArgument ofInt(int value) {
        return new ByValue(ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .array());
    }
}
