package dev.wavesmith.cli.commands.run;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Arguments;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Linker;
import java.util.List;

/** Turns the input of {@code run}, whatever it is, into a linked code object. */
public final class CodeLoader {
    private CodeLoader() {}

    public static CodeObject load(Source source, Arguments arguments) {
        CodeObject object = CodeObject.read(source.name(), build(source, arguments));
        return object.isLinked() ? object : CodeObject.read(source.name(), Linker.link(List.of(object)));
    }

    /** The bytes of an ELF file. Each kind of source has its case here. */
    private static byte[] build(Source source, Arguments arguments) {
        return source.bytes();
    }
}
