package dev.wavesmith.cli.commands.lint;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.isa.Target;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Machine code to analyse, and the target to read it for.
 *
 * @param sourceMap null unless the code came from assembly
 */
public record CodeInput(
        CodeObject object, Target target, @Nullable SourceMap sourceMap) {
    /** Adds the options that {@link #read} looks at. */
    public static Options addOptions(Options options) {
        return options.value("triple", "TRIPLE", "The triple of assembly (default: its .amdgcn_target)")
                .value("mcpu", "PROCESSOR", "The processor of assembly; in a fat binary, the only one to read")
                .value("mattr", "ATTRIBUTES", "Modes, such as +wavefrontsize64 or -xnack")
                .value("I", "DIRECTORY", "Search here for .include files");
    }

    public static boolean isBinary(Source source) {
        return ElfFile.isElf(ByteBuffer.wrap(source.bytes()));
    }

    /** The code objects in assembly, an object or a fat binary. */
    public static List<CodeInput> read(Source source, Arguments arguments) {
        if (!isBinary(source)) {
            return List.of(assemble(source, arguments));
        }
        return readBinary(source, arguments.value("mcpu", ""), attributes(arguments));
    }

    public static List<CodeInput> readBinary(Source source, String processor, String attributes) {
        return List.of(of(CodeObject.read(source.name(), source.bytes()), attributes));
    }

    public static CodeInput of(CodeObject object, String attributes) {
        try {
            return new CodeInput(object, object.target().with(attributes), null);
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        }
    }

    public static CodeInput assemble(Source source, Arguments arguments) {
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
        Assembly assembly = assembler.keepPositions().toObject(source);
        CodeObject object = CodeObject.read(source.name(), assembly.bytes());
        return new CodeInput(object, assembler.target(), new SourceMap(source, assembly.positions()));
    }

    public static String attributes(Arguments arguments) {
        return String.join(",", arguments.values("mattr"));
    }
}
