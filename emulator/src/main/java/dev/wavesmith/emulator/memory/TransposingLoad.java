package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Elements;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Wave;

/**
 * gfx950's transposing LDS reads. What each 16 lanes load, taken in lane order, is a matrix with rows of 16 elements, and
 * each of those lanes gets one column of it.
 *
 * @param load brings each lane's own bytes to {@link #STAGING}
 */
record TransposingLoad(Operation load, int destination, int dwords, int elementBits) implements Operation {
    static final int STAGING = 8;

    private static final int COLUMNS = 16;

    @Override
    public void execute(Wave wave) {
        long lanes = wave.exec();
        if (lanes == 0) {
            return;
        }
        if (lanes != wave.allLanes) {
            throw new Fault(
                    Finding.Kind.ILLEGAL_INSTRUCTION,
                    Fault.WHOLE_WAVE,
                    "a transposing read needs all lanes active, but exec is 0x" + Long.toHexString(lanes));
        }
        load.execute(wave);
        int perLane = 32 * dwords / elementBits;
        for (int lane = 0; lane < wave.lanes; lane++) {
            for (int row = 0; row < perLane; row++) {
                int element = row * COLUMNS + lane % COLUMNS;
                int source = (lane & -COLUMNS) + element / perLane;
                long value = Elements.get(wave, STAGING, source, element % perLane, elementBits);
                Elements.put(wave, destination, lane, row, elementBits, value);
            }
        }
    }
}
