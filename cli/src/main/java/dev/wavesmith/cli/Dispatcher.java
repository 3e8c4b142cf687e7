package dev.wavesmith.cli;

import dev.wavesmith.base.InputException;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.Output;
import dev.wavesmith.cli.frame.Spelling;
import dev.wavesmith.cli.frame.Words;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** Runs one command line, and turns every way in which it can fail into a message and an exit status. */
final class Dispatcher {
    static final String VERSION = "0.1.0";

    /** What a shell reports for a process that SIGPIPE ended. */
    static final int CLOSED_PIPE_STATUS = 141;

    private final Context context;
    private String program = "wavesmith";
    private int failureStatus = 1;

    Dispatcher(Context context) {
        this.context = context;
    }

    int run(List<String> words) {
        try {
            int status = dispatch(words);
            context.out().flush();
            return status;
        } catch (RuntimeException | Error failure) {
            return fail(failure);
        }
    }

    private int dispatch(List<String> given) {
        // An argument file may hold the command's name too.
        boolean named = !given.isEmpty() && Commands.find(given.get(0)) != null;
        List<String> words = named ? given : Words.expandFiles(given, context);
        if (words.isEmpty()) {
            context.err().print(overview());
            return 1;
        }
        switch (words.get(0)) {
            case "--version", "-version" -> printVersion();
            case "--help", "-help", "-h", "help" -> {
                if (words.size() > 1) {
                    return dispatch(List.of(words.get(1), "--help"));
                }
                context.out().print(overview());
            }
            default -> {
                Command command = find(words.get(0)).create();
                program += " " + words.get(0);
                return execute(command, words.subList(1, words.size()));
            }
        }
        return 0;
    }

    int execute(Command command, List<String> words) {
        failureStatus = command.usageStatus();
        List<String> all = new ArrayList<>(command.implicitArguments(context));
        int start = command.startOfProgram(words);
        all.addAll(Words.expandFiles(words.subList(0, start), context));
        if (start < words.size()) {
            if (!all.contains("--")) {
                all.add("--");
            }
            all.addAll(words.subList(start, words.size()));
        }
        Options options = command.options();
        Arguments arguments = options.parse(all);
        failureStatus = command.failureStatus();
        if (arguments.flag("help")) {
            context.out().print(options.help(program));
        } else if (arguments.flag("version")) {
            printVersion();
        } else {
            return command.run(arguments, context);
        }
        return 0;
    }

    private void printVersion() {
        context.out().println("wavesmith " + VERSION);
    }

    private static Commands.Entry find(String name) {
        Commands.Entry found = Commands.find(name);
        if (found != null) {
            return found;
        }
        List<String> names = new ArrayList<>();
        for (Commands.Entry entry : Commands.all()) {
            names.add(entry.name());
        }
        String nearest = Spelling.nearest(name, names);
        throw new CommandException("unknown command '" + name + "'; "
                + (nearest == null ? "try --help" : "did you mean '" + nearest + "'?"));
    }

    private static String overview() {
        StringBuilder text = new StringBuilder("Usage: wavesmith COMMAND [options] [FILE]\n\n");
        text.append("An AMD GPU toolchain.\n\nCommands:\n");
        for (Commands.Entry entry : Commands.all()) {
            text.append("  ").append(entry.name());
            text.append(" ".repeat(21 - entry.name().length()));
            text.append(entry.summary()).append('\n');
        }
        return text + """

                Options:
                  --help               Print this help; after a command, that command's
                  --version            Print the version
                  --persistent_worker  Serve commands from standard input, in Bazel's JSON worker protocol
                """;
    }

    int fail(Throwable failure) {
        if (failure instanceof Output.ClosedException) {
            return CLOSED_PIPE_STATUS;
        }
        try {
            if (failure instanceof InputException input) {
                context.report(input.diagnostics());
            } else {
                context.err().println(program + ": error: " + CommandException.describe(failure));
            }
            if (context.environment("WAVESMITH_TRACE") != null) {
                StringWriter trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                context.err().print(trace.toString());
            }
        } catch (Output.ClosedException | CommandException | CancellationException unreportable) {
            // Standard error itself has failed; only the status is left to tell.
        }
        return failureStatus;
    }
}
