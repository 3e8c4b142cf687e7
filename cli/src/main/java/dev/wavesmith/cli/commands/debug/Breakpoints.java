package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.frame.CommandException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The breakpoints and watchpoints of a session, which may outlast a launch. */
final class Breakpoints {
    final List<Breakpoint> all = new ArrayList<>();

    /** Whether other kernels may follow, so that a place which this one lacks is no error. */
    private final boolean mayBePending;

    private int lastNumber;

    Breakpoints(boolean mayBePending) {
        this.mayBePending = mayBePending;
    }

    Breakpoint add(String location, @Nullable Expression condition, Debugger debugger) {
        CodeMap.Place place = null;
        try {
            place = debugger.code.locate(location, debugger.wave().pc());
        } catch (CommandException absent) {
            if (!mayBePending || location.matches("\\*.*|\\d+")) {
                throw absent;
            }
        }
        if (place != null) {
            debugger.checkNames(condition);
        }
        // A bare number means another file in another kernel.
        String text = location.matches("\\d+")
                ? debugger.code.file(null, debugger.wave().pc()).file() + ":" + location
                : location;
        Breakpoint breakpoint = enter(Breakpoint.Kind.CODE, text, condition);
        breakpoint.place = place;
        return breakpoint;
    }

    Breakpoint watch(Breakpoint.Kind kind, Expression what, @Nullable Expression condition, Debugger debugger) {
        Scope scope = debugger.scope();
        Value.Array watched = Operators.memory(what.evaluate(scope));
        // Memory that does not exist is refused here.
        scope.load(watched.start());
        scope.load(watched.start().plus(watched.length() - 1));
        debugger.checkNames(condition);
        Breakpoint watchpoint = enter(kind, what.text(), condition);
        watchpoint.watched = watched;
        return watchpoint;
    }

    private Breakpoint enter(Breakpoint.Kind kind, String text, @Nullable Expression condition) {
        Breakpoint breakpoint = new Breakpoint(++lastNumber, kind, text);
        breakpoint.condition = condition;
        all.add(breakpoint);
        return breakpoint;
    }

    /** Finds the places again in another launch's code. */
    void moveTo(CodeMap code, long pc) {
        for (Breakpoint breakpoint : all) {
            try {
                breakpoint.place = breakpoint.watched == null ? code.locate(breakpoint.text, pc) : null;
            } catch (CommandException absent) {
                breakpoint.place = null;
            }
        }
    }

    /** By its number; the newest for the empty text. */
    Breakpoint find(String number) {
        for (Breakpoint breakpoint : all) {
            if (number.isEmpty() ? breakpoint.number == lastNumber : number.equals("" + breakpoint.number)) {
                return breakpoint;
            }
        }
        throw new CommandException(("there is no breakpoint " + number).strip());
    }

    Map<Long, List<Breakpoint>> enabledByAddress() {
        Map<Long, List<Breakpoint>> byAddress = new HashMap<>();
        for (Breakpoint breakpoint : all) {
            if (breakpoint.enabled && breakpoint.place != null) {
                for (long address : breakpoint.place.addresses()) {
                    byAddress
                            .computeIfAbsent(address, unused -> new ArrayList<>())
                            .add(breakpoint);
                }
            }
        }
        return byAddress;
    }

    List<Breakpoint> enabledWatchpoints() {
        return all.stream().filter(each -> each.enabled && each.watched != null).toList();
    }

    /** Counts a hit, and returns whether it stops the launch. */
    boolean hit(Breakpoint breakpoint) {
        if (breakpoint.ignored > 0) {
            breakpoint.hits++;
            breakpoint.ignored--;
            return false;
        }
        count(breakpoint);
        return true;
    }

    /** Counts a hit that stops the launch. */
    void count(Breakpoint breakpoint) {
        breakpoint.hits++;
        if (breakpoint.temporary) {
            all.remove(breakpoint);
        }
    }
}
