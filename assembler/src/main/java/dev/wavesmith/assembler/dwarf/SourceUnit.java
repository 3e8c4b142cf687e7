package dev.wavesmith.assembler.dwarf;

import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.Position;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Dwarf;
import java.util.Objects;

/** Describes an assembly source itself in DWARF 4: a line for each instruction, and a unit that leads debuggers there. */
public final class SourceUnit {
    private static final int TAG_COMPILE_UNIT = 0x11;
    private static final int AT_NAME = 0x03;
    private static final int AT_STMT_LIST = 0x10;
    private static final int AT_LANGUAGE = 0x13;
    private static final int AT_PRODUCER = 0x25;
    private static final int AT_RANGES = 0x55;
    private static final int FORM_SEC_OFFSET = 0x17;

    /** The number that all assemblers use, whatever their processor. */
    private static final int LANG_MIPS_ASSEMBLER = 0x8001;

    private final ObjectEmitter emitter;
    private final String file;
    private final LineTableWriter lines;

    public SourceUnit(ObjectEmitter emitter, String file) {
        this.emitter = emitter;
        this.file = file;
        lines = new LineTableWriter(emitter);
        lines.addFile(1, new LineTableWriter.File("", file, null, null));
    }

    /** Notes the line of the instruction that is about to be emitted. */
    public void addLine(int line) {
        lines.addRow(new LineTableWriter.Row(1, line, 0, LineTableWriter.STATEMENT, 0));
        lines.placePendingRow();
    }

    /** Writes the sections, once the layout is final. */
    public void write() {
        SymbolState table = open(".debug_line");
        lines.write();
        SymbolState ranges = writeRanges();
        SymbolState abbreviations = writeAbbreviations();

        open(".debug_info");
        ByteSink out = emitter.current().bytes();
        int unit = out.put32(0).size();
        out.put16(4);
        emitter.value(abbreviations, 4);
        out.put8(Long.BYTES).put8(1);
        emitter.value(table, 4);
        emitter.value(ranges, 4);
        out.text(file).put8(0).text("wavesmith").put8(0).put16(LANG_MIPS_ASSEMBLER);
        out.set32(unit - 4, out.size() - unit);
    }

    /** Each range follows an entry that makes its start the base address. */
    private SymbolState writeRanges() {
        SymbolState ranges = open(".debug_ranges");
        ByteSink out = emitter.current().bytes();
        for (SymbolState start : lines.starts()) {
            Position position = Objects.requireNonNull(start.position);
            out.put64(-1);
            emitter.value(start, Long.BYTES);
            out.put64(0).put64(position.section().size() - position.offset());
        }
        out.put64(0).put64(0);
        return ranges;
    }

    /** Abbreviation 1, which has no children. */
    private SymbolState writeAbbreviations() {
        SymbolState abbreviations = open(".debug_abbrev");
        ByteSink out = emitter.current().bytes();
        out.put8(1).put8(TAG_COMPILE_UNIT).put8(0);
        out.put8(AT_STMT_LIST).put8(FORM_SEC_OFFSET);
        out.put8(AT_RANGES).put8(FORM_SEC_OFFSET);
        out.put8(AT_NAME).put8(Dwarf.FORM_STRING);
        out.put8(AT_PRODUCER).put8(Dwarf.FORM_STRING);
        out.put8(AT_LANGUAGE).put8(Dwarf.FORM_DATA2);
        out.put16(0).put8(0);
        return abbreviations;
    }

    private SymbolState open(String section) {
        emitter.section(Section.named(section));
        return emitter.here();
    }
}
