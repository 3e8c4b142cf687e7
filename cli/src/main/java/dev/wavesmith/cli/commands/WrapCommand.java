package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.commands.wrap.Build;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.cli.frame.Program;
import dev.wavesmith.cli.frame.ScratchFolder;
import java.util.List;
import java.util.OptionalInt;

/** {@code wavesmith wrap}: a compiler launcher that puts Wavesmith behind clang. */
public final class WrapCommand implements Command {
    @Override
    public Options options() {
        return new Options("[options] CLANG [ARGUMENT...]", """
                Runs a clang command line. clang parses the source and builds the host's side; Wavesmith optimises,
                compiles, links and bundles the code for each --offload-arch. A command with no device code runs as it is.""")
                .flag("clang-optimizer", "let clang optimise the device's IR, which takes longer");
    }

    @Override
    public int startOfProgram(List<String> words) {
        return (int) words.stream().takeWhile(word -> word.startsWith("-")).count();
    }

    @Override
    public int run(Arguments arguments, Context context) {
        List<String> command = arguments.operands();
        if (command.isEmpty()) {
            throw new CommandException("name a compiler, as in 'wavesmith wrap clang++ -x hip ...'");
        }
        OptionalInt status = OptionalInt.empty();
        if (!command.contains("-###")) {
            try (ScratchFolder scratch = new ScratchFolder(context)) {
                status = new Build(context, command, scratch.path(), arguments.flag("clang-optimizer")).run();
            }
        }
        return status.isPresent() ? status.getAsInt() : context.become(new Program(command));
    }
}
