package dev.wavesmith.cli.commands.lint;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.cli.frame.Options;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.isa.Target;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Machine code to analyse, and the target to read it for.
 *
 * @param sourceMap null unless the code came from assembly
 */
public record CodeInput(
        CodeObject object, Target target, @Nullable SourceMap sourceMap) {
    private static final int HEADER_BYTES = 64;

    /** Adds the options that {@link #read} looks at. */
    public static Options addOptions(Options options) {
        return options.value("triple", "TRIPLE", "The triple of assembly (default: its .amdgcn_target)")
                .value("mcpu", "PROCESSOR", "The processor of assembly; in a fat binary, the only one to read")
                .value("mattr", "ATTRIBUTES", "Modes, such as +wavefrontsize64 or -xnack")
                .value("I", "DIRECTORY", "Search here for .include files");
    }

    /** The header of an ELF file and of every kind of bundle has a zero byte, which text has not. */
    public static boolean isBinary(Source source) {
        byte[] bytes = source.bytes();
        for (int i = 0; i < Math.min(bytes.length, HEADER_BYTES); i++) {
            if (bytes[i] == 0) {
                return true;
            }
        }
        return false;
    }

    /** Hands over the code objects in assembly, an object or a fat binary, one at a time. */
    public static void read(Source source, Arguments arguments, Consumer<CodeInput> consumer) {
        if (isBinary(source)) {
            readBinary(source, arguments.value("mcpu", ""), attributes(arguments), consumer);
        } else {
            consumer.accept(assemble(source, arguments));
        }
    }

    /** The same for a binary file; an empty processor stands for all. */
    public static void readBinary(Source source, String processor, String attributes, Consumer<CodeInput> consumer) {
        boolean found = false;
        for (FatBinary.Entry entry : FatBinary.of(source.name(), source.bytes())) {
            if (entry.isCodeObject() && (processor.isEmpty() || entry.isFor(processor))) {
                found = true;
                consumer.accept(of(entry.codeObject(), attributes));
            }
        }
        if (!found) {
            throw source.error(-1, "it holds no code object for " + (processor.isEmpty() ? "an AMD GPU" : processor));
        }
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
