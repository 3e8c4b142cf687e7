package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Wave;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a stretch loaded from LDS. If a wave comes back to it with the same addresses, as in the loop over a tile,
 * the checks know its loads without seeing them, and they can be fused with the arithmetic.
 */
final class LdsRepeats {
    /** One load of a stretch. */
    record Load(int step, int size, LdsReads.Read read) {}

    private static final class Pass {
        final List<Load> loads = new ArrayList<>();
        final int[][] addresses;
        final long lanes;
        final int version;

        Pass(int[][] addresses, long lanes, int version) {
            this.addresses = addresses;
            this.lanes = lanes;
            this.version = version;
        }
    }

    /** For each wave and stretch, the last whole pass. */
    private final @Nullable Pass[][] passes = new Pass[LdsRaces.MOST_WAVES][0];

    private @Nullable Pass recording;

    /** The loads that the wave is about to make, or null if they have to be seen. {@code version} is that of the marks. */
    @Nullable
    List<Load> predict(Wave wave, int id, StretchFacts stretch, int version) {
        recording = null;
        int[] registers = stretch.ldsAddresses;
        if (registers.length == 0) {
            return null;
        }
        Pass last = id < passes[wave.index].length ? passes[wave.index][id] : null;
        boolean repeats = last != null && last.version == version && last.lanes == wave.exec();
        for (int i = 0; last != null && repeats && i < registers.length; i++) {
            repeats = Arrays.equals(last.addresses[i], wave.vector[registers[i]]);
        }
        if (last != null && repeats) {
            return last.loads;
        }
        int[][] addresses = new int[registers.length][];
        Arrays.setAll(addresses, i -> wave.vector[registers[i]].clone());
        recording = new Pass(addresses, wave.exec(), version);
        return null;
    }

    void loading(StepFacts facts, int size, LdsReads.Read read) {
        if (recording != null) {
            recording.loads.add(new Load(facts.step.id(), size, read));
        }
    }

    void forget() {
        recording = null;
    }

    void finish(Wave wave, int id) {
        if (recording != null) {
            if (id >= passes[wave.index].length) {
                passes[wave.index] = Arrays.copyOf(passes[wave.index], 2 * id + 1);
            }
            passes[wave.index][id] = recording;
            recording = null;
        }
    }
}
