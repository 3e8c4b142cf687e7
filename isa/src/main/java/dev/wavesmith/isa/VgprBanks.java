package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;

/**
 * The banks of 256 VGPRs on a processor with {@link Feature#VGPR_BANKS}. An encoding holds eight bits of a register's
 * number, and the wave's <em>setting</em> supplies the other two. A setting is the low byte of the operand of {@code
 * s_set_vgpr_msb}: two bits for each of four <em>slots</em>. A tuple is in the bank of its first register, and may run
 * on into the next.
 *
 * <p>An {@link Instruction} may hold any of the 1,024 registers. It encodes their low bits, and prints those with the
 * real register in a comment. A decoded or parsed one is in bank 0 until it is {@link #resolve resolved}.
 */
public final class VgprBanks {
    /** How many registers a bank has. */
    public static final int SIZE = 256;

    /** Slots 0, 1 and 2 are the sources. */
    public static final int DESTINATION = 3;

    /** The slot of an operand that is always in bank 0. */
    public static final int NO_SLOT = -1;

    /** What {@link #needs} gives if no setting reaches all of an instruction's registers. */
    public static final int UNREACHABLE = -1;

    /** The bits of MODE that hold the setting. */
    public static final int MODE_BITS = 0xff << 12;

    private static final int MODE_SHIFT = 12;
    private static final int MODE_REGISTER = 1;

    private VgprBanks() {}

    /** Which two bits of a setting, from the lowest, apply to an operand. */
    public static int slot(Opcode opcode, Role role) {
        Encoding encoding = opcode.encoding();
        return switch (role) {
            case DST -> DESTINATION;
            case SRC0, SRC1 -> loadsScales(opcode) ? NO_SLOT : role.sourceIndex();
            case SRC2 -> opcode.isTied(role) ? DESTINATION : 2;
            // A sparse product accumulates in its result, and has its index where others have their third source.
            case SRC3 -> opcode.isTied(Role.SRC2) ? 2 : NO_SLOT;
            case ADDR -> 0;
            case ADDR1 -> 1;
            case ADDR2 -> 2;
            case DATA0 -> encoding.isVectorMemory() && !encoding.isFlat() ? DESTINATION : 1;
            // An asynchronous load has its LDS address where others have their result.
            case DATA1 -> encoding.isFlat() ? DESTINATION : 2;
            default -> NO_SLOT;
        };
    }

    private static boolean loadsScales(Opcode opcode) {
        return opcode.is(Key.V_WMMA_LD_SCALE_PAIRED_B32) || opcode.is(Key.V_WMMA_LD_SCALE16_PAIRED_B64);
    }

    /** The bank of a VGPR's operand code. */
    public static int bank(int vgpr) {
        return (vgpr - Operands.VGPR0) / SIZE;
    }

    /** Moves the VGPRs of an instruction, and of its second half, to the banks that a setting selects. */
    public static Instruction resolve(Instruction instruction, int setting) {
        for (Field field : instruction.opcode.shape.operands) {
            int operand = instruction.values[field.slot];
            if (Operands.isVgpr(operand) && !field.is(Layout.TIED)) {
                int slot = slot(instruction.opcode, field.role);
                int bank = slot == NO_SLOT ? 0 : setting >> 2 * slot & 3;
                instruction.values[field.slot] = Operands.vgpr(bank * SIZE + operand % SIZE);
            }
        }
        if (instruction.dualY != null) {
            resolve(instruction.dualY, setting);
        }
        return instruction;
    }

    /**
     * The setting that an instruction, with its second half, must run under: see {@link #bitsOf} and {@link #maskOf}. It
     * is 0 if any will do.
     */
    public static int needs(Instruction instruction) {
        int found = 0;
        for (Instruction half = instruction; half != null; half = half.dualY) {
            for (Field field : half.opcode.shape.operands) {
                int operand = half.values[field.slot];
                if (!Operands.isVgpr(operand)) {
                    continue;
                }
                int slot = slot(half.opcode, field.role);
                int own = slot == NO_SLOT ? 0 : (3 << 8 | bank(operand)) << 2 * slot;
                if (slot == NO_SLOT ? bank(operand) != 0 : !agree(found, own)) {
                    return UNREACHABLE;
                }
                found |= own;
            }
        }
        return found;
    }

    /** The setting that a need asks for, with 0 in the slots that do not matter. */
    public static int bitsOf(int need) {
        return need & 0xff;
    }

    /** The bits of a setting that matter to a need. */
    public static int maskOf(int need) {
        return need >> 8 & 0xff;
    }

    /** Whether one setting can serve both needs. Their union is then {@code one | other}. */
    public static boolean agree(int one, int other) {
        return ((one ^ other) & maskOf(one & other)) == 0;
    }

    /** The setting that an {@code s_set_vgpr_msb} makes. The operand's high byte is for the trap handler. */
    public static int settingOf(Instruction set) {
        return set.get(Modifier.IMMEDIATE) & 0xff;
    }

    /** A setting as {@link #MODE_BITS}, where the destination comes first. */
    public static int toMode(int setting) {
        return (setting << 2 & 0xff | setting >> 6 & 3) << MODE_SHIFT;
    }

    public static int fromMode(int mode) {
        int bits = mode >> MODE_SHIFT & 0xff;
        return bits >> 2 | (bits & 3) << 6;
    }

    /** Whether this is an {@code s_setreg} of any part of MODE. */
    public static boolean writesMode(Instruction instruction) {
        return (instruction.opcode.is(Key.S_SETREG_B32) || instruction.opcode.is(Key.S_SETREG_IMM32_B32))
                && (instruction.get(Modifier.IMMEDIATE) & 63) == MODE_REGISTER;
    }

    /** The bits of the setting that an instruction may replace: {@code s_set_vgpr_msb} and {@code s_setreg} do. */
    public static int replacedBy(Instruction instruction) {
        if (!writesMode(instruction)) {
            return instruction.opcode.is(Key.S_SET_VGPR_MSB) ? 0xff : 0;
        }
        int size = (instruction.get(Modifier.IMMEDIATE) >> 11 & 31) + 1;
        return ignoresField(instruction) ? 0xff : fromMode(-1 >>> (32 - size) << offsetOf(instruction));
    }

    /**
     * The setting after an {@code s_setreg} whose source has this value. With {@link Feature#SETREG_BANKS_BUG}, any write
     * of MODE takes it from the unshifted source, whichever field it names.
     */
    public static int afterSetreg(Instruction setreg, int value, int before) {
        int replaced = replacedBy(setreg);
        return before & ~replaced | fromMode(ignoresField(setreg) ? value : value << offsetOf(setreg)) & replaced;
    }

    private static boolean ignoresField(Instruction setreg) {
        return setreg.opcode.set.target.has(Feature.SETREG_BANKS_BUG);
    }

    /** The lowest bit of the field that an {@code s_setreg} names. */
    public static int offsetOf(Instruction setreg) {
        return setreg.get(Modifier.IMMEDIATE) >> 6 & 31;
    }
}
