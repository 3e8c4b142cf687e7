package dev.wavesmith.api.ir;

import dev.wavesmith.ir.AddressSpace;

/** Where a pointer points. */
public enum Space {
    /** The device's memory, which a kernel's buffers are in. */
    GLOBAL(AddressSpace.GLOBAL),
    /** Global memory that nothing changes while the kernel runs. */
    CONSTANT(AddressSpace.CONSTANT),
    /** A workgroup's local data share: OpenCL's {@code local} and HIP's {@code __shared__}. */
    LDS(AddressSpace.LOCAL),
    /** A work-item's own memory. */
    PRIVATE(AddressSpace.PRIVATE),
    /** Any of the others, told apart at run time. */
    FLAT(AddressSpace.FLAT);

    final int number;

    Space(int number) {
        this.number = number;
    }
}
