package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import org.jspecify.annotations.Nullable;

/** The offset of a scalar memory access, whose forms differ on almost every generation. */
final class ScalarOffsets {
    private static final int SMRD_IMMEDIATE = 1 << 8;
    private static final long IMMEDIATE = 1 << 17;
    private static final long SECOND_OFFSET = 1 << 14;
    private static final int REGISTER_SHIFT = 57;

    private ScalarOffsets() {}

    /** Prefetches have plain fields instead, and cache operations have no offset. */
    static boolean applyTo(Opcode opcode) {
        return opcode.has(Modifier.LONG_OFFSET);
    }

    private static int bits(Generation generation) {
        return generation == Generation.GFX8 ? 20 : generation.isBefore(Generation.GFX12) ? 21 : 24;
    }

    private static int minimum(Opcode opcode) {
        Generation generation = opcode.set.generation;
        boolean unsigned = generation.isBefore(Generation.GFX9) || opcode.operand(Role.SBASE).dwords == 4;
        return unsigned ? 0 : -1 << (bits(generation) - 1);
    }

    private static int maximum(Opcode opcode) {
        return switch (opcode.set.generation) {
            case GFX6 -> 4 * 255;
            case GFX7 -> Integer.MAX_VALUE;
            case GFX12, GFX12_5 -> (1 << 23) - 1;
            default -> (1 << 20) - 1;
        };
    }

    static boolean fits(Opcode opcode, int bytes) {
        return bytes >= minimum(opcode) && bytes <= maximum(opcode) && (!isSmrd(opcode) || bytes % 4 == 0);
    }

    private static boolean isSmrd(Opcode opcode) {
        return opcode.set.generation.isBefore(Generation.GFX8);
    }

    /** The immediate as gfx6 and gfx7 count it. */
    static int dwords(Instruction instruction) {
        return instruction.get(Modifier.OFFSET) >>> 2 | instruction.get(Modifier.LONG_OFFSET) >> 1 << 30;
    }

    private static boolean hasImmediate(Instruction instruction) {
        return (instruction.get(Modifier.OFFSET) | instruction.get(Modifier.LONG_OFFSET)) != 0;
    }

    static int extraBytes(Instruction instruction) {
        boolean literal = instruction.opcode.set.generation == Generation.GFX7
                && (instruction.get(Modifier.LONG_OFFSET) != 0 || dwords(instruction) > 255);
        return literal ? 4 : 0;
    }

    /** The register, if there is one. NULL means none even where the hardware has no such register. */
    private static int register(Instruction instruction) {
        int register = instruction.get(Role.SOFFSET);
        return instruction.opcode.set.codes.exists(register) ? register : Operands.OFF;
    }

    static @Nullable String check(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Generation generation = opcode.set.generation;
        if (register(instruction) != Operands.OFF
                && hasImmediate(instruction)
                && generation.isBefore(Generation.GFX9)) {
            return "a scalar access has a register offset or an immediate one before gfx9, not both";
        }
        int bytes = instruction.get(Modifier.OFFSET);
        int form = instruction.get(Modifier.LONG_OFFSET);
        if (generation == Generation.GFX7 && form != 0 ? bytes % 4 == 0 : form <= 1 && fits(opcode, bytes)) {
            return null;
        }
        int unit = isSmrd(opcode) ? 4 : 1;
        return "the offset must be from " + minimum(opcode) + " to " + maximum(opcode) / unit
                + (unit == 4 ? " whole dwords" : "");
    }

    static long encode(Instruction instruction) {
        InstructionSet set = instruction.opcode.set;
        int register = register(instruction);
        long number = set.codes.toHardware(register == Operands.OFF ? Operands.NULL : register);
        if (isSmrd(instruction.opcode)) {
            return register != Operands.OFF
                    ? number
                    : extraBytes(instruction) > 0 ? 255 : SMRD_IMMEDIATE | dwords(instruction);
        }
        long immediate = (instruction.get(Modifier.OFFSET) & ((1L << bits(set.generation)) - 1)) << 32;
        if (set.generation.atLeast(Generation.GFX10)) {
            return immediate | number << REGISTER_SHIFT;
        }
        if (register == Operands.OFF) {
            return IMMEDIATE | immediate;
        }
        return hasImmediate(instruction)
                ? IMMEDIATE | SECOND_OFFSET | immediate | number << REGISTER_SHIFT
                : number << 32;
    }

    /** Returns false if the bits name no register. The high half of {@code low} is a gfx7 literal, if there is one. */
    static boolean decode(Instruction instruction, long low) {
        InstructionSet set = instruction.opcode.set;
        int number = -1;
        if (isSmrd(instruction.opcode)) {
            if ((low & SMRD_IMMEDIATE) != 0) {
                instruction.set(Modifier.OFFSET, 4 * (int) (low & 255));
            } else if ((low & 255) == 255 && set.generation == Generation.GFX7) {
                instruction.set(Modifier.OFFSET, (int) (low >>> 32) << 2);
                instruction.set(Modifier.LONG_OFFSET, (int) (low >>> 62) << 1 | 1);
            } else {
                number = (int) low & 255;
            }
        } else {
            boolean always = set.generation.atLeast(Generation.GFX10);
            boolean second = always || (set.generation == Generation.GFX9 && (low & SECOND_OFFSET) != 0);
            boolean immediate = always || (low & IMMEDIATE) != 0;
            number = second ? (int) (low >>> REGISTER_SHIFT) : immediate ? -1 : (int) (low >>> 32) & 127;
            if (immediate) {
                int unused = 32 - bits(set.generation);
                int shifted = (int) (low >>> 32) << unused;
                instruction.set(
                        Modifier.OFFSET, set.generation == Generation.GFX8 ? shifted >>> unused : shifted >> unused);
                instruction.set(Modifier.LONG_OFFSET, second && !always ? 1 : 0);
            }
        }
        int register = number < 0 ? Operands.OFF : set.codes.fromHardware(number);
        if (register == Operands.NULL && (hasImmediate(instruction) || set.generation.atLeast(Generation.GFX12))) {
            register = Operands.OFF;
        }
        instruction.set(Role.SOFFSET, register);
        return register >= 0 && instruction.opcode.operand(Role.SOFFSET).accepts(register);
    }

    static void print(Instruction instruction, ByteSink out) {
        int register = register(instruction);
        if (register != Operands.OFF) {
            OperandPrinter.register(out, register, 1);
            if (!hasImmediate(instruction) && instruction.opcode.set.generation.isBefore(Generation.GFX12)) {
                return;
            }
            Printer.word(out, " offset:");
        }
        if (isSmrd(instruction.opcode)) {
            Printer.hex(out, dwords(instruction) & 0xffffffffL);
        } else {
            Printer.signedHex(out, instruction.get(Modifier.OFFSET));
        }
    }
}
