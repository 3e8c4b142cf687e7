package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Target;

/** A load into vector registers. */
final class Load extends Transfer {
    private final int register;
    private final DataType type;
    private final int keptBits;

    Load(int register, DataType type, boolean coherent, Settings settings) {
        super(new Access(Access.Kind.LOAD, type.size(), coherent, register, type.high()));
        this.register = register;
        this.type = type;
        // With ECC a register can only be written whole.
        Target.Setting ecc = settings.target().sramecc();
        boolean keepsOtherHalf = type.half() && ecc != Target.Setting.ON && ecc != Target.Setting.ANY;
        this.keptBits = !keepsOtherHalf ? 0 : type.high() ? 0xffff : 0xffff0000;
    }

    @Override
    void run(Wave wave, Region region, int[] offsets, long lanes) {

        int[][] rows = wave.vector;
        if (type.size() < 4) {
            loadNarrow(rows[register], region, offsets, lanes);
        } else if (lanes != wave.allLanes) {
            for (int i = 0; i < type.dwords(); i++) {
                loadSome(rows[register + i], region, offsets, 4 * i, lanes);
            }
        } else {
            for (int i = 0; i < type.dwords(); i++) {
                region.gather(rows[register + i], offsets, 4 * i);
            }
        }
    }

    private static void loadSome(int[] row, Region region, int[] offsets, int skip, long lanes) {
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            row[lane] = region.getInt(offsets[lane] + skip);
        }
    }

    private void loadNarrow(int[] row, Region region, int[] offsets, long lanes) {
        int above = 32 - 8 * type.size();
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int value = (int) region.get(offsets[lane], type.size());
            if (type.signed()) {
                value = value << above >> above;
            }
            if (type.half()) {
                value = type.high() ? value << 16 : value & 0xffff;
            }
            row[lane] = (row[lane] & keptBits) | value;
        }
    }

    @Override
    void miss(Wave wave, long lanes) {
        zero(wave, register, type.dwords(), lanes, keptBits);
    }
}
