package dev.wavesmith.emulator.profile;

import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Unit;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The counts of a run of steps that waves take as a whole. Its timing depends only on what is pending when a wave enters,
 * and on whether the wave jumps at its end. So each such case is worked out once, and then only counted.
 */
final class Route {
    /** What is pending for a wave. Equal lists share one object. */
    static final class State {
        final List<LatencyModel.Pending> pending;

        State(List<LatencyModel.Pending> pending) {
            this.pending = pending;
        }
    }

    /** One way through the route. */
    static final class Case {
        final State from;
        final State to;
        final LatencyModel.Passage passage;
        long count;

        Case(State from, State to, LatencyModel.Passage passage) {
            this.from = from;
            this.to = to;
            this.passage = passage;
        }
    }

    final List<Step> steps;
    final long end;

    /** The active lanes, summed for each part. A step that writes {@code exec} ends a part. */
    final long[] lanes;

    /** For waves that go straight on, and for those that jump. */
    private final List<Map<State, Case>> cases = List.of(new IdentityHashMap<>(2), new IdentityHashMap<>(2));

    private final @Nullable Case[] last = new Case[2];

    Route(List<Step> steps) {
        Step closing = steps.get(steps.size() - 1);
        this.steps = steps;
        this.end = closing.address() + closing.size();
        this.lanes = new long[(int) steps.stream().filter(Step::writesExec).count() + 1];
    }

    @Nullable
    Case find(State from, boolean jumps) {
        int exit = jumps ? 1 : 0;
        Case found = last[exit];
        if (found == null || !found.from.equals(from)) {
            found = cases.get(exit).get(from);
            last[exit] = found;
        }
        return found;
    }

    void add(Case known, boolean jumps) {
        cases.get(jumps ? 1 : 0).put(known.from, known);
    }

    /** Hands its counts to its steps. It is of no more use afterwards. */
    void settle(Function<Step, Tally> tallies) {
        long executions = 0;
        for (Map<State, Case> exit : cases) {
            for (Case known : exit.values()) {
                executions += known.count;
                charge(known, tallies);
            }
        }
        int part = 0;
        for (Step step : steps) {
            Tally tally = tallies.apply(step);
            boolean isHint = step.category() == Statistics.Category.HINT.ordinal();
            tally.add(isHint ? Measure.HINTS : Measure.EXECUTIONS, executions);
            if (hasLanes(step)) {
                tally.add(Measure.VECTOR_EXECUTIONS, executions);
                tally.add(Measure.ACTIVE_LANES, lanes[part]);
            }
            part += step.writesExec() ? 1 : 0;
        }
    }

    private void charge(Case known, Function<Step, Tally> tallies) {
        for (int i = 0; i < steps.size(); i++) {
            tallies.apply(steps.get(i))
                    .add(Measure.ESTIMATED_CYCLES, known.count * known.passage.cycles()[i]);
        }
        for (LatencyModel.Stall stall : known.passage.stalls()) {
            Tally tally = tallies.apply(steps.get(stall.step()));
            tally.add(stall.kind(), known.count * stall.cycles());
            tally.causes.merge(stall.cause(), known.count * stall.cycles(), Long::sum);
        }
    }

    private static boolean hasLanes(Step step) {
        Instruction instruction = step.instruction();
        Unit unit = instruction == null ? Unit.CONTROL : instruction.opcode().unit();
        return unit == Unit.VALU || unit == Unit.LDS || unit == Unit.VMEM;
    }
}
