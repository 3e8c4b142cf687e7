package dev.wavesmith.hip.calls;

import dev.wavesmith.hip.process.HostMemory;
import dev.wavesmith.hip.runtime.Card;
import dev.wavesmith.hip.runtime.Status;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** What the device says of itself, as hipDeviceProp_t in its two layouts and as single attributes. */
final class Properties {
    private static final int NONE = -1;
    private static final int NAME_SIZE = 256;
    private static final int LAST_COMMON_ATTRIBUTE = 91;
    private static final int FIRST_AMD_ATTRIBUTE = 10_000;
    private static final int LAST_AMD_ATTRIBUTE = 10_020;

    /** Of hipDeviceArch_t: all kinds of atomics, doubles, votes, shuffles, the system fence and grids of three dimensions. */
    private static final int ARCHITECTURE_BITS = 0b0_1000_1011_1111_1111;

    /** What is not listed is zero: textures, surfaces, several devices, and access to pageable memory among it. */
    private enum Property {
        // Its attribute, its offset before HIP 6, its offset since, and its size.
        TOTAL_MEMORY(84, 256, 288, 8),
        LDS_PER_BLOCK(74, 264, 296, 8),
        LDS_PER_BLOCK_ON_REQUEST(75, NONE, 696, 8),
        LDS_PER_UNIT(76, NONE, 640, 8),
        MOST_LDS_PER_UNIT(10_002, 376, 1416, 8),
        REGISTERS_PER_BLOCK(71, 272, 304, 4),
        REGISTERS_PER_UNIT(72, NONE, 648, 4),
        REGISTERS_PER_WORK_ITEM(10_019, NONE, NONE, 4),
        WAVE_SIZE(87, 276, 308, 4),
        LARGEST_BLOCK(56, 280, 320, 4),
        BLOCK_X(26, 284, 324, 4),
        BLOCK_Y(27, 288, 328, 4),
        BLOCK_Z(28, 292, 332, 4),
        GRID_X(29, 296, 336, 4),
        GRID_Y(30, 300, 340, 4),
        GRID_Z(31, 304, 344, 4),
        CLOCK(5, 308, 348, 4),
        INSTRUCTION_CLOCK(10_000, 352, 1424, 4),
        WALL_CLOCK(10_017, NONE, NONE, 4),
        MEMORY_CLOCK(60, 312, 608, 4),
        BUS_WIDTH(59, 316, 612, 4),
        CONSTANT_MEMORY(83, 320, 352, 8),
        MAJOR(23, 328, 360, 4),
        MINOR(61, 332, 364, 4),
        ARCHITECTURE_NUMBER(10_003, 392, NONE, 4),
        ARCHITECTURE(NONE, 356, 1428, 4),
        UNITS(63, 336, 388, 4),
        PHYSICAL_UNITS(10_015, NONE, NONE, 4),
        L2_CACHE(19, 340, 616, 4),
        WORK_ITEMS_PER_UNIT(57, 344, 624, 4),
        BLOCKS_PER_UNIT(25, NONE, 712, 4),
        LARGEST_PITCH(58, 712, 312, 8),
        TEXTURE_ALIGNMENT(81, 720, 368, 8),
        PITCH_ALIGNMENT(82, 728, 376, 8),
        // The rest are 1.
        PCI_BUS(67, 368, 584, 4),
        DIES(10_018, NONE, NONE, 4),
        COPY_ENGINES(2, NONE, 600, 4),
        CONCURRENT_KERNELS(8, 360, 576, 4),
        COPIES_OVERLAP(12, NONE, 384, 4),
        MAPS_HOST_MEMORY(3, 388, 400, 4),
        REGISTERS_HOST_MEMORY(90, NONE, 728, 4),
        TAKES_HOST_POINTERS(4, NONE, 684, 4),
        HOST_ATOMICS(15, NONE, 664, 4),
        UNIFIED_ADDRESSES(85, NONE, 604, 4),
        MANAGED_MEMORY(24, 772, 652, 4),
        CONCURRENT_MANAGED_ACCESS(9, 780, 676, 4),
        COOPERATIVE_LAUNCH(10, 656, 688, 4),
        MEMORY_POOLS(88, NONE, 744, 4),
        STREAM_PRIORITIES(78, NONE, 628, 4),
        GLOBAL_L1_CACHE(14, NONE, 632, 4),
        LOCAL_L1_CACHE(20, NONE, 636, 4),
        WAITS_FOR_VALUES(10_013, NONE, NONE, 4),
        FINE_GRAINED_MEMORY(10_016, NONE, NONE, 4);

        final int attribute;
        final int oldOffset;
        final int newOffset;
        final int size;

        Property(int attribute, int oldOffset, int newOffset, int size) {
            this.attribute = attribute;
            this.oldOffset = oldOffset;
            this.newOffset = newOffset;
            this.size = size;
        }
    }

    private Properties() {}

    private static long value(Property property, Card card) {
        Target target = card.target();
        return switch (property) {
            case TOTAL_MEMORY -> card.memoryBytes();
            case LDS_PER_BLOCK, LDS_PER_BLOCK_ON_REQUEST, LDS_PER_UNIT, MOST_LDS_PER_UNIT -> target.ldsBytes();
            case REGISTERS_PER_BLOCK, REGISTERS_PER_UNIT -> target.has(Feature.VGPR_BANKS) ? 131_072 : 65_536;
            case REGISTERS_PER_WORK_ITEM -> target.addressableVgprs();
            case WAVE_SIZE -> target.waveSize();
            case LARGEST_BLOCK, BLOCK_X, BLOCK_Y, BLOCK_Z -> Card.LARGEST_WORKGROUP;
            case GRID_X, GRID_Y, GRID_Z, CONSTANT_MEMORY, LARGEST_PITCH -> Integer.MAX_VALUE;
            case CLOCK -> card.kilohertz();
            case INSTRUCTION_CLOCK -> 1_000_000;
            case WALL_CLOCK -> 100_000;
            case MEMORY_CLOCK -> card.memoryKilohertz();
            case BUS_WIDTH -> card.busBits();
            case MAJOR -> target.majorVersion();
            case MINOR -> target.minorVersion();
            case ARCHITECTURE_NUMBER -> 100L * target.majorVersion() + 10L * target.minorVersion() + target.stepping();
            case ARCHITECTURE -> ARCHITECTURE_BITS;
            case UNITS, PHYSICAL_UNITS -> card.units();
            case L2_CACHE -> card.l2Bytes();
            case WORK_ITEMS_PER_UNIT -> Card.WORK_ITEMS_PER_UNIT;
            case BLOCKS_PER_UNIT -> Card.WORK_ITEMS_PER_UNIT / target.waveSize();
            case TEXTURE_ALIGNMENT, PITCH_ALIGNMENT -> MemoryCalls.PITCH_ALIGNMENT;
            default -> 1;
        };
    }

    static int attribute(Card card, int attribute) {
        Status.INVALID_VALUE.unless((attribute >= 0 && attribute <= LAST_COMMON_ATTRIBUTE)
                || (attribute >= FIRST_AMD_ATTRIBUTE && attribute <= LAST_AMD_ATTRIBUTE));
        for (Property property : Property.values()) {
            if (property.attribute == attribute) {
                return (int) Math.min(Integer.MAX_VALUE, value(property, card));
            }
        }
        return 0;
    }

    static byte[] uuid(Card card) {
        return Arrays.copyOf(("wavesmith" + card.target().name()).getBytes(StandardCharsets.US_ASCII), 16);
    }

    /** The layout since HIP 6 is that of hipDeviceProp_tR0600. */
    static ByteBuffer structure(Card card, boolean newLayout) {
        ByteBuffer bytes = HostMemory.structure(newLayout ? 1472 : 792);
        bytes.put(0, card.name().getBytes(StandardCharsets.US_ASCII));
        bytes.put(newLayout ? 1160 : 396, card.architecture().getBytes(StandardCharsets.US_ASCII));
        if (newLayout) {
            bytes.put(NAME_SIZE, uuid(card));
        }
        for (Property property : Property.values()) {
            int offset = newLayout ? property.newOffset : property.oldOffset;
            if (offset != NONE && property.size == 8) {
                bytes.putLong(offset, value(property, card));
            } else if (offset != NONE) {
                bytes.putInt(offset, (int) value(property, card));
            }
        }
        return bytes;
    }
}
