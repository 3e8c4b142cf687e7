package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;

/** A store from vector registers. Where lanes collide, the highest wins. */
final class Store extends Transfer {
    private final int register;
    private final DataType type;

    Store(int register, DataType type, Access.Kind kind, boolean coherent) {
        super(new Access(kind, type.size(), coherent, register, type.high()));
        this.register = register;
        this.type = type;
    }

    @Override
    void run(Wave wave, Region region, int[] offsets, long lanes) {

        int size = Math.min(4, type.size());
        for (int i = 0; i < type.dwords(); i++) {
            int[] row = wave.vector[register + i];
            if (lanes == wave.allLanes && size == 4) {
                region.scatter(row, offsets, 4 * i);
                continue;
            }
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                region.put(offsets[lane] + 4 * i, size, type.high() ? row[lane] >>> 16 : row[lane]);
            }
        }
    }

    @Override
    void miss(Wave wave, long lanes) {}
}
