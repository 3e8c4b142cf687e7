package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Sources.Line;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Timeline;
import dev.wavesmith.emulator.WaveView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of a launch as text. Each method gives whole lines. */
final class Views {
    private static final int LANES_IN_A_ROW = 8;

    private final Debugger debugger;
    private final CodeMap code;

    Views(Debugger debugger) {
        this.debugger = debugger;
        this.code = debugger.code;
    }

    String stop(Stop stop) {
        StringBuilder text = new StringBuilder(stop.message());
        stop.findings().forEach(finding -> text.append(finding(finding)));
        if (stop.reason() == Stop.Reason.BREAKPOINT) {
            text.append(stop.breakpoint())
                    .append(", ")
                    .append(code.where(debugger.wave().pc()))
                    .append('\n');
        }
        if (stop.reason() != Stop.Reason.STEP || !stop.message().isEmpty()) {
            text.append(focus());
        }
        return text + place();
    }

    String focus() {
        Scope scope = debugger.scope();
        WaveView wave = scope.wave();
        return "[wave " + debugger.numberOf(wave) + ", lane " + scope.lane() + (scope.isActive() ? "" : " (inactive)")
                + ": workgroup " + wave.workgroup() + ", work-item " + wave.workItem(scope.lane()) + "]\n";
    }

    /** The line and the instruction that come next. */
    String place() {
        long pc = debugger.wave().pc();
        Line line = code.sources.at(pc);
        return (line == null ? "" : code.sources.show(line) + "\n") + instruction(pc);
    }

    String instruction(long address) {
        return (address == debugger.wave().pc() ? "=> " : "   ") + code.describe(address) + ": "
                + code.text(address, debugger.wave()) + "\n";
    }

    String disassembly(Iterable<Long> addresses, boolean withSource) {
        StringBuilder text = new StringBuilder();
        Line last = null;
        for (long address : addresses) {
            Line line = withSource ? code.sources.at(address) : null;
            if (line != null && !line.equals(last)) {
                text.append(code.sources.show(line)).append('\n');
                last = line;
            }
            text.append(instruction(address));
        }
        return text.toString();
    }

    String finding(Finding finding) {
        Finding.Site other = finding.other();
        return "error: " + finding.detail() + " [" + finding.kind().label() + "]\n" + site("at", finding.site())
                + (other == null ? "" : site("and", other));
    }

    private String site(String word, Finding.Site site) {
        return "    " + word + " " + code.where(site.address()) + ": " + site.instruction() + "; workgroup "
                + site.workgroup() + ", work-item " + site.workItem() + "\n";
    }

    String findings() {
        StringBuilder text = new StringBuilder();
        for (Timeline.Event event : debugger.timeline.events()) {
            text.append(finding(event.finding()));
        }
        return text.isEmpty() ? "Nothing has been found so far.\n" : text.toString();
    }

    String backtrace() {
        StringBuilder text = new StringBuilder();
        List<Long> frames = frames(debugger.wave());
        for (int i = 0; i < frames.size(); i++) {
            text.append('#')
                    .append(i)
                    .append("  ")
                    .append(code.where(frames.get(i)))
                    .append('\n');
        }
        return text.toString();
    }

    static List<Long> frames(WaveView wave) {
        List<Long> frames = new ArrayList<>(List.of(wave.pc()));
        frames.addAll(wave.calls());
        return frames;
    }

    static String state(WaveView wave) {
        return wave.hasEnded()
                ? "ended"
                : wave.isAtBarrier() ? "at a barrier" : wave.hasBegun() ? "running" : "not begun";
    }

    String waves() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("  Wave", "Workgroup", "Work-items", "Exec", "State", "Where"));
        for (WaveView wave : debugger.timeline.waves()) {
            rows.add(List.of(
                    (wave.equals(debugger.wave()) ? "* " : "  ") + rows.size(),
                    wave.workgroup().toString(),
                    wave.workItem(0) + "-" + wave.workItem(wave.usedLanes() - 1),
                    "0x" + Long.toHexString(wave.exec()),
                    state(wave),
                    code.where(wave.pc())));
        }
        return table(rows);
    }

    String lanes(@Nullable Expression expression, char format) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("  Lane", "State", "Work-item", expression == null ? "" : expression.text()));
        for (int lane = 0; lane < debugger.wave().usedLanes(); lane++) {
            Scope scope = debugger.scope().in(lane);
            rows.add(List.of(
                    (lane == debugger.scope().lane() ? "* " : "  ") + lane,
                    scope.isActive() ? "active" : "inactive",
                    scope.wave().workItem(lane).toString(),
                    expression == null ? "" : expression.showOrExplain(scope, format)));
        }
        return table(rows);
    }

    /** A scalar register in hex and by its type; a vector one for all lanes, the inactive in brackets. */
    String register(String name, char format) {
        Expression register = Expression.parse(name.startsWith("$") ? name : "$" + name);
        Scope focus = debugger.scope();
        if (!register.variesByLane()) {
            return "%-10s %-18s %s\n".formatted(name, register.show(focus, 'x'), register.show(focus, format));
        }
        List<List<String>> rows = new ArrayList<>();
        for (int lane = 0; lane < focus.wave().lanes(); lane++) {
            if (lane % LANES_IN_A_ROW == 0) {
                rows.add(new ArrayList<>(List.of(lane == 0 ? name : "", lane + ":")));
            }
            String value = register.show(focus.in(lane), format);
            rows.get(rows.size() - 1).add(focus.in(lane).isActive() ? value : "(" + value + ")");
        }
        return table(rows);
    }

    String waits() {
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, List<Long>> counter :
                debugger.wave().outstanding().entrySet()) {
            text.append(counter.getKey())
                    .append(": ")
                    .append(counter.getValue().size())
                    .append('\n');
            for (long address : counter.getValue()) {
                text.append("    ")
                        .append(code.where(address))
                        .append(": ")
                        .append(code.text(address))
                        .append('\n');
            }
        }
        return text.toString();
    }

    String arguments() {
        StringBuilder text = new StringBuilder();
        debugger.names
                .listed()
                .forEach((name, value) -> text.append(name)
                        .append(" = ")
                        .append(summary(value, debugger.scope()))
                        .append('\n'));
        return text.toString();
    }

    /** An array by its type and address, and anything else by its value. */
    static String summary(Value value, Scope scope) {
        return value instanceof Value.Array array
                ? array.start().type().label() + "[" + array.length() + "] at "
                        + Names.spell(array.start().address())
                : scope.show(value, Scope.NATURAL);
    }

    String breakpoint(Breakpoint breakpoint) {
        if (breakpoint.place == null) {
            return breakpoint + (breakpoint.watched == null ? " (pending): " : ": ") + breakpoint.text + "\n";
        }
        List<Long> addresses = Objects.requireNonNull(breakpoint.place).addresses();
        return breakpoint + " at " + code.where(addresses.get(0))
                + (addresses.size() > 1 ? " (" + addresses.size() + " locations)" : "") + "\n";
    }

    String breakpoints() {
        StringBuilder text = new StringBuilder();
        for (Breakpoint each : debugger.breakpoints.all) {
            text.append(breakpoint(each))
                    .append(each.enabled ? "" : "    disabled\n")
                    .append(each.condition == null ? "" : "    stop only if " + each.condition.text() + "\n")
                    .append(each.hits == 0 ? "" : "    hits: " + each.hits + "\n")
                    .append(each.ignored == 0 ? "" : "    hits to ignore: " + each.ignored + "\n");
            each.commands.forEach(
                    command -> text.append("        ").append(command).append('\n'));
        }
        return text.isEmpty() ? "No breakpoints or watchpoints.\n" : text.toString();
    }

    static String table(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                line.append(row.get(i))
                        .append(" ".repeat(widths[i] + 2 - row.get(i).length()));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
