package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Operands;

/**
 * An LDS load or store of whole dwords. It takes a short cut when all lanes are active, aligned and in range, and nobody
 * watches. Otherwise the general operation runs.
 */
public final class LdsDwords implements Operation {
    private static final int SAVED_ROW = 1;

    public final boolean stores;
    public final int address;
    public final int dwordsEach;
    private final Operation general;
    private final int[] registers;
    private final int[] distances;
    private final int reach;
    private final boolean overwritesAddress;

    /** Each register goes with the dword at its distance, in dwords, from a lane's address. The range check takes
     * {@code dwordsEach} of them together. */
    LdsDwords(Operation general, boolean stores, int address, int[] registers, int[] distances, int dwordsEach) {
        this.dwordsEach = dwordsEach;
        this.general = general;
        this.stores = stores;
        this.address = address;
        this.registers = registers;
        this.distances = distances;
        int farthest = 0;
        boolean overwrites = false;
        for (int i = 0; i < registers.length; i++) {
            farthest = Math.max(farthest, distances[i]);
            // An AGPR may be the address under another name.
            overwrites |= registers[i] == address || Operands.isAgpr(registers[i]);
        }
        this.reach = 4 * farthest + 4;
        this.overwritesAddress = overwrites && !stores;
    }

    public int dwords() {
        return registers.length;
    }

    public int register(int dword) {
        return registers[dword];
    }

    public int distance(int dword) {
        return distances[dword];
    }

    /** The bytes from a lane's address to the end of what it accesses. */
    public int reach() {
        return reach;
    }

    /** What one lane loads into a register, whatever its address is. */
    public int read(Wave wave, int laneAddress, int dword) {
        Region lds = wave.group.lds;
        int start = laneAddress + 4 * distances[dword - dword % dwordsEach];
        return start < 0 || start > lds.size - 4 * dwordsEach ? 0 : lds.getInt(laneAddress + 4 * distances[dword]);
    }

    @Override
    public void execute(Wave wave) {
        if (wave.group.observers.length > 0 || wave.exec() != wave.allLanes || !moveAll(wave)) {
            general.execute(wave);
        }
    }

    /** Gives up at a lane that does not fit. What it has moved by then, the general operation moves again. */
    private boolean moveAll(Wave wave) {
        int[][] rows = wave.vector;
        int[] lds = wave.group.lds.words;
        int last = wave.group.lds.size - reach;
        int[] addresses = rows[address];
        if (overwritesAddress) {
            System.arraycopy(addresses, 0, rows[SAVED_ROW], 0, addresses.length);
            addresses = rows[SAVED_ROW];
        }
        for (int i = 0; i < registers.length; i++) {
            int[] row = rows[registers[i]];
            if (!(stores
                    ? store(row, lds, addresses, distances[i], last)
                    : load(row, lds, addresses, distances[i], last))) {
                System.arraycopy(addresses, 0, rows[address], 0, addresses.length);
                return false;
            }
        }
        return true;
    }

    /** Whether an address is aligned, and from 0 to {@code last}. */
    public static boolean fits(int address, int last) {
        return (address & (Integer.MIN_VALUE | 3)) == 0 && address <= last;
    }

    private static boolean load(int[] row, int[] lds, int[] addresses, int distance, int last) {
        for (int lane = 0; lane < addresses.length; lane++) {
            if (!fits(addresses[lane], last)) {
                return false;
            }
            row[lane] = lds[(addresses[lane] >> 2) + distance];
        }
        return true;
    }

    private static boolean store(int[] row, int[] lds, int[] addresses, int distance, int last) {
        for (int lane = 0; lane < addresses.length; lane++) {
            if (!fits(addresses[lane], last)) {
                return false;
            }
            lds[(addresses[lane] >> 2) + distance] = row[lane];
        }
        return true;
    }
}
