package dev.wavesmith.cli.frame;

import java.util.List;

/** One sub-command. A new instance serves each invocation. */
public interface Command {
    /** The options that this command takes, and its help. */
    Options options();

    /**
     * Does the work and returns the exit status. Bad input is thrown as an {@code InputException}, a bad call as a
     * {@link CommandException}.
     */
    int run(Arguments arguments, Context context);

    /** The exit status when {@link #run} throws. */
    default int failureStatus() {
        return 1;
    }

    /** The exit status when the options do not parse. */
    default int usageStatus() {
        return failureStatus();
    }

    /**
     * Where another program's command line starts among the words after this command's name. From there on they are
     * operands as they stand: not options, and not argument files.
     */
    default int startOfProgram(List<String> words) {
        return words.size();
    }

    /** Arguments that the environment puts ahead of those on the command line. */
    default List<String> implicitArguments(Context context) {
        return List.of();
    }
}
