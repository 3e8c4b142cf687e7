package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;

/**
 * The commonest memory instruction at its commonest: whole dwords from LDS, all lanes active, nobody watching. The
 * array's own bounds check stands in for ours; when it fails, the general operation starts again.
 */
final class FastLdsLoad implements Operation {
    private static final int SAVED_ROW = 1;

    private final Operation general;
    private final int destination;
    private final int address;
    private final boolean overwritesAddress;
    /** The offset of each dword from a lane's address. */
    private final int[] dwords;

    FastLdsLoad(Operation general, int destination, int address, int[] dwords) {
        this.general = general;
        this.destination = destination;
        this.address = address;
        this.dwords = dwords;
        this.overwritesAddress = address >= destination && address < destination + dwords.length;
    }

    @Override
    public void execute(Wave wave) {
        if (wave.group.observers.length > 0 || wave.exec() != wave.allLanes) {
            general.execute(wave);
            return;
        }
        int[][] rows = wave.vector;
        int[] addresses = rows[overwritesAddress ? SAVED_ROW : address];
        if (overwritesAddress) {
            System.arraycopy(rows[address], 0, addresses, 0, addresses.length);
        }
        try {
            load(rows, wave.group.lds, addresses);
        } catch (IndexOutOfBoundsException outOfRange) {
            System.arraycopy(addresses, 0, rows[address], 0, addresses.length);
            general.execute(wave);
        }
    }

    private void load(int[][] rows, Region lds, int[] addresses) {
        int next = 0;
        for (; next + 1 < dwords.length; next += 2) {
            loadTwo(
                    rows[destination + next],
                    rows[destination + next + 1],
                    lds.data,
                    addresses,
                    dwords[next],
                    dwords[next + 1]);
        }
        if (next < dwords.length) {
            lds.gather(rows[destination + next], addresses, dwords[next]);
        }
    }

    private static void loadTwo(int[] first, int[] second, byte[] lds, int[] addresses, int toFirst, int toSecond) {
        for (int lane = 0; lane < addresses.length; lane++) {
            int base = addresses[lane];
            first[lane] = Bytes.getInt(lds, base + toFirst);
            second[lane] = Bytes.getInt(lds, base + toSecond);
        }
    }
}
