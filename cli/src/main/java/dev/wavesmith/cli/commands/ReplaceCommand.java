package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.FatBinary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;

/** {@code wavesmith replace}: an edited code object back into the file that it came from. */
public final class ReplaceCommand implements Command {
    @Override
    public Options options() {
        return new Options(
                        "[options] FILE CODE_OBJECT -o NEW_FILE",
                        "Copies a program, library or bundle, with a code object in place of the one that has its target\n"
                                + "and its kernels.")
                .value("o", "NEW_FILE", "Where to write the copy")
                .value("bundle", "N", "Only in this bundle, counted from 0");
    }

    @Override
    public int run(Arguments arguments, Context context) {
        List<String> operands = arguments.operands();
        if (operands.size() != 2 || operands.get(0).equals("-")) {
            throw new CommandException("name the file to copy, and then the code object to put into it");
        }
        String output = arguments.required("o");
        int bundle = (int) arguments.integer("bundle", -1, 0, Integer.MAX_VALUE);
        Path original = context.path(operands.get(0));
        FatBinary binary = FatBinary.open(operands.get(0), original);
        Source edited = context.read(operands.get(1));
        try {
            Path copy = output.equals("-") ? null : context.path(output);
            if (copy != null && Files.exists(copy) && Files.isSameFile(original, copy)) {
                throw new CommandException("-o must name a new file, so that '" + operands.get(0) + "' stays as it is");
            }
            context.write(output, binary.with(edited.name(), edited.bytes(), bundle));
            if (copy != null
                    && Files.isRegularFile(copy)
                    && Files.getFileAttributeView(copy, PosixFileAttributeView.class) != null) {
                Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(original));
            }
        } catch (IOException failure) {
            throw new CommandException(
                    "cannot give '" + output + "' the original's permissions: " + failure.getMessage());
        }
        return 0;
    }
}
