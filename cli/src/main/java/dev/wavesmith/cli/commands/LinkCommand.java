package dev.wavesmith.cli.commands;

import dev.wavesmith.cli.commands.objects.CodeObjectChoice;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import java.util.ArrayList;
import java.util.List;

/** {@code wavesmith link}: objects to one loadable code object. */
public final class LinkCommand implements Command {
    @Override
    public Options options() {
        return CodeObjectChoice.addTo(new Options(
                        "[options] OBJECT... -o FILE",
                        "Links objects into a loadable code object, as ld.lld -shared does.")
                .value("o", "FILE", "Where to write the code object")
                .flag("shared", ""));
    }

    @Override
    public int run(Arguments arguments, Context context) {
        CodeObjectChoice choice = new CodeObjectChoice(arguments, context);
        String output = arguments.required("o");
        List<CodeObject> objects = new ArrayList<>();
        for (String file : choice.files()) {
            objects.add(choice.one(file));
        }
        context.write(output, Linker.link(objects));
        return 0;
    }
}
