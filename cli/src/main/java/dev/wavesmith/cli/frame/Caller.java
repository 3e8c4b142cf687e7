package dev.wavesmith.cli.frame;

import java.io.File;

/** What differs between a command in a process of its own, a request to the worker and a request to the server. */
public interface Caller {
    /** Runs a program in the caller's folder and environment, and returns its exit status. */
    int run(Program program, Context context);

    /** The same, for a command that has nothing left to do but exit with that status. */
    default int become(Program program, Context context) {
        return run(program, context);
    }

    /** Called before a file is opened under this name. It throws if this process cannot open it for the caller. */
    void admit(String name, File file, boolean writes);
}
