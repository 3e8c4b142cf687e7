package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.commands.debug.DapConnection;
import dev.wavesmith.cli.commands.debug.KernelSession;
import dev.wavesmith.cli.commands.debug.Script;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.emulator.LaunchException;

/** {@code wavesmith debug}: steps through a kernel, forwards and backwards. */
public final class DebugCommand implements Command {
    @Override
    public Options options() {
        Options options = new Options("FILE --global-size X[,Y,Z] [options] --arg ARG...", """
                Runs a kernel under a debugger with gdb's commands, which 'help' lists. It can step backwards, and stops
                at each fault and finding. FILE, the sizes and the arguments are as for 'wavesmith run'.

                The exit status is 1 after a fault, a finding or a failed --expect, and 2 after an error in a script.""");
        options.flag("dap", "Serve the Debug Adapter Protocol on standard streams, for an editor");
        return KernelSession.addOptions(Script.addOptions(options));
    }

    @Override
    public int failureStatus() {
        return KernelSession.COULD_NOT_RUN;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        if (arguments.flag("dap")) {
            if (arguments.words().size() > 1) {
                throw new CommandException("--dap stands alone; the file and its options belong in the launch request");
            }
            new DapConnection(context).serve();
            return 0;
        }
        try {
            return KernelSession.run(arguments, context);
        } catch (LaunchException problem) {
            throw new CommandException(String.valueOf(problem.getMessage()));
        }
    }
}
