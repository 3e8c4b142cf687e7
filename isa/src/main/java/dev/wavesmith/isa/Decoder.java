package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import org.jspecify.annotations.Nullable;

/** Machine code to instructions. Bits that an opcode does not use must be zero, unless its format ignores them. */
final class Decoder {
    private Decoder() {}

    static int decode(InstructionSet set, byte[] code, int offset, int end, Instruction into) {
        if (end - offset < 4) {
            return 0;
        }
        int first = word(code, offset, end);
        long low = first & 0xffffffffL | (long) word(code, offset + 4, end) << 32;
        Table table = set.table;
        int list = candidates(table, first);
        for (int at = list + 1; at <= list + table.get(list); at++) {
            Opcode opcode = set.opcode(table.get(at));
            if (((low ^ opcode.bitsLow) & opcode.shape.maskLow) == 0 && opcode.shape.bytes <= end - offset) {
                int size = decodeAs(opcode, low, 0, code, offset, end, into);
                if (size > 0 && size <= end - offset) {
                    return size;
                }
            }
        }
        return 0;
    }

    /** The list of the opcodes that an instruction with this first word may have. */
    private static int candidates(Table table, int first) {
        int top = table.get(Layout.DISPATCH) + 3 * (first >>> Layout.DISPATCH_SHIFT);
        return table.get(table.get(top + 2) + (first >>> table.get(top) & table.get(top + 1)));
    }

    /** Takes the opcode for which the fewest unused bits are set. */
    static @Nullable Instruction decodeLoosely(InstructionSet set, byte[] code, int offset, int end) {
        long low = twoWords(code, offset, end);
        int list = candidates(set.table, (int) low);
        Instruction best = null;
        int fewest = Integer.MAX_VALUE;
        for (int at = list + 1; at <= list + set.table.get(list); at++) {
            Opcode opcode = set.opcode(set.table.get(at));
            Shape shape = opcode.shape;
            int odd = Long.bitCount((low ^ opcode.bitsLow) & shape.unusedLow);
            if (((low ^ opcode.bitsLow) & shape.maskLow & ~shape.unusedLow) == 0
                    && odd < fewest
                    && !opcode.is(Key.V_ILLEGAL)
                    && shape.bytes <= end - offset) {
                Instruction instruction = new Instruction(opcode);
                int size = decodeAs(opcode, low & ~shape.unusedLow, shape.unusedHigh, code, offset, end, instruction);
                if (size > 0 && size <= end - offset) {
                    best = instruction;
                    fewest = odd;
                }
            }
        }
        return best;
    }

    /** The word at an offset, or 0 past the end. */
    private static int word(byte[] code, int at, int end) {
        if (end - at < 4) {
            return 0;
        }
        return code[at] & 255 | (code[at + 1] & 255) << 8 | (code[at + 2] & 255) << 16 | code[at + 3] << 24;
    }

    private static long twoWords(byte[] code, int at, int end) {
        return word(code, at, end) & 0xffffffffL | (long) word(code, at + 4, end) << 32;
    }

    private static int decodeAs(
            Opcode opcode, long low, long ignoredHigh, byte[] code, int offset, int end, Instruction into) {
        Shape shape = opcode.shape;
        long high = shape.bytes > 8 ? twoWords(code, offset + 8, end) & ~ignoredHigh : 0;
        if (((high ^ opcode.bitsHigh) & shape.maskHigh) != 0) {
            return 0;
        }
        readFields(into.reset(opcode), low, high);
        if (!readIrregular(into, low, high)) {
            return 0;
        }
        int size = shape.bytes;
        if (shape.encoding == Encoding.MIMG && Images.applyTo(opcode)) {
            size = Images.decode(into, code, offset, end);
        } else if (shape.encoding == Encoding.SMEM) {
            size += ScalarOffsets.extraBytes(into);
        }
        int literalBytes = into.literalBytes();
        if (literalBytes > 0) {
            into.literal = literalBytes == 8
                    ? twoWords(code, offset + size, end)
                    : word(code, offset + size, end) & 0xffffffffL;
            if (into.dualY != null) {
                into.dualY.literal = into.literal;
            }
        }
        return isValid(into) && (into.dualY == null || isValid(into.dualY)) ? size + literalBytes : 0;
    }

    private static void readFields(Instruction instruction, long low, long high) {
        Opcode opcode = instruction.opcode;
        int[] values = instruction.values;
        for (Field field : opcode.shape.modifiers) {
            if (field.isEncoded) {
                int bits = field.extract(low, high);
                values[field.slot] =
                        field.is(Layout.SIGNED) ? field.signExtend(bits) : bits | field.defaultValue & ~field.accepts;
            }
        }
        int halves = 0;
        boolean hasHalves = false;
        for (Field field : opcode.shape.operands) {
            if (field.isEncoded) {
                int bits = field.extract(low, high);
                int operand = field.special >= 0 && bits == field.specialBits
                        ? field.special
                        : opcode.set.codes.fromHardware(bits ^ field.flipped);
                if (field.is(Layout.HALF_IN_FIELD) && operand >= Operands.VGPR0 + 128) {
                    operand -= 128;
                    halves |= field.selectBit;
                }
                hasHalves |= field.is(Layout.HALF);
                values[field.slot] = operand;
            }
        }
        if (hasHalves) {
            instruction.set(Modifier.OP_SEL, instruction.get(Modifier.OP_SEL) | halves);
            instruction.set(Modifier.HALF_NAMES, opcode.set.target.true16() ? 1 : 0);
        }
    }

    private static boolean readIrregular(Instruction instruction, long low, long high) {
        Opcode opcode = instruction.opcode;
        Encoding encoding = opcode.shape.encoding;
        if (encoding.isDpp8()) {
            int mode = (int) (low >>> Encoder.dpp8Shift(opcode)) & 3;
            instruction.set(Modifier.FETCH_INACTIVE, mode >> 1);
            return mode == 1 || mode == 2;
        }
        if (encoding.isDual()) {
            return readSecondHalf(instruction, low, high);
        }
        if (encoding == Encoding.SMEM) {
            return !ScalarOffsets.applyTo(opcode) || ScalarOffsets.decode(instruction, low);
        }
        if (encoding == Encoding.EXP) {
            boolean compressed = instruction.get(Modifier.COMPRESSED) != 0;
            for (int i = 0; i < 4; i++) {
                if ((low >> (compressed ? 2 * i : i) & 1) == 0 || (compressed && i > 1)) {
                    instruction.set(Role.source(i), Operands.OFF);
                }
            }
        } else if (encoding.isVectorMemory()) {
            dropUnusedRegisters(instruction, low);
        }
        return true;
    }

    private static void dropUnusedRegisters(Instruction instruction, long low) {
        Opcode opcode = instruction.opcode;
        Encoding encoding = opcode.shape.encoding;
        if (instruction.get(Modifier.LDS) != 0
                || (encoding.isFlat() && opcode.is(Trait.ATOMIC) && !instruction.returnsOldValue())) {
            instruction.set(Role.DST, Operands.OFF);
        }
        if (encoding == Encoding.SCRATCH) {
            long vectorBit = Encoder.scratchVectorBit(opcode.set);
            if (vectorBit != 0 ? (low & vectorBit) == 0 : instruction.get(Role.SADDR) != Operands.OFF) {
                instruction.set(Role.ADDR, Operands.OFF);
            }
            if (opcode.set.generation == Generation.GFX10
                    && instruction.get(Role.SADDR) == Encoder.NO_SCRATCH_ADDRESS) {
                instruction.set(Role.SADDR, Operands.OFF);
            }
        } else if ((encoding == Encoding.MUBUF || encoding == Encoding.MTBUF)
                && OperandSizes.bufferAddress(instruction) == 0) {
            instruction.set(Role.ADDR, Operands.OFF);
        }
    }

    private static boolean readSecondHalf(Instruction x, long low, long high) {
        InstructionSet set = x.opcode.set;
        int list = set.table.get(Layout.SECOND_HALVES);
        for (int at = list + 1; at <= list + set.table.get(list); at++) {
            Opcode opcode = set.opcode(set.table.get(at));
            if (((low ^ opcode.bitsLow) & opcode.shape.maskLow) == 0) {
                Instruction y = new Instruction(opcode);
                readFields(y, low, high);
                if (opcode.encoding() == Encoding.VOPD_Y) {
                    y.set(Role.DST, y.get(Role.DST) | ~x.get(Role.DST) & 1);
                }
                x.dualY = y;
                return true;
            }
        }
        return false;
    }

    /** Whether every field has a value that can be printed. Rules that relate several fields are left to Legality. */
    private static boolean isValid(Instruction instruction) {
        Shape shape = instruction.opcode.shape;
        for (Field field : shape.operands) {
            int operand = instruction.values[field.slot];
            if (operand < 0 || (operand != Operands.OFF && Legality.faultOf(instruction, field, false) != null)) {
                return false;
            }
        }
        for (Field field : shape.modifiers) {
            int value = instruction.values[field.slot];
            if (value != field.defaultValue && !field.holds(value)) {
                return false;
            }
        }
        return true;
    }
}
