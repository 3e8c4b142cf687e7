package dev.wavesmith.lint;

import dev.wavesmith.assembler.Assembler;
import dev.wavesmith.assembler.Assembly;
import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.isa.Target;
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

    /** Hands over the code objects in an object or a fat binary, one at a time. An empty processor stands for all. */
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
        return new CodeInput(object, object.target().with(attributes), null);
    }

    public static CodeInput assemble(Source source, Assembler assembler) {
        Assembly assembly = assembler.keepPositions().toObject(source);
        CodeObject object = CodeObject.read(source.name(), assembly.bytes());
        return new CodeInput(object, assembler.target(), new SourceMap(source, assembly.positions()));
    }
}
