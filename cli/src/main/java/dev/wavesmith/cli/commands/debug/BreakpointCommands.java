package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.frame.CommandException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The commands that make and change breakpoints and watchpoints. */
final class BreakpointCommands {
    private final Console console;
    private final Breakpoints breakpoints;

    BreakpointCommands(Console console, Breakpoints breakpoints) {
        this.console = console;
        this.breakpoints = breakpoints;
    }

    void addTo(CommandTable table) {
        table.add(
                "break b", "[PLACE] [if EXPR]", "Stop at LINE, FILE:LINE, LABEL or *ADDRESS", rest -> add(rest, false));
        table.add("tbreak", "[PLACE] [if EXPR]", "The same, once", rest -> add(rest, true));
        table.add(
                "watch",
                "EXPR [if EXPR]",
                "Stop at a write to this memory",
                rest -> watch(Breakpoint.Kind.WRITE, rest));
        table.add("rwatch", "EXPR [if EXPR]", "Stop at a read", rest -> watch(Breakpoint.Kind.READ, rest));
        table.add("awatch", "EXPR [if EXPR]", "Stop at either", rest -> watch(Breakpoint.Kind.ACCESS, rest));
        table.add(
                "delete d", "[N...]", "Remove these breakpoints, or all", rest -> each(rest, breakpoints.all::remove));
        table.add("disable", "[N...]", "Turn them off", rest -> each(rest, breakpoint -> breakpoint.enabled = false));
        table.add("enable", "[N...]", "Turn them on", rest -> each(rest, breakpoint -> breakpoint.enabled = true));
        table.add("condition", "N [EXPR]", "Change or remove a condition", this::condition);
        table.add("ignore", "N COUNT", "Pass the next hits", this::ignore);
        table.add("commands", "[N]", "Run the lines up to 'end' at each hit", rest -> {
            List<String> block = console.readBlock();
            breakpoints.find(rest).commands = block;
            return "";
        });
    }

    private static String[] splitAtIf(String text) {
        return text.split("(^|\\s+)if\\b", 2);
    }

    private static @Nullable Expression conditionOf(String[] parts) {
        return parts.length > 1 ? Expression.parse(parts[1]) : null;
    }

    private String add(String text, boolean temporary) {
        String[] parts = splitAtIf(text);
        Debugger debugger = console.debugger();
        String here = "0x" + Long.toHexString(debugger.wave().pc());
        String location = parts[0].isEmpty() ? "*" + here : parts[0].replace("$pc", here);
        Breakpoint breakpoint = breakpoints.add(location, conditionOf(parts), debugger);
        breakpoint.temporary = temporary;
        return console.views().breakpoint(breakpoint);
    }

    private String watch(Breakpoint.Kind kind, String text) {
        String[] parts = splitAtIf(text.replaceFirst("^-l(ocation)?\\s", ""));
        return console.views()
                .breakpoint(
                        breakpoints.watch(kind, Expression.parse(parts[0]), conditionOf(parts), console.debugger()));
    }

    private String each(String numbers, Consumer<Breakpoint> action) {
        List<Breakpoint> chosen = numbers.isEmpty()
                ? List.copyOf(breakpoints.all)
                : Arrays.stream(numbers.split("\\s+", -1))
                        .map(breakpoints::find)
                        .toList();
        chosen.forEach(action);
        return "";
    }

    private String condition(String text) {
        String[] parts = text.split("\\s+", 2);
        Breakpoint breakpoint = breakpoints.find(parts[0]);
        Expression condition = conditionOf(parts);
        if (breakpoint.place != null || breakpoint.watched != null) {
            console.debugger().checkNames(condition);
        }
        breakpoint.condition = condition;
        return "";
    }

    private String ignore(String text) {
        String[] parts = text.split("\\s+", 2);
        if (parts.length < 2) {
            throw new CommandException("usage: ignore N COUNT");
        }
        breakpoints.find(parts[0]).ignored = Math.max(0, console.integer(parts[1]));
        return "";
    }
}
