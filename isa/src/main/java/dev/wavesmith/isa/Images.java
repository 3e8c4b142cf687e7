package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.tables.Layout;
import org.jspecify.annotations.Nullable;

/**
 * The vector operands of image instructions. How many address registers there are follows from the opcode, the
 * dimension and {@code a16}. They form one tuple, or a list whose last member holds all that remain.
 */
final class Images {
    private static final int[] COORDINATES = {1, 2, 3, 3, 2, 3, 3, 4};
    private static final int[] GRADIENTS = {2, 4, 6, 4, 2, 4, 4, 4};
    private static final int FIRST_MSAA_DIMENSION = 6;
    private static final int LARGEST_ODD_SIZED_TUPLE = 12;

    private Images() {}

    /** Tensor instructions share the encoding but have no addresses. */
    static boolean applyTo(Opcode opcode) {
        return opcode.has(Modifier.ADDRESS_DWORDS);
    }

    private static boolean is(Instruction instruction, int detail) {
        return (instruction.opcode.shape.detail & detail) != 0;
    }

    /** How many addresses are listed: 1 for a single tuple. */
    static int listed(Instruction instruction) {
        int count = 1;
        while (count < 13 && instruction.get(Role.address(count)) != Operands.OFF) {
            count++;
        }
        return count;
    }

    private static int longestList(Instruction instruction) {
        Generation generation = instruction.opcode.set.generation;
        if (generation == Generation.GFX10) {
            return 13;
        }
        return generation == Generation.GFX12 && is(instruction, Layout.IMAGE_VSAMPLE) ? 4 : 5;
    }

    /** The length that a list must have. */
    private static int listLength(Instruction instruction) {
        if (instruction.opcode.set.generation == Generation.GFX10) {
            return addressDwords(instruction);
        }
        if (is(instruction, Layout.IMAGE_BVH)) {
            return 5 - instruction.get(Modifier.A16);
        }
        return Math.min(addressDwords(instruction), longestList(instruction));
    }

    private static int addressDwords(Instruction instruction) {
        boolean a16 = instruction.get(Modifier.A16) != 0;
        if (is(instruction, Layout.IMAGE_BVH)) {
            return (is(instruction, Layout.IMAGE_NODE64) ? 12 : 11) - (a16 ? 3 : 0);
        }
        int dimension = instruction.get(Modifier.DIM);
        int coordinates = (is(instruction, Layout.IMAGE_NO_COORDINATES) ? 0 : COORDINATES[dimension])
                + (is(instruction, Layout.IMAGE_LOD) ? 1 : 0);
        int gradients = is(instruction, Layout.IMAGE_GRADIENTS) ? GRADIENTS[dimension] : 0;
        if (is(instruction, Layout.IMAGE_G16)) {
            gradients = (gradients / 2 + 1) & ~1;
        }
        return (instruction.opcode.shape.detail & Layout.IMAGE_EXTRA)
                + gradients
                + (a16 ? (coordinates + 1) / 2 : coordinates);
    }

    /** Before gfx10 the encoding does not give the size, so the least that the opcode can take stands in. */
    private static int leastAddressDwords(Instruction instruction) {
        return (instruction.opcode.shape.detail & Layout.IMAGE_EXTRA)
                + (is(instruction, Layout.IMAGE_GRADIENTS) ? 2 : 1);
    }

    static int dwords(Instruction instruction, Role role) {
        if (role == Role.DST || role == Role.DATA0) {
            boolean halved = role == Role.DST && instruction.opcode.is(Trait.COMPARE_AND_SWAP);
            return halved ? dataDwords(instruction) / 2 : dataDwords(instruction);
        }
        int count = listed(instruction);
        int index = role == Role.ADDR ? 0 : role.ordinal() - Role.ADDR1.ordinal() + 1;
        Generation generation = instruction.opcode.set.generation;
        if (count == 1) {
            int stated = instruction.get(Modifier.ADDRESS_DWORDS);
            int needed = generation.isBefore(Generation.GFX10)
                    ? leastAddressDwords(instruction)
                    : addressDwords(instruction);
            return stated > 0 ? stated : needed > LARGEST_ODD_SIZED_TUPLE ? 16 : needed;
        }
        if (generation == Generation.GFX10) {
            return 1;
        }
        if (is(instruction, Layout.IMAGE_BVH)) {
            return rayDwords(instruction, index);
        }
        return index < count - 1 ? 1 : Math.max(1, addressDwords(instruction) - index);
    }

    /** A ray query lists a node, an extent, an origin, a direction, and the inverse direction or an instance's nodes. */
    private static int rayDwords(Instruction instruction, int index) {
        boolean instance = is(instruction, Layout.IMAGE_INSTANCE);
        return switch (index) {
            case 0 -> is(instruction, Layout.IMAGE_NODE64) ? 2 : 1;
            case 1 -> instance ? 2 : 1;
            case 4 -> !instance ? 3 : is(instruction, Layout.IMAGE_TWO_NODES) ? 2 : 1;
            default -> 3;
        };
    }

    private static int dataDwords(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        if (is(instruction, Layout.IMAGE_BVH)) {
            return opcode.operand(Role.DST).dwords;
        }
        int channels = opcode.is(Trait.GATHER) ? 4 : Math.max(1, Integer.bitCount(instruction.get(Modifier.DMASK)));
        boolean packed = instruction.get(Modifier.D16) != 0 && !opcode.set.target.has(Feature.UNPACKED_D16);
        int dwords = (packed ? (channels + 1) / 2 : channels) + instruction.get(Modifier.TFE);
        return opcode.is(Trait.COMPARE_AND_SWAP) ? Math.max(2, dwords) : dwords;
    }

    static int extraBytes(Instruction instruction) {
        return instruction.opcode.set.generation.atLeast(Generation.GFX12) ? 0 : (listed(instruction) + 2) & ~3;
    }

    /** The byte of the instruction that holds a listed address other than the first. */
    private static int position(Generation generation, int index) {
        return generation.isBefore(Generation.GFX12) ? 7 + index : index == 4 ? 7 : 8 + index;
    }

    /** Adds the list to an instruction whose other fields have been written from {@code start}. */
    static void encode(Instruction instruction, ByteSink out, int start) {
        Generation generation = instruction.opcode.set.generation;
        int extra = extraBytes(instruction);
        byte[] code = out.fill(extra, 0).array();
        code[start] |= (byte) (generation == Generation.GFX10 ? extra / 2 : extra / 4);
        for (int index = listed(instruction) - 1; index > 0; index--) {
            code[start + position(generation, index)] = (byte) instruction.get(Role.address(index));
        }
    }

    /** Reads the list, and returns the instruction's size or 0. */
    static int decode(Instruction instruction, byte[] code, int start, int end) {
        Generation generation = instruction.opcode.set.generation;
        int extra = generation == Generation.GFX10
                ? 2 * (code[start] & 6)
                : generation == Generation.GFX11 ? 4 * (code[start] & 1) : 0;
        int size = instruction.opcode.shape.bytes + extra;
        if (size == 8) {
            return size;
        }
        if (end - start < size) {
            return 0;
        }
        int count = extra == 0
                ? listLength(instruction)
                : Math.max(extra - 2, Math.min(extra + 1, listLength(instruction)));
        for (int index = 1; index < count; index++) {
            instruction.set(Role.address(index), Operands.vgpr(code[start + position(generation, index)] & 255));
        }
        return size;
    }

    static @Nullable String check(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        int mask = instruction.get(Modifier.DMASK);
        if (opcode.is(Trait.ATOMIC) && mask != 1 && mask != 3 && mask != 15) {
            return "the dmask of an atomic must be 0x1, 0x3 or 0xf";
        }
        boolean oneRegister = mask == 1 && instruction.get(Modifier.TFE) == 0;
        if (opcode.is(Trait.ATOMIC) && (opcode.is(Trait.COMPARE_AND_SWAP) ? oneRegister : mask == 15)) {
            return "the dmask must cover a 32-bit or a 64-bit value, and both values of a compare-and-swap";
        }
        if (opcode.is(Trait.GATHER) && Integer.bitCount(mask) != 1) {
            return "the dmask of a gather must have exactly one bit set";
        }
        if (is(instruction, Layout.IMAGE_MSAA) && instruction.get(Modifier.DIM) < FIRST_MSAA_DIMENSION) {
            return "the dimension must be one of the MSAA ones";
        }
        return checkAddress(instruction);
    }

    private static @Nullable String checkAddress(Instruction instruction) {
        Generation generation = instruction.opcode.set.generation;
        int count = listed(instruction);
        int stated = dwords(instruction, Role.ADDR);
        if (generation.isBefore(Generation.GFX10)) {
            int least = leastAddressDwords(instruction);
            int most = least
                    + 3
                    + (is(instruction, Layout.IMAGE_GRADIENTS) ? 5 : 0)
                    + (is(instruction, Layout.IMAGE_LOD) && instruction.opcode.has(Role.SAMPLER) ? 1 : 0);
            return stated >= least && stated <= Integer.highestOneBit(2 * most - 1)
                    ? null
                    : "the address must have from " + least + " to " + most + " registers";
        }
        int needed = addressDwords(instruction);
        if (count > 1 || generation == Generation.GFX12) {
            if (count > longestList(instruction)) {
                return "this processor lists at most " + longestList(instruction) + " addresses";
            }
            if (count != listLength(instruction)) {
                return "the opcode, dim and a16 call for a list of " + listLength(instruction) + " addresses, not "
                        + count;
            }
            if (count > 1) {
                return null;
            }
        }
        // Older assemblers had tuples of 4, 8 and 16 only, so code that rounds up to those is accepted.
        boolean rounded = needed > LARGEST_ODD_SIZED_TUPLE ? stated == 16 : needed > 4 && needed < 8 && stated == 8;
        return stated == needed || rounded
                ? null
                : "the opcode, dim and a16 call for " + needed + " address registers, not " + stated;
    }
}
