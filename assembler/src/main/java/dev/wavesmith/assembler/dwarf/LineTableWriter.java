package dev.wavesmith.assembler.dwarf;

import dev.wavesmith.assembler.Section;
import dev.wavesmith.assembler.emit.AssemblyException;
import dev.wavesmith.assembler.emit.ObjectEmitter;
import dev.wavesmith.assembler.emit.SectionBuffer;
import dev.wavesmith.assembler.emit.SymbolState;
import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Dwarf;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects files and rows, and writes {@code .debug_line}: DWARF 5 if there is a file 0, and otherwise DWARF 4. */
public final class LineTableWriter {
    public static final int STATEMENT = 1;
    public static final int BASIC_BLOCK = 2;
    public static final int PROLOGUE_END = 4;
    public static final int EPILOGUE_BEGIN = 8;

    private static final int LINE_BASE = -5;
    private static final int LINE_RANGE = 14;
    private static final int OPCODE_BASE = 13;
    private static final byte[] OPERAND_COUNTS = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
    private static final File UNKNOWN_FILE = new File("", "<unknown>", null, null);

    /** A source file, with its MD5 sum and its text if those are given. */
    public record File(
            String directory,
            String name,
            @Nullable BigInteger checksum,
            @Nullable String source) {}

    /** What one {@code .loc} says. */
    public record Row(int file, int line, int column, int flags, int discriminator) {}

    private record Placed(Row row, SymbolState label) implements Comparable<Placed> {
        @Override
        public int compareTo(Placed other) {
            return Long.compare(offset(), other.offset());
        }

        long offset() {
            return Objects.requireNonNull(label.position).offset();
        }
    }

    private final ObjectEmitter emitter;
    private final TreeMap<Integer, File> files = new TreeMap<>();
    private final Map<SectionBuffer, List<Placed>> sequences = new LinkedHashMap<>();
    private @Nullable Row pending;

    public LineTableWriter(ObjectEmitter emitter) {
        this.emitter = emitter;
    }

    public void addFile(int number, File file) {
        File known = files.putIfAbsent(number, file);
        if (known != null && !known.equals(file)) {
            throw new AssemblyException("file " + number + " is already " + known.name);
        }
    }

    public boolean hasFile(int number) {
        return files.containsKey(number);
    }

    /** Adds a row for the next instruction. */
    public void addRow(Row row) {
        placePendingRow();
        pending = row;
    }

    public void placePendingRow() {
        if (pending != null) {
            List<Placed> rows = sequences.computeIfAbsent(emitter.current().whole(), section -> new ArrayList<>());
            rows.add(new Placed(pending, emitter.here()));
            pending = null;
        }
    }

    /** The first row's label in each section, once the table is written. */
    List<SymbolState> starts() {
        return sequences.values().stream().map(rows -> rows.get(0).label).toList();
    }

    public void write() {
        emitter.section(Section.named(".debug_line"));
        ByteSink out = emitter.current().bytes();
        boolean version5 = files.containsKey(0);
        int unit = out.put32(0).size();
        out.put16(version5 ? 5 : 4);
        if (version5) {
            out.put8(8).put8(0);
        }
        int header = out.put32(0).size();
        out.put8(1)
                .put8(1)
                .put8(1)
                .put8(LINE_BASE)
                .put8(LINE_RANGE)
                .put8(OPCODE_BASE)
                .put(OPERAND_COUNTS);
        Map<String, Integer> directories = new LinkedHashMap<>();
        directories.put(version5 ? files.firstEntry().getValue().directory : "", 0);
        for (File file : files.values()) {
            if (!file.directory.isEmpty()) {
                directories.putIfAbsent(file.directory, directories.size());
            }
        }
        if (version5) {
            writeVersion5Files(out, directories);
        } else {
            writeVersion4Files(out, directories);
        }
        out.set32(header - 4, out.size() - header);
        for (Map.Entry<SectionBuffer, List<Placed>> sequence : sequences.entrySet()) {
            writeSequence(out, sequence.getValue(), sequence.getKey().size());
        }
        out.set32(unit - 4, out.size() - unit);
    }

    private void writeVersion4Files(ByteSink out, Map<String, Integer> directories) {
        for (String directory : List.copyOf(directories.keySet()).subList(1, directories.size())) {
            out.text(directory).put8(0);
        }
        out.put8(0);
        for (int number = 1; number <= files.lastKey(); number++) {
            File file = files.getOrDefault(number, UNKNOWN_FILE);
            out.text(file.name).put8(0);
            unsigned(directories.getOrDefault(file.directory, 0));
            out.put16(0);
        }
        out.put8(0);
    }

    private void writeVersion5Files(ByteSink out, Map<String, Integer> directories) {
        out.put8(1).put8(Dwarf.LNCT_PATH).put8(Dwarf.FORM_STRING);
        unsigned(directories.size());
        for (String directory : directories.keySet()) {
            out.text(directory).put8(0);
        }
        boolean checksums = files.size() == files.lastKey() + 1;
        boolean sources = false;
        for (File file : files.values()) {
            checksums &= file.checksum != null;
            sources |= file.source != null;
        }
        out.put8(2 + (checksums ? 1 : 0) + (sources ? 1 : 0));
        out.put8(Dwarf.LNCT_PATH)
                .put8(Dwarf.FORM_STRING)
                .put8(Dwarf.LNCT_DIRECTORY_INDEX)
                .put8(Dwarf.FORM_UDATA);
        if (checksums) {
            out.put8(Dwarf.LNCT_MD5).put8(Dwarf.FORM_DATA16);
        }
        if (sources) {
            unsigned(Dwarf.LNCT_LLVM_SOURCE);
            out.put8(Dwarf.FORM_STRING);
        }
        unsigned(files.lastKey() + 1);
        for (int number = 0; number <= files.lastKey(); number++) {
            File file = files.getOrDefault(number, UNKNOWN_FILE);
            out.text(file.name).put8(0);
            unsigned(directories.getOrDefault(file.directory, 0));
            for (int shift = 120; checksums && file.checksum != null && shift >= 0; shift -= 8) {
                out.put8(file.checksum.shiftRight(shift).intValue());
            }
            if (sources) {
                out.text(Objects.requireNonNullElse(file.source, "")).put8(0);
            }
        }
    }

    private void writeSequence(ByteSink out, List<Placed> rows, long end) {
        // Subsections put rows in another order than the source has them.
        Collections.sort(rows);
        out.put8(0).put8(9).put8(Dwarf.LNE_SET_ADDRESS);
        emitter.value(rows.get(0).label, 8);
        long address = rows.get(0).offset();
        Row previous = new Row(1, 1, 0, STATEMENT, 0);
        for (Placed placed : rows) {
            Row row = placed.row;
            writeChanges(out, previous, row);
            long lines = (long) row.line - previous.line;
            if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
                out.put8(Dwarf.LNS_ADVANCE_LINE);
                emitter.current().putLeb(lines, true, 0);
                lines = 0;
            }
            long special = OPCODE_BASE + lines - LINE_BASE;
            long distance = placed.offset() - address;
            if (special + distance * LINE_RANGE > 255) {
                out.put8(Dwarf.LNS_ADVANCE_PC);
                unsigned(distance);
                distance = 0;
            }
            out.put8((int) (special + distance * LINE_RANGE));
            address = placed.offset();
            previous = row;
        }
        out.put8(Dwarf.LNS_ADVANCE_PC);
        unsigned(end - address);
        out.put8(0).put8(1).put8(Dwarf.LNE_END_SEQUENCE);
    }

    private void writeChanges(ByteSink out, Row previous, Row row) {
        if (row.file != previous.file) {
            out.put8(Dwarf.LNS_SET_FILE);
            unsigned(row.file);
        }
        if (row.column != previous.column) {
            out.put8(Dwarf.LNS_SET_COLUMN);
            unsigned(row.column);
        }
        if (row.discriminator != 0) {
            out.put8(0).put8(6).put8(Dwarf.LNE_SET_DISCRIMINATOR);
            emitter.current().putLeb(row.discriminator, false, 5);
        }
        out.fill((row.flags ^ previous.flags) & STATEMENT, Dwarf.LNS_NEGATE_STATEMENT);
        out.fill((row.flags & BASIC_BLOCK) != 0 ? 1 : 0, Dwarf.LNS_SET_BASIC_BLOCK);
        out.fill((row.flags & PROLOGUE_END) != 0 ? 1 : 0, Dwarf.LNS_SET_PROLOGUE_END);
        out.fill((row.flags & EPILOGUE_BEGIN) != 0 ? 1 : 0, Dwarf.LNS_SET_EPILOGUE_BEGIN);
    }

    private void unsigned(long value) {
        emitter.current().putLeb(value, false, 0);
    }
}
