package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.isa.tables.Layout;

/** Instructions to machine code. The tables place the fields; what is not a plain field is here. */
final class Encoder {
    /** The scalar address that means "no address at all" for a scratch access on gfx10.3. */
    static final int NO_SCRATCH_ADDRESS = 0x7f;

    private Encoder() {}

    static void encode(Instruction instruction, ByteSink out) {
        Shape shape = instruction.opcode.shape;
        Instruction y = instruction.dualY;
        int start = out.size();
        long low = fields(instruction, 0) | (y == null ? 0 : fields(y, 0)) | irregularBits(instruction);
        out.put32((int) low);
        if (shape.bytes > 4) {
            out.put32((int) (low >>> 32));
        }
        if (shape.bytes > 8) {
            long high = fields(instruction, 64) | (y == null ? 0 : fields(y, 64));
            out.put32((int) high);
            if (shape.bytes > 12) {
                out.put32((int) (high >>> 32));
            }
        }
        int literalBytes = instruction.literalBytes();
        if (literalBytes > 0) {
            long literal = y == null || instruction.ownLiteralBytes() > 0 ? instruction.literal : y.literal;
            out.put32((int) literal);
            if (literalBytes == 8) {
                out.put32((int) (literal >>> 32));
            }
        } else if (shape.encoding == Encoding.SMEM && ScalarOffsets.extraBytes(instruction) > 0) {
            out.put32(ScalarOffsets.dwords(instruction));
        } else if (shape.encoding == Encoding.MIMG && Images.applyTo(instruction.opcode)) {
            Images.encode(instruction, out, start);
        }
    }

    private static long fields(Instruction instruction, int half) {
        Opcode opcode = instruction.opcode;
        int[] values = instruction.values;
        long bits = half == 0 ? opcode.bitsLow : opcode.bitsHigh;
        for (Field field : opcode.shape.operands) {
            int operand = values[field.slot];
            if (operand == field.special) {
                bits |= field.deposit(field.specialBits, half);
            } else if (operand != Operands.OFF) {
                int number = opcode.set.codes.toHardware(operand);
                if (field.is(Layout.HALF_IN_FIELD) && (instruction.get(Modifier.OP_SEL) & field.selectBit) != 0) {
                    number |= 128;
                }
                bits |= field.deposit(number ^ field.flipped, half);
            }
        }
        for (Field field : opcode.shape.modifiers) {
            if (values[field.slot] != 0) {
                bits |= field.deposit(values[field.slot], half);
            }
        }
        return bits;
    }

    private static long irregularBits(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Encoding encoding = opcode.shape.encoding;
        if (encoding == Encoding.SMEM) {
            return ScalarOffsets.applyTo(opcode) ? ScalarOffsets.encode(instruction) : 0;
        }
        if (encoding == Encoding.SCRATCH) {
            return scratchMode(instruction);
        }
        if (encoding.isDpp8()) {
            return (1L + instruction.get(Modifier.FETCH_INACTIVE)) << dpp8Shift(opcode);
        }
        return encoding == Encoding.EXP ? exportEnables(instruction) : 0;
    }

    /** Where the first source's field is. */
    static int dpp8Shift(Opcode opcode) {
        return opcode.shape.bytes == 8 ? 0 : 32;
    }

    /** The bit that says that a scratch access has a vector address, or 0 where there is none. */
    static long scratchVectorBit(InstructionSet set) {
        if (!set.target.has(Feature.SCRATCH_SVS_MODE)) {
            return 0;
        }
        return 1L << (set.generation == Generation.GFX9 ? 13 : set.generation == Generation.GFX11 ? 55 : 49);
    }

    private static long scratchMode(Instruction instruction) {
        InstructionSet set = instruction.opcode.set;
        if (instruction.get(Role.ADDR) != Operands.OFF) {
            return scratchVectorBit(set);
        }
        boolean none = set.generation == Generation.GFX10 && instruction.get(Role.SADDR) == Operands.OFF;
        return none ? (long) NO_SCRATCH_ADDRESS << 48 : 0;
    }

    /** A compressed export has two sources, each with two enable bits. */
    private static int exportEnables(Instruction instruction) {
        int enables = 0;
        for (int i = 0; i < 4; i++) {
            int source = instruction.get(Modifier.COMPRESSED) != 0 ? i / 2 : i;
            enables |= instruction.get(Role.source(source)) != Operands.OFF ? 1 << i : 0;
        }
        return enables;
    }
}
