package dev.wavesmith.cli.commands.lint;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.lint.CodeInput;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The options by which a command reads machine code to analyse. */
public final class CodeOptions {
    private CodeOptions() {}

    public static Options addTo(Options options) {
        return options.value("triple", "TRIPLE", "The triple of assembly (default: its .amdgcn_target)")
                .value("mcpu", "PROCESSOR", "The processor of assembly; in a fat binary, the only one to read")
                .value("mattr", "ATTRIBUTES", "Modes, such as +wavefrontsize64 or -xnack")
                .value("I", "DIRECTORY", "Search here for .include files");
    }

    /** Hands over the code objects in assembly, an object or a fat binary, one at a time. */
    public static void read(Source source, Arguments arguments, Context context, Consumer<CodeInput> consumer) {
        if (CodeInput.isBinary(source)) {
            CodeInput.readBinary(source, arguments.value("mcpu", ""), attributes(arguments), consumer);
        } else {
            consumer.accept(assemble(source, arguments, context));
        }
    }

    public static CodeInput assemble(Source source, Arguments arguments, Context context) {
        // The assembler's default processor would pass code that is wrong for the real one.
        if (arguments.value("mcpu", "").isEmpty()
                && !new String(source.bytes(), StandardCharsets.ISO_8859_1).contains(".amdgcn_target")) {
            throw new CommandException(source.name() + " has no .amdgcn_target; name its processor with -mcpu");
        }
        Assembler assembler;
        try {
            assembler = Assembler.forSource(
                    source, arguments.value("triple", ""), arguments.value("mcpu", ""), attributes(arguments));
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
        for (String directory : arguments.values("I")) {
            assembler.includeDirectory(Path.of(directory));
        }
        return CodeInput.assemble(source, assembler.workingDirectory(context.path("")));
    }

    public static String attributes(Arguments arguments) {
        return String.join(",", arguments.values("mattr"));
    }
}
