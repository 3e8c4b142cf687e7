package dev.wavesmith.cli.commands.exec;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Output;
import dev.wavesmith.emulator.Dimensions;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LoadedModule;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.hip.Listener;
import dev.wavesmith.hip.Problem;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Prints what a session finds as it comes, and keeps it for the reports. */
public final class Log implements Listener {
    private static final int MOST_SHOWN = 100;

    record Launched(String kernel, Dimensions workItems, Dimensions workgroupSize, Statistics statistics) {}

    private final Context context;
    private final Suppressions suppressions;
    private final BiFunction<LoadedModule, Launch, Outcome> runner;
    private final List<Problem> problems = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<Launched> launches = new ArrayList<>();
    private int suppressed;
    private boolean failed;

    public Log(Context context, Suppressions suppressions, BiFunction<LoadedModule, Launch, Outcome> runner) {
        this.runner = runner;
        this.context = context;
        this.suppressions = suppressions;
    }

    @Override
    public Outcome run(LoadedModule module, Launch launch) {
        return runner.apply(module, launch);
    }

    @Override
    public synchronized void found(Problem problem) {
        if (suppressions.cover(problem)) {
            suppressed++;
            return;
        }
        problems.add(problem);
        if (problems.size() <= MOST_SHOWN) {
            StringBuilder text = new StringBuilder();
            append(text, problem.error(), "error", " [" + problem.kind() + "]");
            problem.notes().forEach(note -> append(text, note, "note", ""));
            print(text.toString());
        }
    }

    private static void append(StringBuilder text, Problem.Remark remark, String severity, String suffix) {
        text.append(remark.place() + ": " + severity + ": " + remark.message() + suffix + "\n");
        remark.details().forEach(detail -> text.append("    ").append(detail).append('\n'));
    }

    @Override
    public synchronized void warn(String message) {
        if (warnings.add(message) && warnings.size() <= MOST_SHOWN) {
            print("wavesmith exec: warning: " + message + "\n");
        }
    }

    @Override
    public synchronized void failed(Throwable cause) {
        failed = true;
        StringWriter trace = new StringWriter();
        if (context.environment("WAVESMITH_TRACE") != null) {
            cause.printStackTrace(new PrintWriter(trace));
        }
        print("wavesmith exec: error: " + CommandException.describe(cause) + "\n" + trace);
    }

    @Override
    public synchronized void launched(
            String kernel, Dimensions workItems, Dimensions workgroupSize, Statistics statistics) {
        launches.add(new Launched(kernel, workItems, workgroupSize, statistics));
    }

    /** The program has ended. */
    public synchronized void end() {
        if (problems.size() > MOST_SHOWN) {
            print("wavesmith exec: note: " + (problems.size() - MOST_SHOWN) + " more findings are not shown\n");
        }
    }

    private void print(String text) {
        try {
            context.err().print(text);
            context.err().flush();
        } catch (Output.ClosedException | CommandException unreportable) {
            // The program goes on, and the exit status still tells.
        }
    }

    public synchronized List<Problem> problems() {
        return List.copyOf(problems);
    }

    public synchronized boolean hasFailed() {
        return failed;
    }

    synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }

    synchronized List<Launched> launches() {
        return List.copyOf(launches);
    }

    synchronized int suppressed() {
        return suppressed;
    }
}
