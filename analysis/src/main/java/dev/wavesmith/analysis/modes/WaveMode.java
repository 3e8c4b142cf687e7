package dev.wavesmith.analysis.modes;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.VgprBanks;

/**
 * The modes that a wave may be in at one point, as the bits of an int: their union is {@code |}, and 0 is a point that
 * nothing reaches. The lowest 16 say, for each slot of {@link VgprBanks}, which of the four banks it may select.
 */
public final class WaveMode {
    /** An {@code s_setreg} may have replaced the banks. */
    static final int OVERWRITTEN = 1 << 16;

    /** Only a run of memory instructions is replayed: the hardware waits for its translations before anything else. */
    static final int SINGLE_GROUP = 1 << 17;

    /** The wave runs on past memory instructions that may yet be replayed. */
    public static final int MULTI_GROUP = 1 << 18;

    /** Memory instructions and vector arithmetic do not wait for each other's registers. */
    public static final int EXPERT = 1 << 19;

    /** The need of a call or a return, by LLVM's convention. */
    static final int ALL_IN_FIRST_BANK = 0xff00;

    static final int FIRST_BANKS = 0x1111;

    static final int BANKS = 0xffff;
    private static final int SLOTS = 4;
    private static final int MODE_REGISTER = 1;
    private static final int REPLAY_BIT = 25;
    private static final int SCHEDULING_REGISTER = 26;
    private static final int EXPERT_BIT = 1;

    private WaveMode() {}

    static int withSetting(int mode, int setting) {
        int banks = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            banks |= 1 << 4 * slot + (setting >> 2 * slot & 3);
        }
        return mode & ~(BANKS | OVERWRITTEN) | banks;
    }

    /** The setting with the lowest bank that each slot may select. */
    static int lowestSetting(int mode) {
        int setting = 0;
        for (int slot = 0; slot < SLOTS; slot++) {
            setting |= (Integer.numberOfTrailingZeros(banks(mode, slot) | 16) & 3) << 2 * slot;
        }
        return setting;
    }

    /** The banks that a slot may select, one bit each. */
    static int banks(int mode, int slot) {
        return mode >> 4 * slot & 15;
    }

    /** The first slot that may select another bank than a need asks for, or {@link VgprBanks#NO_SLOT}. */
    static int failingSlot(int mode, int need) {
        for (int slot = 0; slot < SLOTS; slot++) {
            if ((VgprBanks.maskOf(need) >> 2 * slot & 3) != 0
                    && (banks(mode, slot) & ~(1 << (need >> 2 * slot & 3))) != 0) {
                return slot;
            }
        }
        return VgprBanks.NO_SLOT;
    }

    static boolean serves(int mode, int need) {
        return failingSlot(mode, need) == VgprBanks.NO_SLOT;
    }

    /** After an instruction that is no call. */
    public static int after(int mode, Instruction instruction) {
        return switch (instruction.opcode().key()) {
            case S_SET_VGPR_MSB -> withSetting(mode, VgprBanks.settingOf(instruction));
            case S_SETREG_B32, S_SETREG_IMM32_B32 -> afterSetreg(mode, instruction);
            default -> mode;
        };
    }

    private static int afterSetreg(int mode, Instruction setreg) {
        boolean isKnown = setreg.opcode().is(Key.S_SETREG_IMM32_B32);
        int replaced = VgprBanks.replacedBy(setreg);
        int written = withSetting(0, VgprBanks.afterSetreg(setreg, setreg.literal(), 0));
        int after = mode;
        for (int slot = 0; slot < SLOTS; slot++) {
            int bits = replaced >> 2 * slot & 3;
            int all = 15 << 4 * slot;
            if (bits != 0) {
                after = after & ~all | (isKnown && bits == 3 ? written & all : all);
            }
        }
        // A constant with nothing in those bits was hardly meant to select the first banks.
        boolean isAccident = isKnown && written == FIRST_BANKS && bitWritten(setreg, MODE_REGISTER, 12) < 0;
        after |= isAccident ? mode & BANKS : 0;
        after |= replaced != 0 && !serves(after, ALL_IN_FIRST_BANK | lowestSetting(after)) ? OVERWRITTEN : 0;
        after = withFlag(after, setreg, bitWritten(setreg, MODE_REGISTER, REPLAY_BIT), SINGLE_GROUP, MULTI_GROUP);
        return withFlag(after, setreg, bitWritten(setreg, SCHEDULING_REGISTER, EXPERT_BIT), 0, EXPERT);
    }

    /** Which bit of its source an {@code s_setreg} puts in a bit of a hardware register; negative for none. */
    private static int bitWritten(Instruction setreg, int register, int bit) {
        int field = setreg.get(Modifier.IMMEDIATE);
        int place = bit - (field >> 6 & 31);
        return (field & 63) == register && place <= (field >> 11 & 31) ? place : -1;
    }

    /** A value from a register is taken to put back what was there. */
    private static int withFlag(int mode, Instruction setreg, int place, int ifClear, int ifSet) {
        if (place < 0 || !setreg.opcode().is(Key.S_SETREG_IMM32_B32)) {
            return mode;
        }
        return mode & ~(ifClear | ifSet) | ((setreg.literal() >> place & 1) == 0 ? ifClear : ifSet);
    }
}
