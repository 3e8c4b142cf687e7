package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.commands.profile.ProfileOptions;
import dev.wavesmith.cli.commands.profile.SourceFiles;
import dev.wavesmith.cli.commands.run.CodeLoader;
import dev.wavesmith.cli.commands.run.PreparedLaunch;
import dev.wavesmith.cli.commands.run.ProgressLine;
import dev.wavesmith.cli.commands.run.Reports;
import dev.wavesmith.cli.commands.run.Results;
import dev.wavesmith.cli.commands.run.TraceOptions;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LaunchException;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.Profiler;

/** {@code wavesmith run}: executes a kernel on the CPU. */
public final class RunCommand implements Command {
    private static final int FINDING = 1;
    private static final int COULD_NOT_RUN = 2;

    private static final String DESCRIPTION = """
            Runs a kernel on the CPU. FILE is a code object, a fat binary, or source that is built first.

            An ARG is one of these, after an optional NAME: of the kernel's parameter:
              TYPE=VALUE[,VALUE...]    a scalar or vector; TYPE is i8 to i64, u8 to u64, f16, bf16, f32 or f64
              struct=TYPE:VALUE,...    a struct by value; a field may be ptr:BUFFER
              bytes=DATA               any value, as its bytes
              in=DATA                  a buffer
              inout=DATA[,RESULT]      a buffer that is written to the file RESULT afterwards, or printed
              out=TYPE:COUNT[,RESULT]  the same, but zeroed; COUNT may be a shape such as 4x8
              ptr=BUFFER[+BYTES]       a buffer that is defined elsewhere, or null
              local=BYTES              LDS for a local pointer
            DATA is a raw or .npy FILE, TYPE:FILE, TYPE:1,2,3, TYPE:FROM..TO[..STEP], TYPE:fill:COUNT:VALUE or
            TYPE:random:COUNT[:SEED]. A BUFFER is named by its argument's name or number, or is a device global.
            BUFFER[FROM..TO], brackets and all, prints, saves or compares only those elements.
            @FILE stands for the options in a launch file, which other commands take too.

            The exit status is 1 after a fault, a finding or a failed --expect, and 2 if the run could not be done.""";

    @Override
    public Options options() {
        Options options = new Options("FILE --global-size X[,Y,Z] [options] --arg ARG...", DESCRIPTION);
        Results.addOptions(PreparedLaunch.addOptions(options))
                .value("stats", "FILE", "Write counts of instructions and memory traffic as JSON");
        return TraceOptions.addTo(ProfileOptions.addTo(options));
    }

    @Override
    public int failureStatus() {
        return COULD_NOT_RUN;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        try {
            return launch(arguments, context);
        } catch (LaunchException problem) {
            throw new CommandException(String.valueOf(problem.getMessage()));
        }
    }

    private static int launch(Arguments arguments, Context context) {
        CodeLoader code = new CodeLoader(arguments, context);
        PreparedLaunch prepared = new PreparedLaunch(code, arguments, context);
        Launch launch = prepared.launch().measureTraffic(arguments.has("stats"));
        Results results = new Results(prepared.buffers(), arguments, context);
        SourceFiles sources = new SourceFiles(context);
        Profiler profiler = ProfileOptions.profiler(arguments, code::assemblyLine);
        launch.profile(profiler);
        TraceOptions.apply(launch, arguments, code, sources, context);
        Outcome outcome;
        try (ProgressLine progress = new ProgressLine(context)) {
            boolean onTerminal = !arguments.has("trace")
                    && !arguments.has("trace-wave")
                    && "1".equals(context.environment("WAVESMITH_COLOR"));
            outcome = prepared.module().run(onTerminal ? launch.progress(progress) : launch);
        }
        context.out().print(outcome.printed());
        Reports.print(outcome, code, context.err());
        if (arguments.has("stats")) {
            context.write(arguments.required("stats"), Reports.json(outcome.statistics()));
        }
        boolean expected = !outcome.completed() || results.deliver();
        ProfileOptions.deliver(profiler, arguments, sources, context);
        for (Finding finding : outcome.findings()) {
            expected &= !finding.kind().blamesKernel();
        }
        if (!expected) {
            return FINDING;
        }
        return outcome.isClean() ? 0 : COULD_NOT_RUN;
    }
}
