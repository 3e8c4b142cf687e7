package dev.wavesmith.emulator.profile;

import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.machine.Step;
import java.util.HashMap;
import java.util.Map;

/** The running counts of one instruction. */
final class Tally {
    private static final int MEASURES = Measure.values().length;

    final Step step;
    final long[] values = new long[MEASURES];

    /** The cycles of its stalls, by the address of the instruction that it waited for. */
    final Map<Long, Long> causes = new HashMap<>();

    /** Its last access to LDS, as the next one mostly has the same shape. */
    final BankConflicts.Memo lastLds = new BankConflicts.Memo();

    Tally(Step step) {
        this.step = step;
    }

    void add(Measure measure, long amount) {
        values[measure.ordinal()] += amount;
    }

    void add(Tally other) {
        for (int i = 0; i < MEASURES; i++) {
            values[i] += other.values[i];
        }
        other.causes.forEach((address, cycles) -> causes.merge(address, cycles, Long::sum));
    }
}
