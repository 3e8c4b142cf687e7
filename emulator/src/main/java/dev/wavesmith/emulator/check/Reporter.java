package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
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
}
