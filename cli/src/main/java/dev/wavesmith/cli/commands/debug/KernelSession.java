package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.commands.run.CodeLoader;
import dev.wavesmith.cli.commands.run.PreparedLaunch;
import dev.wavesmith.cli.commands.run.Results;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.Timeline;

/** The launch that a command line describes, under the debugger. */
public final class KernelSession implements AutoCloseable {
    public static final int COULD_NOT_RUN = 2;

    private static final int FINDING = 1;

    final Console console;

    private final Context context;
    private final Timeline timeline;
    private final Results results;
    private boolean metExpectations = true;
    private boolean uncertain;

    /** The arguments have the options of {@link #addOptions}. */
    KernelSession(Arguments arguments, Context context, Script script) {
        if (arguments.operands().isEmpty() || arguments.input().equals("-")) {
            throw new CommandException("name the file of the kernel; standard input is for commands");
        }
        this.context = context;
        CodeLoader code = new CodeLoader(arguments, context);
        PreparedLaunch prepared = new PreparedLaunch(code, arguments, context);
        results = new Results(prepared.buffers(), arguments, context);
        Sources sources = new Sources(code.object(), code::assemblyLine, context);
        timeline = new Timeline(prepared.module(), prepared.launch());
        Names names = new Names(
                timeline, prepared.buffers().all(), prepared.labels(), code.parameterTypes(prepared.kernel()));
        console = new Console(context, script, false);
        console.attach(new Debugger(timeline, sources, names, console.breakpoints), this::deliver);
    }

    /** What describes the launch and its results. */
    public static Options addOptions(Options options) {
        return Results.addOptions(PreparedLaunch.addOptions(options));
    }

    /** Takes commands until the user quits, and returns the exit status. */
    public static int run(Arguments arguments, Context context) {
        try (KernelSession session =
                new KernelSession(arguments, context, Script.of(arguments, context, context.in()))) {
            session.console.serve();
            return session.status();
        }
    }

    private void deliver() {
        Outcome outcome = timeline.outcome();
        context.out().print(outcome.printed());
        outcome.unchecked().forEach(gap -> context.err().println("error: " + gap));
        uncertain = !outcome.isClean();
        metExpectations = !outcome.completed() || results.deliver();
    }

    int status() {
        if (console.hasFailed()) {
            return COULD_NOT_RUN;
        }
        if (!metExpectations
                || timeline.events().stream()
                        .anyMatch(event -> event.finding().kind().blamesKernel())) {
            return FINDING;
        }
        return uncertain || !timeline.events().isEmpty() ? COULD_NOT_RUN : 0;
    }

    @Override
    public void close() {
        timeline.close();
    }
}
