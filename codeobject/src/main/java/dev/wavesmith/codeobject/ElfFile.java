package dev.wavesmith.codeobject;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Interruption;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A 64-bit little-endian ELF file for any machine. Each size, offset and index is checked before it is used, and a bad
 * one raises an {@link InputException} that names the file.
 */
public final class ElfFile {
    private static final int MAGIC = 0x464c457f;

    /** Names can share their bytes, and segments can overlap, but in no real file this many times over. */
    private static final int MOST_SHARING = 16;

    private static final int NAME_BYTES_IN_ANY_FILE = 1 << 24;

    /** A section header. {@code offset} and {@code size} lie within the file unless the type is NOBITS. */
    public record Section(
            int index,
            String name,
            int type,
            long flags,
            long address,
            long offset,
            long size,
            int link,
            int info,
            long alignment,
            long entrySize) {
        public boolean isAllocated() {
            return (flags & Elf.SHF_ALLOC) != 0;
        }

        public boolean isCode() {
            return (flags & Elf.SHF_EXECINSTR) != 0;
        }

        public boolean isRelocationTable() {
            return type == Elf.SHT_RELA || type == Elf.SHT_REL;
        }
    }

    /** A program header. */
    public record Segment(
            int type, int flags, long offset, long address, long fileSize, long memorySize, long alignment) {}

    /** A symbol. {@code section} is a section's index or an {@code SHN_} value; section symbols bear its name. */
    public record Symbol(String name, int binding, int type, int visibility, int section, long value, long size) {
        public boolean isInSection() {
            return section != Elf.SHN_UNDEF && section < Elf.SHN_AMDGPU_LDS;
        }
    }

    /** A relocation; {@code symbolIndex} 0 means no symbol. For a REL table the addend is read from the place. */
    public record Relocation(long offset, int type, int symbolIndex, long addend) {}

    /** A record of a note section. */
    public record Note(String owner, int type, byte[] description) {}

    private final String name;
    private final ByteBuffer data;
    private final List<Section> sections;
    private final List<Segment> segments;

    /** By section. Each relocation table asks for its symbols, and a file may have thousands of those. */
    private final Map<Integer, List<Symbol>> symbolTables = new ConcurrentHashMap<>();

    private ElfFile(String name, ByteBuffer data) {
        this.name = name;
        this.data = data;
        if (!isElf(data)) {
            throw error("not an ELF file");
        }
        checkRange(0, Elf.HEADER_SIZE, "the ELF header");
        if (data.get(4) != 2 || data.get(5) != 1) {
            throw error("not a 64-bit little-endian ELF file");
        }
        sections = readSections();
        segments = readSegments();
    }

    /** Reads the headers; {@code name} is for messages. The bytes are kept, not copied. */
    public static ElfFile read(String name, ByteBuffer bytes) {
        return new ElfFile(name, bytes.slice().order(ByteOrder.LITTLE_ENDIAN));
    }

    public static ElfFile read(String name, byte[] bytes) {
        return read(name, ByteBuffer.wrap(bytes));
    }

    /** Whether the bytes start with ELF's magic number. */
    public static boolean isElf(ByteBuffer bytes) {
        return bytes.remaining() >= 4
                && bytes.slice().order(ByteOrder.LITTLE_ENDIAN).getInt(0) == MAGIC;
    }

    public String name() {
        return name;
    }

    public int osAbi() {
        return data.get(7) & 0xff;
    }

    public int abiVersion() {
        return data.get(8) & 0xff;
    }

    public int type() {
        return unsigned16(16);
    }

    public int machine() {
        return unsigned16(18);
    }

    public int flags() {
        return data.getInt(48);
    }

    /** All sections by index, the null section included. */
    public List<Section> sections() {
        return sections;
    }

    public List<Segment> segments() {
        return segments;
    }

    /** The first section of this name, if any. */
    public @Nullable Section section(String sectionName) {
        for (Section section : sections) {
            if (section.name.equals(sectionName)) {
                return section;
            }
        }
        return null;
    }

    /** The section that an index read from the file refers to. */
    public Section section(int index) {
        if (index < 0 || index >= sections.size()) {
            throw error("section index " + Integer.toUnsignedString(index) + " is out of range");
        }
        return sections.get(index);
    }

    /** A little-endian view of part of the file. */
    public ByteBuffer view(long offset, long size) {
        checkRange(offset, size, "data");
        return data.slice((int) offset, (int) size).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** A little-endian view of a section; empty for NOBITS. */
    public ByteBuffer view(Section section) {
        return section.type == Elf.SHT_NOBITS || section.type == 0 ? view(0, 0) : view(section.offset, section.size);
    }

    /** A copy of a section's bytes; empty for NOBITS. */
    public byte[] contents(Section section) {
        ByteBuffer view = view(section);
        byte[] bytes = new byte[view.remaining()];
        view.get(bytes);
        return bytes;
    }

    /** The full symbol table, or the dynamic one if the file is stripped, by index; empty if it has neither. */
    public List<Symbol> symbols() {
        Section dynamic = null;
        for (Section section : sections) {
            if (section.type == Elf.SHT_SYMTAB) {
                return symbols(section);
            }
            if (section.type == Elf.SHT_DYNSYM) {
                dynamic = section;
            }
        }
        return dynamic == null ? List.of() : symbols(dynamic);
    }

    /** One symbol table by index, the null symbol included. */
    public List<Symbol> symbols(Section table) {
        if (table.type != Elf.SHT_SYMTAB && table.type != Elf.SHT_DYNSYM) {
            throw error("section " + table.index + " is not a symbol table");
        }
        List<Symbol> symbols = symbolTables.get(table.index);
        if (symbols == null) {
            symbols = Collections.unmodifiableList(readSymbols(table));
            symbolTables.put(table.index, symbols);
        }
        return symbols;
    }

    private List<Symbol> readSymbols(Section table) {
        Interruption.check();
        long nameBytes = 0;
        int count = entryCount(table, Elf.SYMBOL_SIZE);
        Section strings = section(table.link);
        List<Symbol> symbols = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int at = (int) table.offset + i * Elf.SYMBOL_SIZE;
            int info = data.get(at + 4) & 0xff;
            int index = unsigned16(at + 6);
            String symbolName = string(strings, data.getInt(at));
            if (index != Elf.SHN_UNDEF && index < Elf.SHN_AMDGPU_LDS) {
                Section home = section(index);
                if ((info & 15) == Elf.STT_SECTION) {
                    symbolName = home.name;
                }
            }
            nameBytes = addName(nameBytes, symbolName);
            int visibility = data.get(at + 5) & 3;
            symbols.add(new Symbol(
                    symbolName, info >> 4, info & 15, visibility, index, data.getLong(at + 8), data.getLong(at + 16)));
        }
        return symbols;
    }

    /** The entries of a REL or RELA section. Their symbol indices are valid in the table {@code table.link()}. */
    public List<Relocation> relocations(Section table) {
        Interruption.check();
        boolean explicitAddends = table.type == Elf.SHT_RELA;
        int entrySize = explicitAddends ? Elf.RELA_SIZE : Elf.REL_SIZE;
        int count = entryCount(table, entrySize);
        long symbolCount = Math.max(1, section(table.link).size / Elf.SYMBOL_SIZE);
        List<Relocation> relocations = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int at = (int) table.offset + i * entrySize;
            long offset = data.getLong(at);
            int type = data.getInt(at + 8);
            int symbol = data.getInt(at + 12);
            if (symbol < 0 || symbol >= symbolCount) {
                throw error("a relocation in " + table.name + " refers to a symbol that does not exist");
            }
            long addend = explicitAddends ? data.getLong(at + 16) : implicitAddend(table, offset, type);
            relocations.add(new Relocation(offset, type, symbol, addend));
        }
        return relocations;
    }

    /** The records of all note sections, or of the note segments if there are no sections. */
    public List<Note> notes() {
        List<Note> notes = new ArrayList<>();
        for (Section section : sections) {
            if (section.type == Elf.SHT_NOTE) {
                notes.addAll(notes(section));
            }
        }
        for (Segment segment : segments) {
            if (sections.isEmpty() && segment.type == Elf.PT_NOTE) {
                notes.addAll(notes(view(segment.offset, segment.fileSize)));
            }
        }
        return notes;
    }

    public List<Note> notes(Section section) {
        return notes(view(section));
    }

    /** An exception to throw for a fault in this file. */
    public InputException error(String message) {
        return new InputException(Diagnostic.error(name, message));
    }

    private List<Note> notes(ByteBuffer records) {
        List<Note> notes = new ArrayList<>();
        long at = 0;
        while (at + 12 <= records.limit()) {
            long ownerSize = Integer.toUnsignedLong(records.getInt((int) at));
            long size = Integer.toUnsignedLong(records.getInt((int) at + 4));
            long start = (at + 12 + ownerSize + 3) & ~3L;
            if (start + size > records.limit()) {
                throw error("a note runs past the end of its section");
            }
            byte[] owner = new byte[(int) ownerSize];
            byte[] description = new byte[(int) size];
            records.get((int) at + 12, owner).get((int) start, description);
            String ownerName = new String(owner, StandardCharsets.UTF_8).replace("\0", "");
            notes.add(new Note(ownerName, records.getInt((int) at + 8), description));
            at = (start + size + 3) & ~3L;
        }
        return notes;
    }

    private long implicitAddend(Section table, long offset, int typeNumber) {
        RelocationType type = RelocationType.of(typeNumber);
        if (type == null || type.size() < 4 || table.info == 0) {
            return 0;
        }
        Section patched = section(table.info);
        ByteBuffer bytes = view(patched);
        long at = offset - patched.address;
        if (at < 0 || at > bytes.limit() - type.size()) {
            throw error("a relocation lies outside " + patched.name);
        }
        return type.size() == 8 ? bytes.getLong((int) at) : bytes.getInt((int) at);
    }

    private List<Section> readSections() {
        long table = data.getLong(40);
        if (table == 0) {
            return List.of();
        }
        if (unsigned16(58) != Elf.SECTION_HEADER_SIZE) {
            throw error("section headers have the wrong size");
        }
        checkRange(table, Elf.SECTION_HEADER_SIZE, "the section table");
        // Counts that overflow 16 bits live in the null section's header.
        long count = unsigned16(60) != 0 ? unsigned16(60) : data.getLong((int) table + 32) & 0xffffffffL;
        int namesIndex = unsigned16(62) != 0xffff ? unsigned16(62) : data.getInt((int) table + 40);
        checkRange(table, count * Elf.SECTION_HEADER_SIZE, "the section table");
        if (namesIndex < 0 || namesIndex >= count) {
            throw error("the index of the section names is out of range");
        }
        Section names = namesIndex == 0 ? null : readSection((int) table, namesIndex, null);
        List<Section> all = new ArrayList<>();
        long nameBytes = 0;
        long contentBytes = 0;
        for (int i = 0; i < count; i++) {
            Section section = readSection((int) table, i, names);
            nameBytes = addName(nameBytes, section.name);
            contentBytes += section.type == Elf.SHT_NOBITS || section.type == 0 ? 0 : section.size;
            all.add(section);
        }
        checkOverlap(contentBytes, "sections");
        return List.copyOf(all);
    }

    private Section readSection(int table, int index, @Nullable Section names) {
        int at = table + index * Elf.SECTION_HEADER_SIZE;
        Section section = new Section(
                index,
                names == null ? "" : string(names, data.getInt(at)),
                data.getInt(at + 4),
                data.getLong(at + 8),
                data.getLong(at + 16),
                data.getLong(at + 24),
                data.getLong(at + 32),
                data.getInt(at + 40),
                data.getInt(at + 44),
                data.getLong(at + 48),
                data.getLong(at + 56));
        if (section.type != Elf.SHT_NOBITS && section.type != 0) {
            checkRange(section.offset, section.size, "section " + (section.name.isEmpty() ? index : section.name));
        }
        if (section.size < 0 || section.alignment < 0 || Long.bitCount(section.alignment) > 1) {
            throw error("section " + index + " has an impossible size or alignment");
        }
        return section;
    }

    private List<Segment> readSegments() {
        int count = unsigned16(56);
        if (count == 0) {
            return List.of();
        }
        if (unsigned16(54) != Elf.PROGRAM_HEADER_SIZE) {
            throw error("program headers have the wrong size");
        }
        long table = data.getLong(32);
        checkRange(table, (long) count * Elf.PROGRAM_HEADER_SIZE, "the program header table");
        List<Segment> all = new ArrayList<>();
        long contentBytes = 0;
        for (int i = 0; i < count; i++) {
            int at = (int) table + i * Elf.PROGRAM_HEADER_SIZE;
            Segment segment = new Segment(
                    data.getInt(at),
                    data.getInt(at + 4),
                    data.getLong(at + 8),
                    data.getLong(at + 16),
                    data.getLong(at + 32),
                    data.getLong(at + 40),
                    data.getLong(at + 48));
            if (segment.fileSize != 0) {
                checkRange(segment.offset, segment.fileSize, "segment " + i);
            }
            if (segment.type == Elf.PT_LOAD && segment.memorySize < segment.fileSize) {
                throw error("segment " + i + " is smaller in memory than in the file");
            }
            contentBytes += segment.fileSize;
            all.add(segment);
        }
        checkOverlap(contentBytes, "segments");
        return List.copyOf(all);
    }

    private long addName(long bytesSoFar, String added) {
        checkOverlap(bytesSoFar + added.length() - NAME_BYTES_IN_ANY_FILE, "names");
        return bytesSoFar + added.length();
    }

    private void checkOverlap(long bytes, String what) {
        if (bytes > (long) MOST_SHARING * data.limit()) {
            throw error("its " + what + " overlap, and come to more than " + MOST_SHARING + " times its size");
        }
    }

    private int entryCount(Section table, int entrySize) {
        if (table.type == Elf.SHT_NOBITS || table.type == 0 || table.size % entrySize != 0) {
            throw error("section " + table.name + " does not hold a whole number of entries");
        }
        return (int) (table.size / entrySize);
    }

    private String string(Section table, int offset) {
        if (table.type != Elf.SHT_STRTAB) {
            throw error("section " + table.index + " is not a string table");
        }
        if (offset < 0 || offset >= table.size) {
            throw error("a name lies outside its string table");
        }
        int start = (int) table.offset + offset;
        int end = start;
        while (data.get(end) != 0) {
            if (++end == table.offset + table.size) {
                throw error("a name runs past the end of its string table");
            }
        }
        byte[] bytes = new byte[end - start];
        data.get(start, bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private void checkRange(long offset, long size, String what) {
        if (offset < 0 || size < 0 || offset > data.limit() || size > data.limit() - offset) {
            throw error(what + " runs past the end of the file, which is truncated or corrupt");
        }
    }

    private int unsigned16(int offset) {
        return data.getShort(offset) & 0xffff;
    }
}
