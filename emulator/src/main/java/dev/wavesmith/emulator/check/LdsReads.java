package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Wave;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where each wave's LDS loads last read. A loop mostly reads the same again, which then needs no copy and no new look. */
final class LdsReads {
    /** Others may keep its offsets, which never change. */
    static final class Read {
        final int[] offsets;
        final long lanes;

        /** The {@link Marks#version} at which all its bytes were found written. */
        int writtenAt = -1;

        private Read(int[] offsets, long lanes) {
            this.offsets = offsets;
            this.lanes = lanes;
        }
    }

    /** For each wave, two for each step, as one may have two addresses. */
    private final @Nullable Read[][] last = new Read[LdsRaces.MOST_WAVES][0];

    Read of(Wave wave, StepFacts facts, Access access, int[] offsets, long lanes) {
        int slot = 2 * facts.step.id() + (access.register() == facts.destination ? 0 : 1);
        if (slot >= last[wave.index].length) {
            last[wave.index] = Arrays.copyOf(last[wave.index], 2 * slot + 2);
        }
        Read read = last[wave.index][slot];
        if (read == null || read.lanes != lanes || !Arrays.equals(read.offsets, offsets)) {
            read = new Read(offsets.clone(), lanes);
            last[wave.index][slot] = read;
        }
        return read;
    }
}
