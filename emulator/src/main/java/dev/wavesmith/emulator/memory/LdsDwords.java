package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Operation;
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
    private final Operation general;
    private final int[] registers;
    private final int[] distances;
    private final int reach;
    private final boolean overwritesAddress;

    /** Each register goes with the dword at its distance, in dwords, from a lane's address. */
    LdsDwords(Operation general, boolean stores, int address, int[] registers, int[] distances) {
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

    /** Whether these lanes' addresses are aligned, with {@code reach} bytes of LDS after each. */
    public static boolean fit(Wave wave, long lanes, int address, int reach) {
        int[] addresses = wave.vector[address];
        int last = wave.group.lds.size - reach;
        int bits = 0;
        int room = last;
        if (lanes == wave.allLanes) {
            for (int offset : addresses) {
                bits |= offset;
                room |= last - offset;
            }
        } else {
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int offset = addresses[Long.numberOfTrailingZeros(rest)];
                bits |= offset;
                room |= last - offset;
            }
        }
        return (bits | room) >= 0 && (bits & 3) == 0;
    }

    @Override
    public void execute(Wave wave) {
        if (wave.group.observers.length > 0
                || wave.exec() != wave.allLanes
                || !fit(wave, wave.allLanes, address, reach)) {
            general.execute(wave);
            return;
        }
        int[][] rows = wave.vector;
        int[] lds = wave.group.lds.words;
        int[] addresses = rows[address];
        if (overwritesAddress) {
            System.arraycopy(addresses, 0, rows[SAVED_ROW], 0, addresses.length);
            addresses = rows[SAVED_ROW];
        }
        for (int i = 0; i < registers.length; i++) {
            if (stores) {
                store(rows[registers[i]], lds, addresses, distances[i]);
            } else {
                load(rows[registers[i]], lds, addresses, distances[i]);
            }
        }
    }

    private static void load(int[] row, int[] lds, int[] addresses, int distance) {
        for (int lane = 0; lane < addresses.length; lane++) {
            row[lane] = lds[(addresses[lane] >> 2) + distance];
        }
    }

    private static void store(int[] row, int[] lds, int[] addresses, int distance) {
        for (int lane = 0; lane < addresses.length; lane++) {
            lds[(addresses[lane] >> 2) + distance] = row[lane];
        }
    }
}
