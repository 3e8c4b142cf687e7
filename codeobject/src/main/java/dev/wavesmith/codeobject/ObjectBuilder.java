package dev.wavesmith.codeobject;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.ElfFile.Relocation;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.write.ElfWriter;
import dev.wavesmith.codeobject.write.OutputSection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds a relocatable object from finished sections, symbols and relocations, which refer to each other by handle. */
public final class ObjectBuilder {
    /** The most sections that fit, with their relocation tables and groups, below ELF's reserved indices. */
    public static final int MOST_SECTIONS = (Elf.SHN_AMDGPU_LDS - 4) / 3;

    private static final class Entry {
        final OutputSection section;
        final List<Relocation> relocations = new ArrayList<>();
        int groupSymbol;
        boolean comdat;

        Entry(OutputSection section) {
            this.section = section;
        }
    }

    private final ElfWriter writer;
    private final boolean explicitAddends;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Symbol> symbols = new ArrayList<>();
    private final List<Integer> addressSignificant = new ArrayList<>();
    private boolean hasAddressSignificanceTable;

    public ObjectBuilder(int osAbi, int abiVersion, int flags) {
        writer = new ElfWriter(osAbi, abiVersion, flags);
        explicitAddends = osAbi == Elf.OSABI_HSA;
    }

    /** Appends one record to the contents of a note section. */
    public static void putNote(ByteSink section, String owner, int type, byte[] description) {
        section.put32(owner.length() + 1).put32(description.length).put32(type);
        section.text(owner).put8(0).align(4).put(description).align(4);
    }

    /** Adds a section and returns its handle, from 1. A NOBITS section takes {@code size} and ignores the contents. */
    public int addSection(
            String name, int type, long flags, long alignment, long entrySize, ByteSink contents, long size) {
        OutputSection section = new OutputSection(name, type, flags, alignment, entrySize);
        section.contents = contents;
        section.reservedSize = size;
        entries.add(new Entry(section));
        return entries.size();
    }

    /** Adds a symbol, whose section is a handle or an {@code SHN_} value, and returns its handle, from 1. */
    public int addSymbol(Symbol symbol) {
        symbols.add(symbol);
        return symbols.size();
    }

    /** Makes a section a member of the group that a symbol names. */
    public void addToGroup(int section, int signature, boolean comdat) {
        entries.get(section - 1).groupSymbol = signature;
        entries.get(section - 1).comdat = comdat;
    }

    /** Adds a relocation. Where the platform's tables have no addends, the addend goes into the section. */
    public void addRelocation(int section, int offset, RelocationType type, int symbol, long addend) {
        Entry entry = entries.get(section - 1);
        entry.relocations.add(new Relocation(offset, type.number(), symbol, addend));
        if (!explicitAddends && addend != 0 && type != RelocationType.REL16) {
            type.store(entry.section.contents.array(), offset, addend);
        }
    }

    /** Adds LLVM's table of the symbols whose addresses matter, which lets a linker fold the others. */
    public void addAddressSignificanceTable(List<Integer> significant) {
        hasAddressSignificanceTable = true;
        addressSignificant.addAll(significant);
    }

    public byte[] build() {
        OutputSection strings = new OutputSection(".strtab", Elf.SHT_STRTAB, 0, 1, 0);
        OutputSection symbolTable = new OutputSection(".symtab", Elf.SHT_SYMTAB, 0, 8, Elf.SYMBOL_SIZE);
        symbolTable.link = strings;
        int[] symbolIndex = orderSymbols(symbolTable);
        List<OutputSection> sections = new ArrayList<>();
        append(sections, strings);
        Map<Integer, OutputSection> groups = new HashMap<>();
        for (Entry entry : entries) {
            OutputSection group = groups.get(entry.groupSymbol);
            if (entry.groupSymbol != 0 && group == null) {
                group = new OutputSection(".group", Elf.SHT_GROUP, 0, 4, 4);
                group.link = symbolTable;
                group.info = symbolIndex[entry.groupSymbol];
                group.contents.put32(entry.comdat ? 1 : 0);
                groups.put(entry.groupSymbol, group);
                append(sections, group);
            }
            int first = sections.size();
            append(sections, entry.section);
            if (!entry.relocations.isEmpty()) {
                append(sections, relocationTable(entry, symbolTable, symbolIndex));
            }
            for (int i = first; group != null && i < sections.size(); i++) {
                group.contents.put32(i + 1);
            }
        }
        if (hasAddressSignificanceTable) {
            append(sections, addressSignificanceTable(symbolTable, symbolIndex));
        }
        append(sections, symbolTable);
        writeSymbols(symbolTable, strings, true);
        writeSymbols(symbolTable, strings, false);
        return writer.write(Elf.ET_REL, List.of(), sections, strings);
    }

    private static void append(List<OutputSection> sections, OutputSection section) {
        sections.add(section);
        section.index = sections.size();
    }

    /** Maps handles to indices: ELF wants the local symbols first. */
    private int[] orderSymbols(OutputSection table) {
        int[] index = new int[symbols.size() + 1];
        int next = 1;
        for (int i = 0; i < symbols.size(); i++) {
            if (symbols.get(i).binding() == Elf.STB_LOCAL) {
                index[i + 1] = next++;
            }
        }
        table.info = next;
        for (int i = 1; i < index.length; i++) {
            if (index[i] == 0) {
                index[i] = next++;
            }
        }
        table.contents.fill(Elf.SYMBOL_SIZE, 0);
        return index;
    }

    private void writeSymbols(OutputSection table, OutputSection strings, boolean locals) {
        for (Symbol symbol : symbols) {
            if ((symbol.binding() == Elf.STB_LOCAL) == locals) {
                int section = symbol.isInSection() ? entries.get(symbol.section() - 1).section.index : symbol.section();
                int name = strings.putString(symbol.type() == Elf.STT_SECTION ? "" : symbol.name());
                table.putSymbol(
                        name,
                        symbol.binding(),
                        symbol.type(),
                        symbol.visibility(),
                        section,
                        symbol.value(),
                        symbol.size());
            }
        }
    }

    private OutputSection relocationTable(Entry entry, OutputSection symbolTable, int[] symbolIndex) {
        long flags = Elf.SHF_INFO_LINK | entry.section.flags & Elf.SHF_GROUP;
        OutputSection table = explicitAddends
                ? new OutputSection(".rela" + entry.section.name, Elf.SHT_RELA, flags, 8, Elf.RELA_SIZE)
                : new OutputSection(".rel" + entry.section.name, Elf.SHT_REL, flags, 8, Elf.REL_SIZE);
        table.link = symbolTable;
        table.info = entry.section.index;
        for (Relocation relocation : entry.relocations) {
            table.contents.put64(relocation.offset()).put32(relocation.type());
            table.contents.put32(symbolIndex[relocation.symbolIndex()]);
            if (explicitAddends) {
                table.contents.put64(relocation.addend());
            }
        }
        return table;
    }

    private OutputSection addressSignificanceTable(OutputSection symbolTable, int[] symbolIndex) {
        OutputSection table = new OutputSection(".llvm_addrsig", Elf.SHT_LLVM_ADDRSIG, Elf.SHF_EXCLUDE, 1, 0);
        table.link = symbolTable;
        for (int handle : addressSignificant) {
            int rest = symbolIndex[handle];
            for (; rest > 0x7f; rest >>= 7) {
                table.contents.put8(rest | 0x80);
            }
            table.contents.put8(rest);
        }
        return table;
    }
}
