package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.emulator.Launch;

/** A line on the terminal that says how far a long run is, and is erased afterwards. */
public final class ProgressLine implements Launch.Progress, AutoCloseable {
    private static final long SECOND = 1_000_000_000;
    private static final String ERASE_LINE = "\r\033[K";

    private final Context context;
    private final long start = System.nanoTime();
    private long shownSeconds;

    public ProgressLine(Context context) {
        this.context = context;
    }

    @Override
    public void update(long startedWorkgroups, long allWorkgroups) {
        long seconds = (System.nanoTime() - start) / SECOND;
        if (seconds > shownSeconds) {
            shownSeconds = seconds;
            show("workgroup " + startedWorkgroups + " of " + allWorkgroups + ", " + seconds + " s");
        }
    }

    @Override
    public void close() {
        if (shownSeconds > 0) {
            show("");
        }
    }

    private void show(String text) {
        context.err().print(ERASE_LINE + text);
        context.err().flush();
    }
}
