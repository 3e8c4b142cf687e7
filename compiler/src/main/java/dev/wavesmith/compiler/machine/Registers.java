package dev.wavesmith.compiler.machine;

import java.util.Arrays;
import java.util.BitSet;

/** What is known of each virtual register. A register is an index into these arrays. */
public final class Registers {
    public static final int NONE = -1;

    private static final int BANK = 3;
    private static final int FIXED = 128;
    private static final int SPILLED = 4;
    private static final int CONSTANT = 8;
    private static final int PREFERS_VCC = 16;
    private static final int WHOLE_WAVE = 32;
    private static final int FAR = 64;

    private static final Bank[] BANKS = Bank.values();

    private byte[] flags = new byte[256];
    private int[] locations = new int[256];
    private int[] partners = new int[256];
    private int[] constants = new int[256];
    private int count;

    public int count() {
        return count;
    }

    public int create(Bank bank) {
        if (count == flags.length) {
            flags = Arrays.copyOf(flags, 2 * count);
            locations = Arrays.copyOf(locations, 2 * count);
            partners = Arrays.copyOf(partners, 2 * count);
            constants = Arrays.copyOf(constants, 2 * count);
        }
        flags[count] = (byte) bank.ordinal();
        locations[count] = NONE;
        partners[count] = NONE;
        return count++;
    }

    public int[] create(Bank bank, int dwords) {
        int[] created = new int[dwords];
        for (int i = 0; i < dwords; i++) {
            created[i] = create(bank);
        }
        return created;
    }

    /** A register with the bank and the wishes of another. */
    public int createLike(int other) {
        int register = create(bank(other));
        flags[register] |= (byte) (flags[other] & PREFERS_VCC);
        return register;
    }

    /** A short-lived register that must be this one of its bank; values reach and leave it by copies. */
    public int createFixed(Bank bank, int number) {
        int register = create(bank);
        fix(register, number);
        return register;
    }

    public void fix(int register, int number) {
        flags[register] |= (byte) FIXED;
        locations[register] = number;
    }

    /** Whether it is a VGPR that is also written in inactive lanes, and so can share no place with an ordinary one. */
    public boolean isWholeWave(int register) {
        return (flags[register] & WHOLE_WAVE) != 0;
    }

    public void makeWholeWave(int register) {
        flags[register] |= WHOLE_WAVE;
    }

    public Bank bank(int register) {
        return BANKS[flags[register] & BANK];
    }

    public void moveTo(Bank bank, int register) {
        flags[register] = (byte) (flags[register] & ~BANK | bank.ordinal());
    }

    /** The ordinal of its bank, or the count of banks if it lives in a spill slot. */
    public int file(int register) {
        return isSpilled(register) ? Bank.COUNT : flags[register] & BANK;
    }

    /** Whether this is a register of the bank, and not one of a copy's other kinds of source. */
    public boolean isIn(Bank bank, int register) {
        return register >= 0 && (flags[register] & BANK) == bank.ordinal();
    }

    public boolean isFixed(int register) {
        return (flags[register] & FIXED) != 0;
    }

    /** Whether it lives in a spill slot, where only copies can reach it. */
    public boolean isSpilled(int register) {
        return (flags[register] & SPILLED) != 0;
    }

    public void spill(int register) {
        flags[register] |= SPILLED;
    }

    /** Which registers are spilled now, for {@link #forgetAllocation}. */
    public BitSet spilled() {
        BitSet spilled = new BitSet(count);
        for (int register = 0; register < count; register++) {
            spilled.set(register, isSpilled(register));
        }
        return spilled;
    }

    /** Takes back every place in the bank that an attempt at allocation chose, and every spill but these. */
    public void forgetAllocation(Bank bank, BitSet staySpilled) {
        for (int register = 0; register < count; register++) {
            if (bank(register) == bank && !isFixed(register)) {
                flags[register] = (byte) (staySpilled.get(register) ? flags[register] : flags[register] & ~SPILLED);
                locations[register] = NONE;
            }
        }
    }

    /** Whether it is one of {@link Procedure#farValues}. */
    public boolean isFar(int register) {
        return (flags[register] & FAR) != 0;
    }

    public void makeFar(int register) {
        flags[register] |= FAR | SPILLED;
    }

    /** Whether it only ever holds {@link #constant}, and so needs no spill slot. */
    public boolean isConstant(int register) {
        return (flags[register] & CONSTANT) != 0;
    }

    public int constant(int register) {
        return constants[register];
    }

    public void setConstant(int register, int value) {
        flags[register] |= CONSTANT;
        constants[register] = value;
    }

    public boolean prefersVcc(int register) {
        return (flags[register] & PREFERS_VCC) != 0;
    }

    /** Marks the low dword of a lane mask whose instructions have short encodings when it is in VCC. */
    public void preferVcc(int register) {
        flags[register] |= PREFERS_VCC;
    }

    /** A register whose place this one would do well to share, or {@link #NONE}. */
    public int partner(int register) {
        return partners[register];
    }

    public void setPartner(int register, int partner) {
        partners[register] = partner;
    }

    /** The number within its bank, or of its spill slot; {@link #NONE} before allocation. */
    public int location(int register) {
        return locations[register];
    }

    /** A copy of every register's {@link #location}. */
    public int[] locations() {
        return Arrays.copyOf(locations, count);
    }

    public void setLocations(int[] all) {
        System.arraycopy(all, 0, locations, 0, all.length);
    }

    public void setLocation(int register, int location) {
        locations[register] = location;
    }
}
