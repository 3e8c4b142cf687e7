package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Generation;

/** The four dwords that describe a buffer, and the addressing and range check that follow from them. */
final class BufferDescriptor {
    /** Buffer addresses have 48 bits and wrap, so a base may be a negative offset. */
    static final long ADDRESS_MASK = 0xffff_ffff_ffffL;

    private final Settings settings;
    private final int word3;
    private final int elementSize;
    private final int indexStride;

    final long base;
    final long stride;
    final long records;
    final boolean swizzles;
    final boolean addsLane;

    BufferDescriptor(Wave wave, int register, Settings settings) {
        int word1 = wave.scalar[register + 1];
        this.settings = settings;
        this.word3 = wave.scalar[register + 3];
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

    /** Whether it lays out one row of dwords for each wave, as the runtime's descriptor of scratch does. */
    boolean hasScratchLayout(Wave wave) {
        return swizzles && addsLane && stride == 0 && elementSize == 4 && indexStride == wave.lanes;
    }

    /** A descriptor without a data format stands for no buffer: loads give zero and stores are dropped. */
    boolean isUnbound() {
        return !addsLane && (settings.isBefore(Generation.GFX10) ? format() & 15 : format()) == 0;
    }

    /** The distance from the base of a byte of a record. */
    long place(long index, long offset) {
        if (!swizzles) {
            return index * stride + offset;
        }
        long block = index / indexStride * stride + offset / elementSize * elementSize;
        return block * indexStride + index % indexStride * elementSize + offset % elementSize;
    }

    boolean isOutOfRange(boolean indexed, long index, long offset, long scalarOffset, int size) {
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

    /** The bytes that an access without an index may reach, or -1 if the buffer is no plain run of bytes. */
    long plainBytes() {
        if (swizzles || addsLane) {
            return -1;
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
