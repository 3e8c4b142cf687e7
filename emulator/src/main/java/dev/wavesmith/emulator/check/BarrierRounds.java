package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Cluster;
import dev.wavesmith.emulator.machine.CountedBarrier;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Wave;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Named and cluster barriers: a wave that passes one learns what those who signalled in that round knew, and no more. */
final class BarrierRounds {
    /** The signals of one round. One thread runs all who give or read them. */
    static final class Signals {
        private final List<Event> events = new ArrayList<>();
        private History history = History.NONE;
    }

    private final Reporter reporter;
    private final Ordering ordering;

    /** For each named barrier, and each wave that has given it a member count, that wave's clock when it first did. */
    private final Map<Integer, Map<Integer, Integer>> counted = new HashMap<>();

    BarrierRounds(Reporter reporter, Ordering ordering) {
        this.reporter = reporter;
        this.ordering = ordering;
    }

    void start() {
        counted.clear();
    }

    void countedMembers(Wave wave, int barrier) {
        counted.computeIfAbsent(barrier, unused -> new HashMap<>())
                .putIfAbsent(wave.index, ordering.of(wave.index).time + 1);
    }

    void signalled(Wave wave, CountedBarrier.Round round, Event signal) {
        Signals signals = reporter.checks.rounds.computeIfAbsent(round, unused -> new Signals());
        signals.events.add(signal);
        if (round.barrier == Cluster.BARRIER) {
            signals.history = History.join(signal, signals.history);
        } else if (!knowsOfCount(wave, round.barrier)) {
            String detail = "named barrier " + round.barrier
                    + " is signalled, but nothing orders that after the instruction that gives it a member count";
            reporter.report(Finding.Kind.BARRIER_MISUSE, wave, Fault.WHOLE_WAVE, detail, null);
        }
    }

    private boolean knowsOfCount(Wave wave, int barrier) {
        Knowledge known = ordering.of(wave.index).outlook.ordered();
        return counted.getOrDefault(barrier, Map.of()).entrySet().stream()
                .anyMatch(count ->
                        count.getKey() == wave.index || count.getValue() <= known.get(count.getKey(), Knowledge.TIME));
    }

    void passed(Wave wave, CountedBarrier.Round round) {
        Signals signals = reporter.checks.rounds.getOrDefault(round, new Signals());
        for (Event signal : signals.events) {
            if (signal.actor.group() == wave.group.index) {
                ordering.learnFromSibling(wave, signal);
            }
        }
        if (round.barrier == Cluster.BARRIER) {
            ordering.learn(wave, signals.history);
        }
    }
}
