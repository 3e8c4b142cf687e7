package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;

/** The sizes of operands that depend on the rest of their instruction. */
final class OperandSizes {
    private OperandSizes() {}

    static int of(Instruction instruction, Field field) {
        Opcode opcode = instruction.opcode;
        if (field.role == Role.DST && field.is(Layout.TIED) && !instruction.returnsOldValue()) {
            return 0;
        }
        return switch (opcode.encoding()) {
            case FLAT, GLOBAL ->
                field.role == Role.ADDR && instruction.get(Role.SADDR) != Operands.OFF ? 1 : field.dwords;
            case MUBUF, MTBUF ->
                field.role == Role.ADDR
                        ? bufferAddress(instruction)
                        : field.dwords + (field.role == Role.DST ? instruction.get(Modifier.TFE) : 0);
            case MIMG -> field.accepts(Operands.VGPR0) ? Images.dwords(instruction, field.role) : field.dwords;
            case VOP3P -> matrixInput(instruction, field);
            default -> field.dwords;
        };
    }

    static int bufferAddress(Instruction instruction) {
        return 2 * instruction.get(Modifier.ADDR64) + instruction.get(Modifier.OFFEN) + instruction.get(Modifier.IDXEN);
    }

    /** The inputs of an f8f6f4 instruction shrink with their format: 0 and 1 are 8-bit, 2 and 3 are 6-bit, 4 is 4-bit. */
    private static int matrixInput(Instruction instruction, Field field) {
        Opcode opcode = instruction.opcode;
        boolean first = field.role == Role.SRC0;
        int format = 0;
        if (first || field.role == Role.SRC1) {
            format = opcode.has(Modifier.CBSZ) && !opcode.has(Modifier.ABID)
                    ? instruction.get(first ? Modifier.CBSZ : Modifier.BLGP)
                    : instruction.get(first ? Modifier.MATRIX_A_FORMAT : Modifier.MATRIX_B_FORMAT);
        }
        return format == 4 ? field.dwords / 2 : format == 2 || format == 3 ? field.dwords * 3 / 4 : field.dwords;
    }
}
