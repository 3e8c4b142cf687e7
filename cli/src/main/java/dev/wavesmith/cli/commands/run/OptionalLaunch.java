package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.emulator.Outcome;
import java.util.Set;

/** For the commands that show code, and show more if they are given a launch. */
public final class OptionalLaunch {
    private OptionalLaunch() {}

    /** Whether there is one. If not, refuses the options of a launch, except those that the command has a use for. */
    public static boolean isGiven(Arguments arguments, Set<String> usedAnyway) {
        if (PreparedLaunch.isDescribed(arguments)) {
            return true;
        }
        Options ofLaunch = PreparedLaunch.addOptions(new Options("", ""));
        for (String word : arguments.words()) {
            String name = word.replaceFirst("^--?([^=]*).*", "$1");
            if (ofLaunch.declares(name) && arguments.has(name) && !usedAnyway.contains(name)) {
                throw new CommandException("--" + name + " belongs to a launch, which needs --global-size or --grid");
            }
        }
        return false;
    }

    /** Runs it and prints its findings. It must reach its end. */
    public static Outcome complete(PreparedLaunch prepared, CodeLoader code, Context context) {
        Outcome outcome = prepared.module().run(prepared.launch());
        Reports.print(outcome, code, context.err());
        if (!outcome.completed()) {
            throw new CommandException("the launch of " + code.name() + " did not reach its end");
        }
        return outcome;
    }
}
