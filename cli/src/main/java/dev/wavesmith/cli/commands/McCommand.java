package dev.wavesmith.cli.commands;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.Command;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Context;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.Platform;
import dev.wavesmith.isa.Target;
import java.nio.file.Path;

/** {@code wavesmith mc}: the assembler, and the disassembler of bytes written as text. */
public final class McCommand implements Command {
    @Override
    public Options options() {
        return new Options(
                        "[options] [FILE]",
                        "Assembles a source, or disassembles bytes written as text, as llvm-mc does.")
                .value("triple", "TRIPLE", "amdgcn-amd-amdhsa, amdgcn-amd-amdpal, amdgcn-amd-mesa3d or amdgcn")
                .value("arch", "ARCH", "")
                .value(
                        "mcpu",
                        "PROCESSOR",
                        "Such as gfx1100 or gfx90a:xnack+, or help to list them; by default the source's .amdgcn_target")
                .value("mattr", "ATTRIBUTES", "Such as +wavefrontsize64,-xnack")
                .value("filetype", "TYPE", "asm (the default), obj, hsaco for a linked code object, or null")
                .value("o", "FILE", "Where to write; standard output by default")
                .flag("show-encoding", "Show each instruction's bytes")
                .flag("disassemble", "Read bytes such as 0x00,0x00,0x81,0xbf and print instructions")
                .flag("assemble", "")
                .flag("g", "Put the source's lines in the object, as debug information")
                .value("I", "DIRECTORY", "Search here for included files")
                .value("defsym", "NAME=VALUE", "Define a symbol")
                .value("amdhsa-code-object-version", "N", "4, 5 or 6 (the default), unless the source names one");
    }

    @Override
    public int run(Arguments arguments, Context context) {
        if (arguments.value("mcpu", "").equals("help")) {
            Target.processors().forEach(context.out()::println);
            return 0;
        }
        String type = arguments.choice("filetype", "asm", "asm", "obj", "hsaco", "null");
        if (arguments.flag("disassemble") && !type.equals("asm")) {
            throw new CommandException("-disassemble writes text only, not -filetype=" + type);
        }
        Source source = context.read(arguments.input());
        Assembler assembler = configure(arguments, source, context);
        if (arguments.flag("g")) {
            if (type.equals("asm")) {
                throw new CommandException("-g needs -filetype=obj or -filetype=hsaco");
            }
            assembler.debugInformation();
        }
        boolean showEncoding = arguments.flag("show-encoding");
        Assembly result = switch (type) {
            case "obj", "null" -> assembler.toObject(source);
            case "hsaco" -> assembler.toCodeObject(source);
            default ->
                arguments.flag("disassemble")
                        ? assembler.disassemble(source, showEncoding)
                        : assembler.toText(source, showEncoding);
        };
        context.out().print(result.printed());
        context.report(result.diagnostics());
        String output = arguments.value("o", "-");
        // Tests of bad lines read the good ones from standard output, but no file is left half right.
        if (!type.equals("null") && (!result.failed() || output.equals("-"))) {
            context.write(output, result.partialBytes());
        }
        return result.failed() ? 1 : 0;
    }

    private static Assembler configure(Arguments arguments, Source source, Context context) {
        String attributes = String.join(",", arguments.values("mattr"));
        for (String attribute : attributes.split(",", -1)) {
            if (!attribute.isEmpty()
                    && !Target.isMode(attribute.substring("+-".indexOf(attribute.charAt(0)) >= 0 ? 1 : 0))) {
                context.err().println("wavesmith mc: warning: ignoring the attribute '" + attribute + "'");
            }
        }
        try {
            String triple = arguments.value("triple", arguments.value("arch", ""));
            Assembler assembler = Assembler.forSource(source, triple, arguments.value("mcpu", ""), attributes);
            assembler.codeObjectVersion(
                    (int) arguments.integer("amdhsa-code-object-version", Platform.DEFAULT_CODE_OBJECT_VERSION, 4, 6));
            assembler.workingDirectory(context.path(""));
            for (String directory : arguments.values("I")) {
                assembler.includeDirectory(Path.of(directory));
            }
            for (String definition : arguments.values("defsym")) {
                define(assembler, definition);
            }
            return assembler;
        } catch (IllegalArgumentException unusable) {
            throw new CommandException(String.valueOf(unusable.getMessage()));
        }
    }

    static void define(Assembler assembler, String definition) {
        int equals = definition.indexOf('=');
        try {
            assembler.define(
                    definition.substring(0, Math.max(0, equals)),
                    Long.decode(equals > 0 ? definition.substring(equals + 1) : ""));
        } catch (NumberFormatException malformed) {
            throw new CommandException("--defsym takes NAME=INTEGER, not '" + definition + "'");
        }
    }
}
