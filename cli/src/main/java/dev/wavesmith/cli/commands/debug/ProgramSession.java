package dev.wavesmith.cli.commands.debug;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.emulator.Launch;
import dev.wavesmith.emulator.LoadedModule;
import dev.wavesmith.emulator.Outcome;
import dev.wavesmith.emulator.SourceLines;
import dev.wavesmith.emulator.Timeline;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** The launches of a HIP program under one debugger, one at a time. Any thread may bring one. */
public final class ProgramSession {
    private final Context context;
    private final Console console;
    private final Map<LoadedModule, Sources> sources = new WeakHashMap<>();

    /** The arguments have the options of {@link Script#addOptions}. */
    public ProgramSession(Arguments arguments, Context context, InputStream typed) {
        this.context = context;
        this.console = new Console(context, Script.of(arguments, context, typed), true);
    }

    public Outcome run(LoadedModule module, Launch launch) {
        synchronized (console) {
            if (!console.hasQuit()) {
                return debug(module, launch);
            }
        }
        return module.run(launch);
    }

    private Outcome debug(LoadedModule module, Launch launch) {
        try (Timeline timeline = new Timeline(module, launch)) {
            Sources lines =
                    sources.computeIfAbsent(module, key -> new Sources(key.object(), SourceLines.NONE, context));
            Names names = new Names(timeline, List.of(), List.of(), List.of());
            // The program prints the kernel's output and gets its results, once the launch is left.
            console.attach(new Debugger(timeline, lines, names, console.breakpoints), () -> {});
            console.serve();
            return timeline.finish();
        }
    }

    /** Whether a command of a script went wrong. */
    public boolean hasFailed() {
        return console.hasFailed();
    }
}
