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
    private final BitSet raced = new BitSet();
    private final int kinds = Finding.Kind.values().length;

    Reporter(Checks checks) {
        this.checks = checks;
    }

    /** Whether a step has yet to draw a finding of this kind. */
    boolean isNew(Finding.Kind kind, Step step) {
        return !reported.get(step.id() * kinds + kind.ordinal());
    }

    void report(Finding.Kind kind, Wave wave, int lane, String detail, @Nullable Position other) {
        report(new Report(kind, detail, Position.of(wave, lane), other));
    }

    void report(Report report) {
        Step step = report.position().step();
        if (isNew(report.kind(), step)) {
            reported.set(step.id() * kinds + report.kind().ordinal());
            checks.add(report);
        }
    }

    /** Whether a race would be no news. {@code load} is null, or the load in a race between one and an atomic. */
    boolean hasRaced(Step step, @Nullable Step load) {
        return load == null ? raced.get(step.id()) : checks.seedLoads.knows(load);
    }

    void reportRace(Report report, @Nullable Step load) {
        if (load == null) {
            raced.set(report.position().step().id());
            report(report);
        } else {
            checks.seedLoads.hold(load, report);
        }
    }
}
