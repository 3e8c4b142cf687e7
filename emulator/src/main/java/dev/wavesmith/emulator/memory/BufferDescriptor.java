package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;

/** The four dwords that describe a buffer, and the addressing and range check that follow from them. */
final class BufferDescriptor {
    /** Buffer addresses have 48 bits and wrap, so a base may be a negative offset. */
    static final long ADDRESS_MASK = 0xffff_ffff_ffffL;

    private static final int WIDE_ADDRESS_BITS = 57;
    static final long WIDE_OFFSET_MASK = (1L << 45) - 1;
    private static final int[] STRIDE_SCALES = {1, 4, 8, 32};

    private final Settings settings;
    private final int word3;
    private final int elementSize;
    private final int indexStride;

    /** Whether it has the layout of gfx1250, where the offsets add up beyond 32 bits. */
    final boolean isWide;

    final long base;
    final long stride;
    final long records;
    final boolean swizzles;
    final boolean addsLane;

    BufferDescriptor(Wave wave, int register, Settings settings) {
        int word1 = wave.scalar[register + 1];
        this.settings = settings;
        this.word3 = wave.scalar[register + 3];
        this.isWide = settings.has(Feature.WIDE_BUFFER_RECORDS);
        if (isWide) {
            base = wave.pair(register) & addressMask();
            records = (word1 >>> (WIDE_ADDRESS_BITS - 32) | wave.pair(register + 2) << (64 - WIDE_ADDRESS_BITS))
                    & WIDE_OFFSET_MASK;
            stride = unscaledStride() * STRIDE_SCALES[word3 >>> 26 & 3];
            swizzles = (word3 >>> 28 & 1) != 0;
            addsLane = false;
            indexStride = 32;
            elementSize = 16;
            return;
        }
        this.base = wave.pair(register) & ADDRESS_MASK;
        this.stride = (long) word1 >>> 16 & 0x3fff;
        this.records = Integer.toUnsignedLong(wave.scalar[register + 2]);
        this.addsLane = (word3 >>> 23 & 1) != 0;
        this.indexStride = 8 << (word3 >>> 21 & 3);
        if (settings.isBefore(Generation.GFX11)) {
            swizzles = word1 < 0;
            elementSize = settings.isBefore(Generation.GFX9) ? 2 << (word3 >>> 19 & 3) : 4;
        } else {
            swizzles = word1 >>> 30 != 0;
            elementSize = 2 << (word1 >>> 30);
        }
    }

    private long unscaledStride() {
        return isWide ? word3 >>> 12 & 0x3fff : stride;
    }

    private long addressMask() {
        return isWide ? (1L << WIDE_ADDRESS_BITS) - 1 : ADDRESS_MASK;
    }

    /** The bytes that a scalar load may reach. */
    long scalarBytes() {
        return Math.max(1, unscaledStride()) * records;
    }

    /** Whether its type is that of an image, so that gfx1250 ignores a buffer instruction. */
    boolean isOfAnotherType() {
        return isWide && word3 >>> 30 != 0;
    }

    /** The address of a byte of a record. */
    long address(long index, long offset, long scalarOffset) {
        long distance = isWide && swizzles ? place(index, offset + scalarOffset) : scalarOffset + place(index, offset);
        return (base + distance) & addressMask();
    }

    /** Whether it lays out one row of dwords for each wave, as the runtime's descriptor of scratch does. */
    boolean hasScratchLayout(Wave wave) {
        return swizzles && addsLane && stride == 0 && elementSize == 4 && indexStride == wave.lanes;
    }

    /** A descriptor without a data format stands for no buffer: loads give zero and stores are dropped. */
    boolean isUnbound() {
        return !isWide && !addsLane && (settings.isBefore(Generation.GFX10) ? format() & 15 : format()) == 0;
    }

    /** The distance from the base of a byte of a record. */
    private long place(long index, long offset) {
        if (!swizzles) {
            return index * stride + offset;
        }
        long block = index / indexStride * stride + offset / elementSize * elementSize;
        return block * indexStride + index % indexStride * elementSize + offset % elementSize;
    }

    boolean isOutOfRange(boolean indexed, long index, long offset, long scalarOffset, int size) {
        if (isWide) {
            long end = offset + scalarOffset + size;
            return !swizzles && (index * stride + end > records || (checksStride() && end > stride));
        }
        boolean pastBytes = offset + scalarOffset + size > records;
        boolean pastRecord = index >= records || offset + size > stride;
        if (!settings.isBefore(Generation.GFX10)) {
            return switch (word3 >>> 28 & 3) {
                case 0 -> pastRecord;
                case 1 -> index >= records;
                case 2 -> records == 0;
                default -> swizzles && stride != 0 ? pastRecord : pastBytes;
            };
        }
        if (stride == 0) {
            return pastBytes;
        }
        // Unless it swizzles, gfx8 counts a buffer's size in bytes even when it has a stride.
        if (settings.target().generation() == Generation.GFX8 && !swizzles) {
            return index * stride + offset + scalarOffset + size > records;
        }
        return indexed || addsLane ? pastRecord : pastBytes;
    }

    private boolean checksStride() {
        return (word3 >>> 29 & 1) != 0;
    }

    /** The bytes that an access without an index may reach, or -1 if the buffer is no plain run of bytes. */
    long plainBytes() {
        if (swizzles || addsLane) {
            return -1;
        }
        if (isWide) {
            return checksStride() ? Math.min(records, stride) : records;
        }
        int check = settings.isBefore(Generation.GFX10) ? 3 : word3 >>> 28 & 3;
        if (check == 0) {
            return -1;
        }
        return check == 3 || records == 0 ? records : ADDRESS_MASK;
    }

    /** In the form of {@link Modifier#FORMAT}. */
    int format() {
        if (settings.isBefore(Generation.GFX10)) {
            return (word3 >>> 15 & 15) | (word3 >>> 12 & 7) << 4;
        }
        return word3 >>> 12 & (settings.isBefore(Generation.GFX11) ? 0x7f : 0x3f);
    }

    /** Three bits for each channel of a formatted access: 0 and 1 are constants, 4 to 7 the components. */
    int channelSelectors() {
        return word3 & 0xfff;
    }
}
