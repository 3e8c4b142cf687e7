package dev.wavesmith.emulator;

/** What is passed for one of a kernel's parameters. */
public sealed interface KernelArgument {
    /** A scalar, vector or struct, as its little-endian bytes. */
    record ByValue(byte[] bytes) implements KernelArgument {}

    /** The address of a buffer. */
    record Pointer(Buffer buffer) implements KernelArgument {}

    /** LDS for an OpenCL {@code local} pointer. */
    record Local(int bytes) implements KernelArgument {}
}
