package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.commands.debug.ProgramSession;
import dev.wavesmith.cli.commands.debug.Script;
import dev.wavesmith.cli.commands.exec.Formats;
import dev.wavesmith.cli.commands.exec.Log;
import dev.wavesmith.cli.commands.exec.Supervisor;
import dev.wavesmith.cli.commands.exec.Suppressions;
import dev.wavesmith.cli.commands.profile.ProfileOptions;
import dev.wavesmith.cli.commands.profile.SourceFiles;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.ScratchFolder;
import dev.wavesmith.emulator.LoadedModule;
import dev.wavesmith.emulator.SourceLines;
import dev.wavesmith.hip.Session;
import dev.wavesmith.hip.Settings;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** {@code wavesmith exec}: runs a HIP program, with the emulator as its GPU. */
public final class ExecCommand implements Command {
    private static final int FINDING = 1;
    private static final int COULD_NOT_RUN = 2;

    @Override
    public Options options() {
        Options options = new Options("[options] -- PROGRAM [ARGUMENT...]", """
                Runs a HIP program, and the programs that it starts, with an emulated GPU in place of ROCm.

                The exit status is the program's own. If that is 0, it becomes 1 after a fault or a finding, and 2 if
                Wavesmith itself failed.""")
                .value("mcpu", "PROCESSOR", "The GPU, or a target id (default: one that the program has code for)")
                .flag("check", "Find races, bad frees and copies, uninitialised memory and more")
                .flag("leaks", "Find memory that is never freed")
                .value("suppress", "KIND[:KERNEL]", "Leave these findings out; * stands for anything; may be repeated")
                .value("json", "FILE", "Write the findings as JSON too")
                .value("sarif", "FILE", "Write them as SARIF too")
                .value("stats", "FILE", "Write each launch's counts of instructions and memory traffic as JSON")
                .value("memory", "MIB", "The device's memory (default: that of a real card)")
                .value("max-steps", "N", "The most instructions for one workgroup (default: no limit)")
                .value("seed", "N", "Move approximate f32 results within their error")
                .value("threads", "N", "Workgroups to run at once (default: one for each core)");
        ProfileOptions.addTo(options).flag("debug", "Stop at the first launch, in the debugger of 'wavesmith debug'");
        return Script.addOptions(options);
    }

    @Override
    public int startOfProgram(List<String> words) {
        return words.contains("--") ? words.indexOf("--") + 1 : words.size();
    }

    @Override
    public int failureStatus() {
        return COULD_NOT_RUN;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        List<String> words = arguments.words();
        int length = words.size() - startOfProgram(words);
        if (length == 0 || length != arguments.operands().size()) {
            throw new CommandException("name a program after '--', as in 'wavesmith exec --check -- ./test'");
        }
        Settings settings = settings(arguments);
        Suppressions suppressions = new Suppressions(arguments.values("suppress"));
        if (arguments.flag("debug") ? settings.profiler() != null : Script.isGiven(arguments)) {
            throw new CommandException(
                    arguments.flag("debug")
                            ? "--debug runs parts of a launch again, so it cannot be profiled"
                            : "--command, --ex and --batch are settings of --debug");
        }
        Supervisor supervisor = new Supervisor(context);
        ProgramSession debugger =
                arguments.flag("debug") ? new ProgramSession(arguments, context, supervisor.shareInput()) : null;
        Log log = new Log(context, suppressions, debugger == null ? LoadedModule::run : debugger::run);
        // A file that cannot be written is better known before a long run, and an old one must not pass for new.
        write(log, arguments, context);
        ProfileOptions.write(List.of(), arguments, context);
        try (ScratchFolder folder = new ScratchFolder(context)) {
            Path socket = folder.path().resolve("hip");
            try (Session session = new Session(settings, log, socket)) {
                supervisor.run(length, session.environment());
            }
        } catch (IOException problem) {
            throw new CommandException("cannot serve the program: " + problem.getMessage());
        }
        log.end();
        ProfileOptions.deliver(settings.profiler(), arguments, new SourceFiles(context), context);
        write(log, arguments, context);
        boolean failed = log.hasFailed() || (debugger != null && debugger.hasFailed());
        return !log.problems().isEmpty() ? FINDING : failed ? COULD_NOT_RUN : 0;
    }

    private static void write(Log log, Arguments arguments, Context context) {
        if (arguments.has("json")) {
            context.write(arguments.required("json"), Formats.json(log));
        }
        if (arguments.has("sarif")) {
            context.write(arguments.required("sarif"), Formats.sarif(log));
        }
        if (arguments.has("stats")) {
            context.write(arguments.required("stats"), Formats.statistics(log));
        }
    }

    private static Settings settings(Arguments arguments) {
        return new Settings(
                processor(arguments.value("mcpu", "")),
                arguments.flag("check"),
                arguments.flag("leaks"),
                arguments.has("stats"),
                ProfileOptions.profiler(arguments, SourceLines.NONE),
                arguments.integer("memory", 0, 1, 1 << 24) << 20,
                arguments.integer("max-steps", Long.MAX_VALUE, 1, Long.MAX_VALUE),
                arguments.integer("seed", 0, 0, Long.MAX_VALUE),
                (int) arguments.integer("threads", Runtime.getRuntime().availableProcessors(), 1, 1024));
    }

    private static String processor(String name) {
        Target target;
        try {
            target = name.isEmpty() ? null : Target.of(name);
        } catch (IllegalArgumentException unknown) {
            throw new CommandException(String.valueOf(unknown.getMessage()));
        }
        if (target != null && target.isGeneric()) {
            throw new CommandException(name + " is a family; name one of its processors");
        }
        return name;
    }
}
