package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One thread's way to report. It lets each kind through once for each step, as a faulty loop would report for ever. */
final class Reporter {
    final Checks checks;

    private final BitSet reported = new BitSet();
    private final int kinds = Finding.Kind.values().length;

    Reporter(Checks checks) {
        this.checks = checks;
    }

    /** Whether the current step has yet to draw a finding of this kind. */
    boolean isNew(Finding.Kind kind, Wave wave) {
        return !reported.get(wave.step().id() * kinds + kind.ordinal());
    }

    void report(Finding.Kind kind, Wave wave, int lane, String detail, @Nullable Position other) {
        if (isNew(kind, wave)) {
            reported.set(wave.step().id() * kinds + kind.ordinal());
            checks.add(new Report(kind, detail, Position.of(wave, lane), other));
        }
    }

    /** Whether a race would be news. {@code load} is null, or the load in a race between one and an atomic. */
    boolean isNewRace(Finding.Kind kind, Wave wave, @Nullable Step load) {
        return load == null ? isNew(kind, wave) : !checks.seedLoads.knows(load);
    }

    void reportRace(Finding.Kind kind, Wave wave, int lane, String detail, Position other, @Nullable Step load) {
        if (load == null) {
            report(kind, wave, lane, detail, other);
        } else {
            checks.seedLoads.hold(load, new Report(kind, detail, Position.of(wave, lane), other));
        }
    }
}
