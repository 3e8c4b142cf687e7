package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** gdb's command line, for one launch or for each of a program's in turn. */
final class Console {
    private static final String PROMPT = "(wavesmith) ";

    final Breakpoints breakpoints;

    private final Context context;
    private final Script script;
    private final boolean isProgram;
    private final CommandTable table = new CommandTable("");
    private final DataCommands data = new DataCommands(this);
    private @Nullable Debugger debugger;
    private Runnable atEnd = () -> {};
    private @Nullable Stop lastStop;

    /** What an empty line repeats. */
    private String repeatable = "";

    private boolean quit;
    private volatile boolean failed;

    /** For a program: whether this launch is done with, and whether the next then runs on without a prompt. */
    private boolean leaving;

    private boolean continuing;

    Console(Context context, Script script, boolean isProgram) {
        this.context = context;
        this.script = script;
        this.isProgram = isProgram;
        this.breakpoints = new Breakpoints(isProgram);
        addMotions();
        new BreakpointCommands(this, breakpoints).addTo(table);
        data.addTo(table);
        table.add("echo", "[TEXT]", "Print text; \\n ends a line", rest -> rest.replace("\\n", "\n"));
        table.add("source", "FILE", "Run the commands in a file", rest -> {
            script.insertFile(rest);
            return "";
        });
        table.add("quit q detach", "", "Leave the debugger", rest -> {
            quit = true;
            return "";
        });
    }

    private void addMotions() {
        table.add("run r", "", "Run from the start of the launch", rest -> {
            debugger().restart();
            return move(Motion.CONTINUE, false, "");
        });
        table.add(
                "starti start",
                "",
                "Go to the start",
                rest -> announce(debugger().restart()));
        addMotion(Motion.CONTINUE, " c", " rc", "Run to the next stop, N times");
        addMotion(Motion.STEP, " s", " rs", "Run the wave to another line");
        addMotion(Motion.NEXT, " n", " rn", "The same, over calls");
        addMotion(Motion.STEPI, " si", " rsi", "Run one instruction of the wave");
        addMotion(Motion.NEXTI, " ni", " rni", "The same, over calls");
        addMotion(Motion.FINISH, " fin", "", "Run the wave until its function returns");
        table.add("advance until u", "PLACE", "Run the wave to a place", rest -> {
            List<Long> addresses =
                    debugger().code.locate(rest, debugger().wave().pc()).addresses();
            continuing = false;
            return announce(debugger().forwards(wave -> addresses.contains(wave.pc())));
        });
    }

    private void addMotion(Motion motion, String alias, String reverseAlias, String help) {
        String name = motion.name().toLowerCase(Locale.ROOT);
        table.add(name + alias, "[N]", help, rest -> move(motion, false, rest));
        table.add("reverse-" + name + reverseAlias, "[N]", "Backwards", rest -> move(motion, true, rest));
    }

    private String move(Motion motion, boolean backwards, String count) {
        continuing = motion == Motion.CONTINUE && !backwards;
        if (isProgram && !backwards && debugger().hasEnded()) {
            leaving = true;
            return "";
        }
        long times = count.isEmpty() ? 1 : integer(count);
        if (times < 1) {
            throw new CommandException("the count must be at least 1");
        }
        Supplier<Stop> once =
                () -> backwards ? debugger().backwards(motion) : debugger().forwards(motion);
        Stop stop = once.get();
        for (long done = 1; done < times && mayPass(stop, motion); done++) {
            stop = once.get();
        }
        return announce(stop);
    }

    private static boolean mayPass(Stop stop, Motion motion) {
        return motion == Motion.CONTINUE
                ? stop.breakpoint() != null
                : stop.reason() == Stop.Reason.STEP && stop.message().isEmpty();
    }

    /** Takes note of a stop, and gives its description. */
    String announce(Stop stop) {
        lastStop = stop;
        if (stop.reason() == Stop.Reason.END) {
            return end();
        }
        List<String> commands = stop.breakpoint() == null ? List.of() : stop.breakpoint().commands;
        boolean silent = !commands.isEmpty() && commands.get(0).equals("silent");
        script.insert(commands.subList(silent ? 1 : 0, commands.size()));
        return silent ? "" : views().stop(stop) + data.atStop();
    }

    private String end() {
        Timeline timeline = debugger().timeline;
        StringBuilder late = new StringBuilder();
        timeline.events().stream()
                .filter(event -> event.time() < 0)
                .forEach(event -> late.append(views().finding(event.finding())));
        leaving = isProgram && continuing && late.isEmpty();
        if (leaving) {
            return "";
        }
        atEnd.run();
        return late + (late.isEmpty() ? "" : "Only the end showed this; 'reverse-continue' goes to the instruction.\n")
                + "The launch has " + (timeline.outcome().completed() ? "ended" : "failed") + " after " + timeline.now()
                + " instructions.\n";
    }

    /** From now on commands are for this launch. The action runs whenever that reaches its end. */
    void attach(Debugger next, Runnable action) {
        debugger = next;
        atEnd = action;
        leaving = false;
    }

    /** Takes commands until the user quits, or a program's launch is left. */
    void serve() {
        if (continuing) {
            script.insert(List.of("continue"));
        } else {
            context.out()
                    .print("Kernel "
                            + debugger().code.functionAt(debugger().wave().pc()) + " stands at its start.\n"
                            + views().place());
        }
        while (!quit && !leaving) {
            Script.Line line = script.next(PROMPT);
            if (line == null) {
                quit = true;
            } else {
                obey(line);
            }
        }
        context.out().flush();
    }

    private void obey(Script.Line line) {
        String text = line.typed() && line.text().isBlank() ? repeatable : line.text();
        try {
            context.out().print(execute(text));
            boolean repeats = text.matches("l|list") || (takeStop() != null && !text.matches("r|run|start.*"));
            repeatable = line.typed() && repeats ? text : "";
        } catch (CommandException | LaunchException problem) {
            fail(line, (line.origin().isEmpty() ? "" : line.origin() + ": ") + "error: " + problem.getMessage() + "\n");
        } catch (InputException problem) {
            context.report(problem.diagnostics());
            fail(line, "");
        }
    }

    private void fail(Script.Line line, String message) {
        context.err().print(message);
        failed |= !line.typed();
        repeatable = "";
        script.dropWaiting();
    }

    /** Runs lines of commands and all that they bring in, and gives what they print. The script must have no input. */
    String executeAll(String lines) {
        StringBuilder printed = new StringBuilder();
        script.dropWaiting();
        script.insert(lines.lines().toList());
        for (Script.Line line = script.next(""); line != null; line = script.next("")) {
            printed.append(execute(line.text()));
        }
        return printed.toString();
    }

    private String execute(String line) {
        return line.isBlank() || line.strip().startsWith("#") ? "" : table.execute(line);
    }

    /** The lines up to {@code end}. */
    List<String> readBlock() {
        List<String> block = new ArrayList<>();
        for (Script.Line line = script.next(">"); line != null; line = script.next(">")) {
            if (line.text().strip().equals("end")) {
                return block;
            }
            block.add(line.text().strip());
        }
        throw new CommandException("'commands' has no 'end'");
    }

    long integer(String expression) {
        Scope scope = debugger().scope();
        return scope.integer(Expression.parse(expression).evaluate(scope));
    }

    Debugger debugger() {
        return Objects.requireNonNull(debugger);
    }

    Views views() {
        return new Views(debugger());
    }

    /** The stop that was announced last, once. */
    @Nullable
    Stop takeStop() {
        Stop stop = lastStop;
        lastStop = null;
        return stop;
    }

    boolean hasQuit() {
        return quit;
    }

    /** Whether a command of a script went wrong. */
    boolean hasFailed() {
        return failed;
    }
}
