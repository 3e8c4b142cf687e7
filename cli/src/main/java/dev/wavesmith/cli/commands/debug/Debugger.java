package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Timeline;
import dev.wavesmith.emulator.WaveView;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves one launch from stop to stop, and keeps the wave and the lane that are in focus. */
final class Debugger {
    /** How far back the first search for an earlier stop starts. Each further one starts this many times as far. */
    private static final int FIRST_WINDOW = 1 << 15;

    private static final int WINDOW_GROWTH = 16;

    final Timeline timeline;
    final CodeMap code;
    final Names names;
    final Breakpoints breakpoints;

    /** Any thread may set it. */
    volatile boolean pauseWanted;

    private WaveView wave;
    private WaveView.Id focus;
    private int lane;

    /** The stop at the start is nobody's breakpoint, so one that is set there has yet to be hit. */
    private boolean unmoved = true;

    Debugger(Timeline timeline, Sources sources, Names names, Breakpoints breakpoints) {
        this.timeline = timeline;
        this.code = new CodeMap(timeline, sources);
        this.names = names;
        this.breakpoints = breakpoints;
        this.wave = Objects.requireNonNull(timeline.next());
        this.focus = wave.id();
        breakpoints.moveTo(code, wave.pc());
    }

    WaveView wave() {
        return wave;
    }

    Scope scope() {
        return new Scope(wave, lane, names);
    }

    boolean hasEnded() {
        return timeline.next() == null;
    }

    void checkNames(@Nullable Expression expression) {
        if (expression != null) {
            expression.names().forEach(names::get);
        }
    }

    /** Waves are numbered from 1, as gdb's threads are. */
    WaveView waveNumbered(long number) {
        List<WaveView> waves = timeline.waves();
        if (number < 1 || number > waves.size()) {
            throw new CommandException("there is no wave " + number + "; they are numbered from 1 to " + waves.size());
        }
        return waves.get((int) number - 1);
    }

    int numberOf(WaveView view) {
        return timeline.waves().indexOf(view) + 1;
    }

    /** The scope of a wave: that in focus, or its first active lane. */
    Scope scopeOf(WaveView other) {
        return other.is(focus) ? scope() : new Scope(other, Long.numberOfTrailingZeros(other.exec()) & 63, names);
    }

    void focusOn(WaveView other) {
        lane = scopeOf(other).lane();
        wave = other;
        focus = other.id();
    }

    void focusOnLane(long number) {
        if (number < 0 || number >= wave.usedLanes()) {
            throw new CommandException("the wave's work-items are in lanes 0 to " + (wave.usedLanes() - 1));
        }
        lane = (int) number;
    }

    /** Goes back to before the first instruction. */
    Stop restart() {
        timeline.seek(0);
        unmoved = true;
        return settle(Stop.of(Stop.Reason.START, Objects.requireNonNull(timeline.next()), ""));
    }

    Stop forwards(Motion motion) {
        requireCaller(motion);
        return forwards(motion.forwards(wave, code));
    }

    /** Runs until the wave in focus meets a goal, or anything else stops the launch. */
    Stop forwards(@Nullable Predicate<WaveView> goal) {
        if (hasEnded()) {
            throw new CommandException("the launch has ended; go backwards, or start again with 'run'");
        }
        if (goal != null && wave.hasEnded()) {
            throw new CommandException("the wave has ended; choose another with 'thread'");
        }
        Triggers triggers = new Triggers(this);
        Stop atStart =
                unmoved && goal == null ? firstHit(triggers.before(Objects.requireNonNull(timeline.next()))) : null;
        unmoved = false;
        return settle(atStart != null ? atStart : run(goal, triggers));
    }

    private Stop run(@Nullable Predicate<WaveView> goal, Triggers triggers) {
        int known = timeline.events().size();
        boolean skips = goal == null && triggers.areNoneAhead();
        boolean focusMoved = false;
        while (true) {
            Interruption.check();
            WaveView running = timeline.prepareStep();
            boolean isFocus = goal != null && running.is(focus);
            List<Stop> watched = List.of();
            if (skips) {
                timeline.takeTurn();
            } else {
                watched = triggers.execute(running);
            }
            focusMoved |= isFocus;
            Stop stop = timeline.events().size() > known ? discovery(known, running, triggers) : firstHit(watched);
            WaveView next = timeline.next();
            if (stop != null || next == null) {
                return stop != null ? stop : Stop.of(Stop.Reason.END, running, "");
            }
            stop = firstHit(triggers.before(next));
            if (stop != null) {
                return stop;
            }
            if (isFocus && (running.hasEnded() || !running.is(focus))) {
                return Stop.of(Stop.Reason.STEP, next, "The wave has ended.\n");
            }
            if (goal != null && focusMoved && next.is(focus) && goal.test(next)) {
                return Stop.of(Stop.Reason.STEP, next, "");
            }
            if (pauseWanted) {
                return Stop.of(Stop.Reason.PAUSE, next, "");
            }
        }
    }

    /** Goes back to before the instruction that has just drawn findings, whose operands it may have overwritten. */
    private @Nullable Stop discovery(int known, WaveView running, Triggers triggers) {
        List<Timeline.Event> fresh = timeline.events().stream()
                .skip(known)
                .filter(event -> event.time() >= 0)
                .toList();
        if (fresh.isEmpty()) {
            return null;
        }
        if (timeline.whyIrreversible() == null) {
            timeline.seek(fresh.get(0).time());
        }
        List<Finding> findings = fresh.stream().map(Timeline.Event::finding).toList();
        return triggers.at(findings, Objects.requireNonNullElse(timeline.next(), running));
    }

    /** Counts all hits, and gives the first that is not ignored. */
    private @Nullable Stop firstHit(List<Stop> stops) {
        Stop first = null;
        for (Stop stop : stops) {
            Breakpoint breakpoint = stop.breakpoint();
            if ((breakpoint == null || breakpoints.hit(breakpoint)) && first == null) {
                first = stop;
            }
        }
        return first;
    }

    /** Finds the latest earlier stop, by running ever longer stretches of the past again. */
    Stop backwards(Motion motion) {
        requireCaller(motion);
        Supplier<Predicate<WaveView>> goals = motion.backwards(wave, code);
        Triggers triggers = new Triggers(this);
        long end = timeline.now();
        unmoved = false;
        for (long window = FIRST_WINDOW; ; window *= WINDOW_GROWTH) {
            long start = Math.max(0, end - window);
            Predicate<WaveView> goal = goals.get();
            Stop latest = null;
            long time = 0;
            timeline.seek(start);
            for (WaveView running = timeline.next();
                    running != null && timeline.now() < end;
                    running = timeline.next()) {
                Interruption.check();
                if (pauseWanted) {
                    return settle(Stop.of(Stop.Reason.PAUSE, running, ""));
                }
                long now = timeline.now();
                Stop stop = pass(running, goal, triggers);
                if (stop != null) {
                    latest = stop;
                    time = now;
                }
            }
            if (latest != null || start == 0) {
                timeline.seek(time);
                if (latest != null && latest.breakpoint() != null) {
                    breakpoints.count(latest.breakpoint());
                }
                WaveView first = Objects.requireNonNull(timeline.next());
                return settle(
                        latest != null
                                ? latest
                                : Stop.of(Stop.Reason.START, first, "This is the start of the launch.\n"));
            }
        }
    }

    /** Executes an instruction of the past, and gives the reason to stop before it, if there is one. */
    private @Nullable Stop pass(WaveView running, Predicate<WaveView> goal, Triggers triggers) {
        Stop step = running.is(focus) && goal.test(running) ? Stop.of(Stop.Reason.STEP, running, "") : null;
        List<Stop> before = triggers.before(running);
        List<Stop> watched = triggers.execute(running);
        return !watched.isEmpty() ? watched.get(0) : !before.isEmpty() ? before.get(0) : step;
    }

    private void requireCaller(Motion motion) {
        if (motion == Motion.FINISH && wave.callDepth() == 0) {
            throw new CommandException("the wave is in no call; inlined functions do not count");
        }
    }

    private Stop settle(Stop stop) {
        pauseWanted = false;
        List<WaveView> waves = timeline.waves();
        focusOn(waves.stream().filter(each -> each.is(stop.wave())).findFirst().orElse(waves.get(0)));
        if (stop.lane() != Stop.ANY_LANE) {
            lane = stop.lane();
        } else if (stop.reason() == Stop.Reason.BREAKPOINT && !scope().isActive()) {
            lane = Long.numberOfTrailingZeros(wave.exec()) & 63;
        }
        return stop;
    }
}
