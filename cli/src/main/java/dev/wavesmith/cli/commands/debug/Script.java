package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where commands come from: files, then {@code --ex}, then standard input. */
public final class Script {
    private static final int DEEPEST_NESTING = 16;

    /** The origin is {@code file:line:column}, or empty. */
    record Line(String text, String origin, int depth, boolean typed) {}

    private final Context context;
    private final Deque<Line> waiting = new ArrayDeque<>();
    private final @Nullable BufferedReader input;
    private int depth;

    /** Commands are typed on {@code input}, unless it is null. */
    Script(Context context, @Nullable InputStream input) {
        this.context = context;
        this.input = input == null ? null : new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8));
    }

    static Script of(Arguments arguments, Context context, InputStream input) {
        Script script = new Script(context, arguments.flag("batch") ? null : input);
        script.insert(arguments.values("ex"));
        List<String> files = arguments.values("command");
        for (int i = files.size() - 1; i >= 0; i--) {
            script.insertFile(files.get(i));
        }
        return script;
    }

    public static Options addOptions(Options options) {
        return options.value("command", "FILE", "Run the debugger's commands in this file; may be repeated")
                .alias("x")
                .value("ex", "COMMAND", "Run this command after them; may be repeated")
                .flag("batch", "Then quit, as after any error, and read no standard input");
    }

    public static boolean isGiven(Arguments arguments) {
        return arguments.has("command") || arguments.has("ex") || arguments.has("batch");
    }

    /** Puts commands ahead of all that wait. */
    void insert(List<String> commands) {
        for (int i = commands.size() - 1; i >= 0; i--) {
            waiting.push(new Line(commands.get(i), "", 0, false));
        }
    }

    void insertFile(String path) {
        if (depth == DEEPEST_NESTING) {
            throw new CommandException("'" + path + "' is nested too deeply; does it name itself?");
        }
        List<String> lines = new String(context.read(path).bytes(), StandardCharsets.UTF_8)
                .lines()
                .toList();
        for (int i = lines.size() - 1; i >= 0; i--) {
            waiting.push(new Line(lines.get(i), path + ":" + (i + 1) + ":1", depth + 1, false));
        }
    }

    /** After an error, what was to follow makes no sense. */
    void dropWaiting() {
        waiting.clear();
    }

    /** Null at the end. */
    @Nullable
    Line next(String prompt) {
        Line line = waiting.poll();
        depth = line == null ? 0 : line.depth;
        if (line != null || input == null) {
            return line;
        }
        context.out().print(prompt);
        context.out().flush();
        try {
            String text = input.readLine();
            if (text == null) {
                context.out().println("");
            }
            return text == null ? null : new Line(text, "", 0, true);
        } catch (IOException problem) {
            throw new CommandException("cannot read a command: " + problem.getMessage());
        }
    }
}
