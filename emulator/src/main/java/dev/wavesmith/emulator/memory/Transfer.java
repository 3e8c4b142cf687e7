package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;

/** Moves data between registers and memory, once the addresses are resolved. */
abstract class Transfer {
    final Access access;

    Transfer(Access access) {
        this.access = access;
    }

    /** Each lane in the mask has its offset in the region, and is within bounds. */
    abstract void run(Wave wave, Region region, int[] offsets, long lanes);

    /** For lanes that a range check turned away: they read zero and write nothing. */
    abstract void miss(Wave wave, long lanes);

    static void zero(Wave wave, int firstRegister, int dwords, long lanes, int keptBits) {
        for (int register = firstRegister; register < firstRegister + dwords; register++) {
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                wave.vector[register][Long.numberOfTrailingZeros(rest)] &= keptBits;
            }
        }
    }
}
