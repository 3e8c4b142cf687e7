package dev.wavesmith.codeobject;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The source lines of an object's code, read from {@code .debug_line} of DWARF 2 to 5. */
public final class LineTable {
    /** A place in the source. Its file may be relative to {@code workingDirectory}, where the compiler ran. */
    public record Line(String workingDirectory, String file, long number, long column) {
        public String path() {
            return join(workingDirectory, file);
        }

        /** Whether it is in HIP's or C++'s own headers, whose wrappers say nothing of the program. */
        public boolean isInSystemHeader() {
            return path().contains("include/hip/") || path().contains("include/c++/");
        }
    }

    private static final Line NO_LINE = new Line("", "", 0, 0);

    /** What a relocation stores, and the section that this lies in. */
    private record Patch(int section, long value) {}

    private final ElfFile elf;
    private final ByteBuffer in;
    private final Map<Long, Patch> patches = new HashMap<>();
    /** By section, or under 0 in a linked file: the line from each address on. */
    private final Map<Integer, NavigableMap<Long, Line>> rows = new HashMap<>();

    private final Map<Long, List<String>> filesByUnit = new HashMap<>();

    private final List<String> directories = new ArrayList<>();
    private final List<String> files = new ArrayList<>();
    private String workingDirectory = "";

    public LineTable(ElfFile elf) {
        this.elf = elf;
        ElfFile.Section lines = elf.section(".debug_line");
        in = lines == null ? ByteBuffer.allocate(0) : elf.view(lines);
        if (lines != null && (lines.flags() & Elf.SHF_COMPRESSED) != 0) {
            throw elf.error("compressed debug sections are not supported");
        }
        for (ElfFile.Section table : elf.sections()) {
            if (lines != null && table.isRelocationTable() && table.info() == lines.index()) {
                List<ElfFile.Symbol> symbols = elf.symbols(elf.section(table.link()));
                for (ElfFile.Relocation relocation : elf.relocations(table)) {
                    ElfFile.Symbol symbol = entry(symbols, relocation.symbolIndex());
                    patches.put(relocation.offset(), new Patch(symbol.section(), symbol.value() + relocation.addend()));
                }
            }
        }
        try {
            while (in.hasRemaining()) {
                readUnit();
            }
        } catch (BufferUnderflowException truncated) {
            throw malformed();
        }
    }

    private InputException malformed() {
        return elf.error("the line table is malformed, or in a form that is not supported");
    }

    private <T> T entry(List<T> table, long index) {
        if (index < 0 || index >= table.size()) {
            throw malformed();
        }
        return table.get((int) index);
    }

    /** The line of an address, if it has one. The index of its section matters only in a relocatable object. */
    public @Nullable Line at(int section, long address) {
        NavigableMap<Long, Line> known = rows.get(elf.type() == Elf.ET_REL ? section : 0);
        Map.Entry<Long, Line> row = known == null ? null : known.floorEntry(address);
        return row == null || row.getValue().number == 0 ? null : row.getValue();
    }

    /** The line of an address in a linked file; for code inlined from a system header, that of its call if known. */
    public @Nullable Line inProgramAt(long address) {
        Line line = at(0, address);
        if (line != null && line.isInSystemHeader()) {
            for (Line caller : new InlinedCalls(elf, this).at(address)) {
                if (!caller.isInSystemHeader() && !caller.file.isEmpty()) {
                    return caller;
                }
            }
        }
        return line;
    }

    /** A file as {@code .debug_info} names it: by its unit's offset in the table and its number there. Empty if unknown. */
    String file(long unit, long number) {
        List<String> known = filesByUnit.getOrDefault(unit, List.of());
        return number >= 0 && number < known.size() ? known.get((int) number) : "";
    }

    private void readUnit() {
        Interruption.check();
        long start = in.position();
        int end = endOf(in.getInt());
        int version = in.getShort();
        in.position(endOf(version >= 5 ? 2 : 0));
        int program = endOf(in.getInt());
        int unit = in.get() & 0xff;
        in.position(endOf(version >= 4 ? 2 : 1));
        int lineBase = in.get();
        int lineRange = Math.max(1, in.get() & 0xff);
        byte[] operandCounts = new byte[Math.max(0, (in.get() & 0xff) - 1)];
        in.get(operandCounts);
        directories.clear();
        files.clear();
        workingDirectory = "";
        if (version >= 5) {
            readEntries(directories);
            if (!directories.isEmpty()) {
                workingDirectory = directories.set(0, "");
            }
            readEntries(files);
        } else {
            readOldEntries();
        }
        filesByUnit.put(start, List.copyOf(files));
        in.position(program);
        while (in.position() < end) {
            readSequence(end, unit, lineBase, lineRange, operandCounts);
        }
        in.position(end);
    }

    private void readSequence(int end, int unit, int lineBase, int lineRange, byte[] operandCounts) {
        int section = 0;
        long address = 0;
        long line = 1;
        long file = 1;
        long column = 0;
        while (in.position() < end) {
            int opcode = in.get() & 0xff;
            int special = opcode - operandCounts.length - 1;
            if (special >= 0 || opcode == Dwarf.LNS_COPY) {
                address += special >= 0 ? (long) special / lineRange * unit : 0;
                line += special >= 0 ? lineBase + special % lineRange : 0;
                rowsOf(section)
                        .put(
                                address,
                                line == 0 ? NO_LINE : new Line(workingDirectory, entry(files, file), line, column));
                continue;
            }
            switch (opcode) {
                case 0 -> {
                    int next = endOf(leb(false));
                    int extended = in.get();
                    if (extended == Dwarf.LNE_END_SEQUENCE) {
                        rowsOf(section).putIfAbsent(address, NO_LINE);
                        return;
                    }
                    if (extended == Dwarf.LNE_SET_ADDRESS) {
                        Patch start = relocated(8);
                        section = start.section;
                        address = start.value;
                    }
                    in.position(next);
                }
                case Dwarf.LNS_ADVANCE_PC -> address += leb(false) * unit;
                case Dwarf.LNS_ADVANCE_LINE -> line += leb(true);
                case Dwarf.LNS_SET_FILE -> file = leb(false);
                case Dwarf.LNS_SET_COLUMN -> column = leb(false);
                case Dwarf.LNS_CONST_ADD_PC -> address += (254L - operandCounts.length) / lineRange * unit;
                case Dwarf.LNS_FIXED_ADVANCE_PC -> address += in.getShort() & 0xffff;
                default -> {
                    for (int i = 0; i < operandCounts[opcode - 1]; i++) {
                        leb(false);
                    }
                }
            }
        }
    }

    private NavigableMap<Long, Line> rowsOf(int section) {
        return rows.computeIfAbsent(section, index -> new TreeMap<>());
    }

    private void readOldEntries() {
        directories.add("");
        files.add("");
        for (String directory = string(in); !directory.isEmpty(); directory = string(in)) {
            directories.add(directory);
        }
        for (String name = string(in); !name.isEmpty(); name = string(in)) {
            files.add(join(entry(directories, leb(false)), name));
            leb(false);
            leb(false);
        }
    }

    private void readEntries(List<String> entries) {
        long[] format = new long[2 * (in.get() & 0xff)];
        for (int i = 0; i < format.length; i++) {
            format[i] = leb(false);
        }
        for (long left = format.length == 0 ? 0 : leb(false); left > 0; left--) {
            String name = "";
            String directory = "";
            for (int i = 0; i < format.length; i += 2) {
                int form = (int) format[i + 1];
                if (format[i] == Dwarf.LNCT_DIRECTORY_INDEX) {
                    directory = entry(directories, number(form));
                } else if (format[i] == Dwarf.LNCT_PATH) {
                    name = text(form);
                } else {
                    text(form);
                }
            }
            entries.add(join(directory, name));
        }
    }

    /** Reads a field of any form; a number gives no text. */
    private String text(int form) {
        if (form == Dwarf.FORM_STRING) {
            return string(in);
        }
        if (form != Dwarf.FORM_STRP && form != Dwarf.FORM_LINE_STRP) {
            number(form);
            return "";
        }
        ElfFile.Section strings = elf.section(form == Dwarf.FORM_STRP ? ".debug_str" : ".debug_line_str");
        long offset = relocated(4).value;
        if (strings == null || offset < 0 || offset >= elf.view(strings).limit()) {
            throw malformed();
        }
        return string(elf.view(strings).position((int) offset));
    }

    private long number(int form) {
        return switch (form) {
            case Dwarf.FORM_UDATA -> leb(false);
            case Dwarf.FORM_DATA1 -> in.get() & 0xff;
            case Dwarf.FORM_DATA2 -> in.getShort() & 0xffff;
            case Dwarf.FORM_DATA4 -> in.getInt();
            case Dwarf.FORM_DATA8 -> in.getLong();
            case Dwarf.FORM_DATA16 -> in.position(endOf(16)).getLong(in.position() - 16);
            default -> throw malformed();
        };
    }

    private Patch relocated(int size) {
        Patch patch = patches.get((long) in.position());
        long stored = size == 8 ? in.getLong() : in.getInt();
        return patch != null ? patch : new Patch(0, stored);
    }

    private int endOf(long length) {
        if (length < 0 || length > in.remaining()) {
            throw malformed();
        }
        return in.position() + (int) length;
    }

    private long leb(boolean signed) {
        long value = 0;
        int shift = 0;
        byte part;
        do {
            part = in.get();
            value |= (part & 0x7fL) << shift;
            shift += 7;
        } while (part < 0);
        return signed && shift < 64 ? value << 64 - shift >> 64 - shift : value;
    }

    private static String string(ByteBuffer bytes) {
        ByteSink text = new ByteSink(64);
        for (byte next = bytes.get(); next != 0; next = bytes.get()) {
            text.put8(next);
        }
        return text.toString();
    }

    private static String join(String directory, String name) {
        return directory.isEmpty() || name.startsWith("/") ? name : directory + "/" + name;
    }
}
