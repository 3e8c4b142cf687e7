package dev.wavesmith.assembler.source;

import dev.wavesmith.assembler.dwarf.FrameTable;
import dev.wavesmith.assembler.dwarf.LineTableWriter;
import dev.wavesmith.assembler.dwarf.SourceUnit;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import java.math.BigInteger;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** {@code .file}, {@code .loc} and {@code .cfi_*}. */
final class DebugDirectives {
    private static final int MOST_FILES = 1 << 20;

    private final Session session;
    private final Cursor in;
    private final ObjectEmitter emitter;
    private @Nullable LineTableWriter lines;
    private @Nullable FrameTable frames;
    private @Nullable SourceUnit unit;
    private @Nullable Place openProcedure;
    private boolean isStatement = true;

    DebugDirectives(Session session) {
        this.session = session;
        in = session.in;
        emitter = session.emitter;
    }

    boolean handle(String directive) {
        switch (directive) {
            case ".file" -> file();
            case ".loc" -> location();
            default -> {
                return directive.startsWith(".cfi_") && frameDirective(directive);
            }
        }
        return true;
    }

    /** Describes the source's own lines, unless it turns out to number files of its own. */
    void describeSource() {
        unit = new SourceUnit(emitter, session.input.frame().source.name());
    }

    /** Gives the last {@code .loc} the address of the instruction that is about to be emitted. */
    void beforeInstruction() {
        if (lines != null) {
            lines.placePendingRow();
        } else if (unit != null) {
            unit.addLine(session.input.frozen().outermostLine());
        }
    }

    /** Writes the tables, once the layout is final. */
    void finish() {
        if (openProcedure != null) {
            session.error(openProcedure, "this has no matching .cfi_endproc");
        }
        if (lines != null) {
            lines.write();
        } else if (unit != null) {
            unit.write();
        }
        if (frames != null) {
            frames.write();
        }
    }

    private void file() {
        if (in.peek() == '"') {
            emitter.setFileName(in.string());
            return;
        }
        int number = number(MOST_FILES, "the file's number");
        String first = in.string();
        boolean hasDirectory = in.peek() == '"';
        String name = hasDirectory ? in.string() : first;
        BigInteger checksum = null;
        String source = null;
        while (!in.atEnd()) {
            int start = in.start();
            switch (in.word()) {
                case "md5" -> checksum = DataDirectives.wideNumber(in);
                case "source" -> source = in.string();
                default -> throw new AssemblyException(start, "expected 'md5' or 'source'");
            }
        }
        lines = lines != null ? lines : new LineTableWriter(emitter);
        lines.addFile(number, new LineTableWriter.File(hasDirectory ? first : "", name, checksum, source));
    }

    private void location() {
        int start = in.start();
        int file = number(MOST_FILES, "the file's number");
        if (lines == null || !lines.hasFile(file)) {
            throw new AssemblyException(start, "no .file has the number " + file);
        }
        int line = Character.isDigit(in.peek()) ? number(Integer.MAX_VALUE, "the line") : 0;
        int column = Character.isDigit(in.peek()) ? number(Integer.MAX_VALUE, "the column") : 0;
        int flags = 0;
        int discriminator = 0;
        while (!in.atEnd()) {
            start = in.start();
            switch (in.word()) {
                case "basic_block" -> flags |= LineTableWriter.BASIC_BLOCK;
                case "prologue_end" -> flags |= LineTableWriter.PROLOGUE_END;
                case "epilogue_begin" -> flags |= LineTableWriter.EPILOGUE_BEGIN;
                case "is_stmt" -> isStatement = number(1, "is_stmt") == 1;
                case "discriminator" -> discriminator = number(Integer.MAX_VALUE, "the discriminator");
                case "isa" -> number(0, "isa");
                default -> throw new AssemblyException(start, "unknown option of .loc");
            }
        }
        lines.addRow(new LineTableWriter.Row(
                file, line, column, flags | (isStatement ? LineTableWriter.STATEMENT : 0), discriminator));
    }

    private boolean frameDirective(String directive) {
        FrameTable table = frames != null ? frames : new FrameTable(emitter);
        frames = table;
        if (directive.equals(".cfi_sections")) {
            String names = in.rest();
            table.chooseSections(names.contains(".eh_frame"), names.contains(".debug_frame"));
        } else if (directive.equals(".cfi_startproc")) {
            if (openProcedure != null) {
                throw new AssemblyException("the previous .cfi_startproc has no .cfi_endproc");
            }
            openProcedure = session.input.frozen();
            table.start();
            if (!in.atEnd() && !in.word().equals("simple")) {
                throw new AssemblyException("expected 'simple' or the end of the line");
            }
        } else if (openProcedure == null) {
            throw new AssemblyException(directive + " must follow .cfi_startproc");
        } else if (directive.equals(".cfi_endproc")) {
            openProcedure = null;
            table.end();
        } else {
            LongStream.Builder operands = LongStream.builder();
            for (boolean more = !in.atEnd(); more; more = in.accept(',')) {
                operands.add(session.expressions.nextNumber());
            }
            table.rule(directive, operands.build().toArray());
        }
        return true;
    }

    private int number(int most, String what) {
        return (int) session.expressions.nextNumber(0, most, what);
    }
}
