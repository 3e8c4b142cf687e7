package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.commands.refs.Search;
import dev.wavesmith.cli.commands.refs.SymbolicRegisters;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.lint.CodeInput;
import java.util.List;

/** Prints the lines that refer to a name, and whether each defines or uses it. */
public final class RefsCommand implements Command {
    @Override
    public Options options() {
        return new Options(
                        "[options] NAME [FILE...]",
                        "Prints the lines that refer to a symbol, label, register, mnemonic, check prefix or FileCheck\n"
                                + "variable, in IR, assembly, tests or code objects. The exit status is 1 if there are none.")
                .value("only", "def|use", "Print only definitions, or only uses")
                .value("I", "DIRECTORY", "Search here for included files, which may name registers")
                .value("mcpu", "PROCESSOR", "In a fat binary, the only processor to read");
    }

    @Override
    public int failureStatus() {
        return 2;
    }

    @Override
    public int run(Arguments arguments, Context context) {
        List<String> operands = arguments.operands();
        if (operands.isEmpty() || operands.get(0).isEmpty()) {
            throw new CommandException("give a name to look for");
        }
        String only = arguments.has("only") ? arguments.choice("only", "def", "def", "use") : "";
        Search search = new Search(operands.get(0), only, context.out());
        for (String file : operands.size() == 1 ? List.of("-") : operands.subList(1, operands.size())) {
            Source source = context.read(file);
            if (CodeInput.isBinary(source)) {
                CodeInput.readBinary(source, arguments.value("mcpu", ""), "", search::inObject);
            } else {
                search.inText(source, new SymbolicRegisters(context.path(""), arguments.values("I")));
            }
        }
        return search.foundAny() ? 0 : 1;
    }
}
