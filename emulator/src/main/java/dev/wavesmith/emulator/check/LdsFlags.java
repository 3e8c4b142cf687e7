package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Orders waves through words of LDS. LDS does all in one order, so a wave that reads a flag needs no wait to learn. */
final class LdsFlags {
    private final Ordering ordering;

    /** For each dword, each wave's last atomic on it, or its last store by a single lane. */
    private @Nullable Event[] @Nullable [] signals = new Event[0][];

    private int waves;
    private int dwords;

    LdsFlags(Ordering ordering) {
        this.ordering = ordering;
    }

    void start(Workgroup group) {
        Arrays.fill(signals, null);
        waves = group.waveCount;
        dwords = group.lds.size / 4 + 1;
    }

    void signal(Wave wave, StepFacts facts, Access access, int[] offsets, long lanes) {
        if (signals.length == 0) {
            signals = new Event[dwords][];
        }
        Event event = ordering.event(wave, facts, access);
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int dword = offsets[Long.numberOfTrailingZeros(rest)] / 4;
            @Nullable Event[] row = signals[dword];
            if (row == null) {
                row = new Event[waves];
                signals[dword] = row;
            }
            row[wave.index] = event;
        }
    }

    /** {@code fromStores} says whether a store counts too, as it does for a wave that spins or takes a lock. */
    void learn(Wave wave, int[] offsets, long lanes, boolean fromStores) {
        int last = -1;
        for (long rest = signals.length == 0 ? 0 : lanes; rest != 0; rest &= rest - 1) {
            int dword = offsets[Long.numberOfTrailingZeros(rest)] / 4;
            @Nullable Event[] row = dword == last ? null : signals[dword];
            for (int other = 0; row != null && other < waves; other++) {
                Event event = row[other];
                if (event != null && (fromStores || event.access.isAtomic())) {
                    ordering.learnFromSibling(wave, event);
                }
            }
            last = dword;
        }
    }
}
