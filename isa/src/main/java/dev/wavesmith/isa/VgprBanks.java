package dev.wavesmith.isa;

import dev.wavesmith.base.ByteSink;

/** The banks of 256 VGPRs that {@code s_set_vgpr_msb} selects: two bits each for three sources and a destination. */
final class VgprBanks {
    private static final int DESTINATION = 3;

    private VgprBanks() {}

    /** Which two bits apply to an operand; negative for none. */
    private static int slot(Opcode opcode, Role role) {
        boolean holdsDataLikeAResult =
                opcode.encoding().isVectorMemory() && !opcode.encoding().isFlat();
        return switch (role) {
            case DST -> DESTINATION;
            case SRC0, ADDR -> 0;
            case SRC1, ADDR1 -> 1;
            case SRC2, ADDR2 -> 2;
            // An asynchronous load has its LDS address where others have their result.
            case DATA1 -> opcode.encoding().isFlat() ? DESTINATION : 2;
            case DATA0 -> holdsDataLikeAResult ? DESTINATION : 1;
            default -> -1;
        };
    }

    /** Follows a register with a comment that names the one that is meant, if that is another. */
    static void print(Instruction instruction, Role role, int operand, String half, ByteSink out) {
        if (instruction.vgprBanks == 0 || !Operands.isVgpr(operand)) {
            return;
        }
        int slot = slot(instruction.opcode, role);
        int bank = slot < 0 ? 0 : instruction.vgprBanks >> 2 * slot & 3;
        if (bank != 0) {
            int first = 256 * bank + operand - Operands.VGPR0;
            int count = instruction.dwords(role);
            out.text(" /*v" + (count == 1 ? first + half : "[" + first + ":" + (first + count - 1) + "]") + "*/");
        }
    }
}
