package dev.wavesmith.cli.commands;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.OffloadBundle;
import dev.wavesmith.codeobject.OffloadBundle.Image;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code wavesmith bundle}: code objects for several targets to one offload bundle. */
public final class BundleCommand implements Command {
    /** The oldest header that says how long the bundle is, so the one that most runtimes read. */
    private static final int COMPRESSED_VERSION = 2;

    @Override
    public Options options() {
        return new Options(
                        "[options] CODE_OBJECT... -o FILE",
                        "Writes an offload bundle for HIP, with one code object for each target.")
                .value("o", "FILE", "Where to write the bundle")
                .flag("compress", "Compress it with zlib");
    }

    @Override
    public int run(Arguments arguments, Context context) {
        String output = arguments.required("o");
        if (arguments.operands().isEmpty()) {
            throw new CommandException("no input file");
        }
        List<Image> images = new ArrayList<>(List.of(Image.HOST));
        Map<String, String> filesByTarget = new HashMap<>();
        for (Source file : context.readAll(arguments.operands())) {
            CodeObject object = CodeObject.read(file.name(), file.bytes());
            String target = object.target().targetId();
            if (!object.isLinked() || object.version() < 4) {
                throw file.error(-1, "HIP loads only linked code objects for amdhsa, of version 4 or later");
            }
            String other = filesByTarget.put(target, file.name());
            if (other != null) {
                throw file.error(-1, "it is for " + target + ", and so is " + other);
            }
            images.add(Image.forHip(target, file.bytes()));
        }
        byte[] plain = OffloadBundle.write(images, OffloadBundle.HIP_ALIGNMENT);
        context.write(output, arguments.flag("compress") ? OffloadBundle.compress(plain, COMPRESSED_VERSION) : plain);
        return 0;
    }
}
