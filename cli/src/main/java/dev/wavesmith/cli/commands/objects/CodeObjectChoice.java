package dev.wavesmith.cli.commands.objects;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.FatBinary;
import java.util.List;
import java.util.function.Consumer;

/** The options by which a command picks code objects out of its input files. */
public final class CodeObjectChoice {
    private final Context context;
    private final List<String> files;
    private final String target;
    private final int bundle;

    public CodeObjectChoice(Arguments arguments, Context context) {
        this.context = context;
        files = arguments.operands();
        target = arguments.value("target", "");
        bundle = (int) arguments.integer("bundle", -1, 0, Integer.MAX_VALUE);
        if (files.isEmpty()) {
            throw new CommandException("no input file");
        }
    }

    public static Options addTo(Options options) {
        return options.value("target", "ID", "In a fat binary, only the code for this target, such as gfx90a:xnack-")
                .value("bundle", "N", "In a fat binary, only this bundle, counted from 0");
    }

    public List<String> files() {
        return files;
    }

    /** The one code object of a file that the options pick. */
    public CodeObject one(String file) {
        return open(file).select(target, bundle);
    }

    /** Hands over each code object of a file that the options pick; there must be one at least. */
    public void each(String file, Consumer<CodeObject> action) {
        FatBinary binary = open(file);
        boolean found = false;
        for (FatBinary.Entry entry : binary) {
            if (entry.isCodeObject() && picks(entry)) {
                found = true;
                action.accept(entry.codeObject());
            }
        }
        if (!found) {
            action.accept(binary.select(target, bundle));
        }
    }

    public boolean picks(FatBinary.Entry entry) {
        return (bundle < 0 || entry.bundle() == bundle) && (target.isEmpty() || entry.isFor(target));
    }

    public FatBinary open(String file) {
        if (file.equals("-")) {
            Source input = context.read(file);
            return FatBinary.of(input.name(), input.bytes());
        }
        return FatBinary.open(file, context.path(file));
    }
}
