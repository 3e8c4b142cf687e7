package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.debug.Sources.Line;
import dev.wavesmith.cli.commands.debug.Value.Pointer;
import dev.wavesmith.cli.commands.run.ElementType;
import dev.wavesmith.cli.frame.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that show registers, memory, code and waves, or choose whose. */
final class DataCommands {
    private static final int LISTED_LINES = 10;
    private static final Pattern FORMAT = Pattern.compile("(?:/(\\d{0,6})(\\S*))?\\s*(.*)", Pattern.DOTALL);

    private static final Map<Character, ElementType> UNITS =
            Map.of('b', ElementType.I8, 'h', ElementType.I16, 'w', ElementType.I32, 'g', ElementType.I64);

    /** {@code /4xw REST}, where all before REST is optional. */
    private record Request(int count, char format, @Nullable ElementType unit, String rest) {
        static Request parse(String text, boolean ofMemory) {
            Matcher parts = FORMAT.matcher(text);
            if (!parts.matches() || parts.group(2) == null) {
                return new Request(1, Scope.NATURAL, null, text);
            }
            char format = Scope.NATURAL;
            ElementType unit = null;
            for (char letter : parts.group(2).toCharArray()) {
                if (ofMemory && UNITS.containsKey(letter)) {
                    unit = UNITS.get(letter);
                } else if (Scope.FORMATS.indexOf(letter) >= 0 || (ofMemory && letter == 'i')) {
                    format = letter;
                } else {
                    throw new CommandException("'" + letter + "' is no format here; try x, d, u, t or f");
                }
            }
            if (!ofMemory && !parts.group(1).isEmpty()) {
                throw new CommandException("only x takes a count; write c[0]@" + parts.group(1) + " for an array");
            }
            return new Request(
                    parts.group(1).isEmpty() ? 1 : Integer.parseInt(parts.group(1)), format, unit, parts.group(3));
        }
    }

    private final Console console;
    private final CommandTable topics = new CommandTable("info ");
    private final Map<Integer, Request> displays = new TreeMap<>();
    private int lastDisplay;

    /** Where a bare {@code list} goes on. */
    private @Nullable Line unlisted;

    DataCommands(Console console) {
        this.console = console;
        topics.add(
                "registers r",
                "[/F] [NAME...]",
                "Scalar registers, or those named, in all lanes",
                rest -> registers(rest, false));
        topics.add("all-registers", "[/F]", "Vector registers too", rest -> registers(rest, true));
        topics.add(
                "threads waves",
                "",
                "The resident waves, and where they stand",
                rest -> console.views().waves());
        topics.add("lanes", "[/F] [EXPR]", "The wave's lanes, with a value for each", this::lanes);
        topics.add(
                "waits",
                "",
                "Memory operations that the wave has not waited for",
                rest -> console.views().waits());
        topics.add(
                "args buffers",
                "",
                "Parameters and buffers",
                rest -> console.views().arguments());
        topics.add(
                "breakpoints b watchpoints",
                "",
                "Breakpoints and watchpoints",
                rest -> console.views().breakpoints());
        topics.add(
                "findings",
                "",
                "What has been found so far",
                rest -> console.views().findings());
        topics.add(
                "record",
                "",
                "How far the launch is",
                rest -> "Instructions executed: " + console.debugger().timeline.now() + "\n");
    }

    void addTo(CommandTable table) {
        table.add(
                "print p", "[/F] EXPR", "Show a value; F is x, d, u, t or f", rest -> show(Request.parse(rest, false)));
        table.add("x", "[/NFU] ADDRESS", "Show N units of memory; U is b, h, w or g; F may be i", this::examine);
        table.add("display", "[/F] [EXPR]", "Show a value at each stop", this::display);
        table.add("undisplay", "[N]", "No longer", rest -> {
            if (rest.isEmpty()) {
                displays.clear();
            } else if (displays.remove((int) console.integer(rest)) == null) {
                throw new CommandException("there is no display " + rest);
            }
            return "";
        });
        table.add("list l", "[PLACE]", "Show source", this::list);
        table.add("disassemble", "[/s] [PLACE]", "Show a function's code; /s adds source", this::disassemble);
        table.add(
                "backtrace bt where",
                "",
                "Show the wave's calls",
                rest -> console.views().backtrace());
        table.add(
                "frame f",
                "",
                "Show where the wave stands",
                rest -> console.views().focus() + console.views().place());
        table.add("thread t wave", "[N]", "Look at another wave", rest -> {
            if (!rest.isEmpty()) {
                console.debugger().focusOn(console.debugger().waveNumbered(console.integer(rest)));
            }
            return console.views().focus() + console.views().place();
        });
        table.add("lane", "[N]", "Look at another lane", rest -> {
            if (!rest.isEmpty()) {
                console.debugger().focusOnLane(console.integer(rest));
            }
            return console.views().focus();
        });
        table.add("info i", "TOPIC", "See 'help info'", topics::execute);
        table.add(
                "help h",
                "[COMMAND]",
                "List the commands",
                rest -> rest.equals("info") ? topics.help("") : table.help(rest));
    }

    /** What follows each stop. */
    String atStop() {
        unlisted = null;
        StringBuilder text = new StringBuilder();
        displays.forEach((number, request) -> text.append(number)
                .append(": ")
                .append(request.rest)
                .append(" = ")
                .append(Expression.parse(request.rest)
                        .showOrExplain(console.debugger().scope(), request.format))
                .append('\n'));
        return text.toString();
    }

    private String show(Request request) {
        return request.rest + " = "
                + Expression.parse(request.rest).show(console.debugger().scope(), request.format) + "\n";
    }

    private String display(String text) {
        if (text.isEmpty()) {
            return atStop();
        }
        Request request = Request.parse(text, false);
        String value = show(request);
        displays.put(++lastDisplay, request);
        return lastDisplay + ": " + value;
    }

    private String lanes(String text) {
        Request request = Request.parse(text, false);
        Expression expression = request.rest.isEmpty() ? null : Expression.parse(request.rest);
        console.debugger().checkNames(expression);
        return console.views().lanes(expression, request.format);
    }

    private String registers(String text, boolean withVectors) {
        Request request = Request.parse(text, false);
        Debugger debugger = console.debugger();
        List<String> names = request.rest.isEmpty()
                ? Stream.of(
                                Registers.SPECIAL,
                                Registers.scalar(debugger),
                                withVectors ? Registers.vector(debugger.wave()) : List.<String>of())
                        .flatMap(List::stream)
                        .toList()
                : List.of(request.rest.split("\\s+", -1));
        StringBuilder shown = new StringBuilder();
        names.forEach(name -> shown.append(console.views().register(name, request.format)));
        return shown.toString();
    }

    private String examine(String text) {
        Request request = Request.parse(text, true);
        if (request.format == 'i') {
            CodeMap code = console.debugger().code;
            long first = locate("*" + request.rest);
            return console.views()
                    .disassembly(
                            code.instructions().tailSet(first).stream()
                                    .limit(request.count)
                                    .toList(),
                            false);
        }
        Scope scope = console.debugger().scope();
        Pointer given = scope.pointer(Expression.parse(request.rest).evaluate(scope));
        Pointer start = request.unit == null ? given : new Pointer(request.unit, given.address());
        int inRow = start.type().size <= 2 ? 8 : 4;
        List<List<String>> rows = new ArrayList<>();
        for (int i = 0; i < request.count; i++) {
            if (i % inRow == 0) {
                rows.add(new ArrayList<>(
                        List.of(scope.names().describe(start.plus(i).address()) + ":")));
            }
            rows.get(rows.size() - 1).add(scope.show(scope.load(start.plus(i)), request.format));
        }
        return rows.isEmpty() ? "" : Views.table(rows);
    }

    private long locate(String place) {
        long pc = console.debugger().wave().pc();
        return place.isEmpty()
                ? pc
                : console.debugger().code.locate(place, pc).addresses().get(0);
    }

    private String list(String place) {
        CodeMap code = console.debugger().code;
        Line first = unlisted;
        if (first == null || !place.isEmpty()) {
            Line middle = code.lineOf(place, console.debugger().wave().pc());
            first = middle.at(Math.max(1, middle.number() - LISTED_LINES / 2));
        }
        int length = code.sources.textOf(first).size();
        if (first.number() > length) {
            throw new CommandException(
                    length == 0 ? "cannot read " + first.path() : first.file() + " has " + length + " lines");
        }
        StringBuilder text = new StringBuilder();
        for (int number = first.number(); number < first.number() + LISTED_LINES && number <= length; number++) {
            text.append(code.sources.show(first.at(number))).append('\n');
        }
        unlisted = first.at(first.number() + LISTED_LINES);
        return text.toString();
    }

    private String disassemble(String text) {
        String place = text.replaceFirst("^/[sm]\\b\\s*", "");
        long address = locate(place.startsWith("0x") || place.startsWith("$") ? "*" + place : place);
        return console.views().disassembly(console.debugger().code.functionAround(address), !place.equals(text));
    }
}
