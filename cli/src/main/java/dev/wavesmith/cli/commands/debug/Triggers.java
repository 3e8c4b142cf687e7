package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Value.Pointer;
import dev.wavesmith.cli.commands.debug.Value.Scalar;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Timeline;
import dev.wavesmith.emulator.Timeline.Address;
import dev.wavesmith.emulator.WaveView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells which breakpoints, watchpoints and known findings an instruction meets, during one movement. */
final class Triggers {
    /** A lane's access to one watched element. */
    private record Touch(Breakpoint watchpoint, Scope scope, Pointer element, boolean writes, Scalar old) {
        boolean changed() {
            return !old.equals(scope.load(element));
        }
    }

    private final Timeline timeline;
    private final Names names;
    private final CodeMap code;
    private final Map<Long, List<Breakpoint>> breakpoints;
    private final List<Breakpoint> watchpoints;
    private final List<Timeline.Event> events;
    private final List<Touch> touches = new ArrayList<>();

    Triggers(Debugger debugger) {
        this.timeline = debugger.timeline;
        this.names = debugger.names;
        this.code = debugger.code;
        this.breakpoints = debugger.breakpoints.enabledByAddress();
        this.watchpoints = debugger.breakpoints.enabledWatchpoints();
        this.events = List.copyOf(timeline.events());
    }

    /** Whether only a new finding can stop the launch from now on. */
    boolean areNoneAhead() {
        return breakpoints.isEmpty()
                && watchpoints.isEmpty()
                && events.stream().allMatch(event -> event.time() >= 0 && event.time() < timeline.now());
    }

    /** The stops before the instruction that this wave is about to execute. */
    List<Stop> before(WaveView wave) {
        List<Breakpoint> here = breakpoints.isEmpty() ? null : breakpoints.get(wave.pc());
        if (here == null && events.isEmpty()) {
            return List.of();
        }
        List<Stop> stops = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        for (Timeline.Event event : events) {
            Finding.Site site = event.finding().site();
            if (event.time() < 0
                    ? site.address() == wave.pc() && laneOf(site, wave) >= 0
                    : event.time() == timeline.now()) {
                findings.add(event.finding());
            }
        }
        if (!findings.isEmpty()) {
            stops.add(at(findings, wave));
        }
        for (Breakpoint breakpoint : here == null ? List.<Breakpoint>of() : here) {
            Stop stop = test(breakpoint, wave);
            if (stop != null) {
                stops.add(stop);
            }
        }
        return stops;
    }

    /** Looks at the work-item that the first finding blames, if its wave is there. */
    Stop at(List<Finding> findings, WaveView otherwise) {
        Finding.Site site = findings.get(0).site();
        WaveView blamed = timeline.waves().stream()
                .filter(wave -> laneOf(site, wave) >= 0)
                .findFirst()
                .orElse(otherwise);
        return new Stop(Stop.Reason.FINDING, blamed.id(), laneOf(site, blamed), null, "", findings);
    }

    private static int laneOf(Finding.Site site, WaveView wave) {
        for (int lane = 0; site.workgroup().equals(wave.workgroup()) && lane < wave.usedLanes(); lane++) {
            if (wave.workItem(lane).equals(site.workItem())) {
                return lane;
            }
        }
        return Stop.ANY_LANE;
    }

    private @Nullable Stop test(Breakpoint breakpoint, WaveView wave) {
        // A wave may pass through a line that none of its work-items is at.
        if (wave.exec() == 0 && Objects.requireNonNull(breakpoint.place).ofLine()) {
            return null;
        }
        Expression condition = breakpoint.condition;
        boolean byLane = condition != null && condition.variesByLane();
        for (long rest = byLane ? wave.exec() : 1; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            String remark = verdict(breakpoint, new Scope(wave, lane, names));
            if (remark != null) {
                return new Stop(
                        Stop.Reason.BREAKPOINT,
                        wave.id(),
                        byLane ? lane : Stop.ANY_LANE,
                        breakpoint,
                        remark,
                        List.of());
            }
        }
        return null;
    }

    /** Null if the condition is false. As in gdb, one that cannot be evaluated stops, and this says why. */
    private static @Nullable String verdict(Breakpoint breakpoint, Scope scope) {
        try {
            return breakpoint.condition == null || breakpoint.condition.holds(scope) ? "" : null;
        } catch (CommandException failure) {
            return "The condition of breakpoint " + breakpoint.number + " failed: " + failure.getMessage() + "\n";
        }
    }

    /** Executes the next instruction, which is this wave's. Returns a stop for each watchpoint that it met. */
    List<Stop> execute(WaveView wave) {
        if (watchpoints.isEmpty()) {
            timeline.step(null);
            return List.of();
        }
        long pc = wave.pc();
        touches.clear();
        timeline.step((lane, address, size, reads, writes) -> {
            for (Breakpoint watchpoint : watchpoints) {
                if (watchpoint.kind == Breakpoint.Kind.ACCESS
                        || (watchpoint.kind == Breakpoint.Kind.READ ? reads : writes)) {
                    note(watchpoint, wave, lane, address, size, writes);
                }
            }
        });
        return touches.isEmpty() || timeline.next() == null ? List.of() : judge(pc);
    }

    private void note(Breakpoint watchpoint, WaveView wave, int lane, Address address, int size, boolean writes) {
        Value.Array watched = Objects.requireNonNull(watchpoint.watched);
        Pointer start = watched.start();
        if (address.space() != start.address().space()) {
            return;
        }
        long distance = address.offset() - start.address().offset();
        int width = start.type().size;
        for (long i = Math.max(0, distance / width); i < watched.length() && i * width < distance + size; i++) {
            Long old = wave.load(start.plus(i).address(), width, lane);
            if (old != null) {
                touches.add(new Touch(
                        watchpoint,
                        new Scope(wave, lane, names),
                        start.plus(i),
                        writes,
                        new Scalar(start.type(), old)));
            }
        }
    }

    /** Of a watchpoint's touches, one that changed something says most. */
    private List<Stop> judge(long pc) {
        List<Stop> stops = new ArrayList<>();
        touches.sort(Comparator.comparing(touch -> !touch.changed()));
        for (Breakpoint watchpoint : watchpoints) {
            for (Touch touch : touches) {
                String remark = touch.watchpoint.equals(watchpoint) ? verdict(watchpoint, touch.scope) : null;
                if (remark != null) {
                    Scope scope = touch.scope;
                    stops.add(new Stop(
                            Stop.Reason.WATCHPOINT,
                            scope.wave().id(),
                            scope.lane(),
                            watchpoint,
                            remark + describe(touch, pc),
                            List.of()));
                    break;
                }
            }
        }
        return stops;
    }

    private String describe(Touch touch, long pc) {
        Scope scope = touch.scope;
        String old = scope.show(touch.old, Scope.NATURAL);
        String values = touch.changed()
                ? "Old value = " + old + "\nNew value = " + scope.show(scope.load(touch.element), Scope.NATURAL)
                : "Value = " + old;
        return touch.watchpoint + ": " + touch.watchpoint.text + "\n"
                + names.describe(touch.element.address()) + (touch.writes ? " is written by " : " is read by ")
                + code.where(pc) + ": " + code.text(pc) + "\n" + values + "\n";
    }
}
