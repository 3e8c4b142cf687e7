package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.Emitter;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.TextEmitter;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import java.nio.file.Path;
import java.util.List;

/** Source text in the midst of emitted code. */
public final class InlineAssembly {
    private InlineAssembly() {}

    public static void emit(Emitter emitter, String text) {
        if (emitter instanceof TextEmitter printer) {
            printer.line(";;#ASMSTART");
            printer.line(text);
            printer.line(";;#ASMEND");
            return;
        }
        ObjectEmitter object = (ObjectEmitter) emitter;
        SectionBuffer section = object.current();
        SourceAssembler reader = new SourceAssembler(Source.of("<inline asm>", text), object, null);
        Path directory = object.includeDirectory();
        if (directory != null) {
            reader.allowFiles(new SearchPath(directory, List.of()));
        }
        reader.read();
        reader.finishFragment();
        object.switchTo(section);
        if (reader.failed()) {
            throw new InputException(reader.diagnostics());
        }
    }
}
