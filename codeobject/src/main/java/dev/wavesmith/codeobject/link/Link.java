package dev.wavesmith.codeobject.link;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ElfFile.Relocation;
import dev.wavesmith.codeobject.ElfFile.Section;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.ObjectBuilder;
import dev.wavesmith.codeobject.write.ElfWriter;
import dev.wavesmith.codeobject.write.OutputSection;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of the linker. */
public final class Link {
    private static final int XNACK_FIELD = 0x300;
    private static final int SRAMECC_FIELD = 0xc00;
    private static final int MACHINE_FIELD = 0xff;
    private static final int BUILD_ID_NOTE = 3;

    private record Input(ElfFile file, @Nullable InputSection[] sections, List<LinkSymbol> symbols) {}

    private final List<CodeObject> objects;
    private final List<Input> inputs = new ArrayList<>();
    private final SectionMerger merger = new SectionMerger();
    private final Relocator relocator = new Relocator();
    private final List<LinkSymbol> locals = new ArrayList<>();
    private final Map<String, LinkSymbol> globals = new LinkedHashMap<>();

    public Link(List<CodeObject> objects) {
        this.objects = objects;
    }

    public byte[] run(byte[] buildId) {
        ElfFile first = objects.get(0).elf();
        int flags = first.flags();
        for (CodeObject object : objects) {
            Interruption.check();
            flags = mergeFlags(first, flags, object);
            read(object.elf());
        }
        merger.concatenate();
        placeCommonSymbols();
        for (Input input : inputs) {
            scanRelocations(input);
        }
        for (LinkSymbol symbol : globals.values()) {
            relocator.addToGot(symbol);
        }
        for (LinkSymbol symbol : locals) {
            relocator.addToGot(symbol);
        }
        DynamicTables tables = new DynamicTables(globals.values());
        relocator.table.link = tables.symbols;
        tables.write(relocator, merger.output(".init_array"), merger.output(".fini_array"));

        OutputSection symbolTable = new OutputSection(".symtab", Elf.SHT_SYMTAB, 0, 8, Elf.SYMBOL_SIZE);
        OutputSection sectionNames = new OutputSection(".shstrtab", Elf.SHT_STRTAB, 0, 1, 0);
        OutputSection strings = new OutputSection(".strtab", Elf.SHT_STRTAB, 0, 1, 0);
        List<OutputSection> sections = new ArrayList<>(merger.outputs());
        if (buildId.length > 0) {
            OutputSection note = new OutputSection(".note.gnu.build-id", Elf.SHT_NOTE, Elf.SHF_ALLOC, 4, 0);
            ObjectBuilder.putNote(note.contents, "GNU", BUILD_ID_NOTE, buildId);
            sections.add(note);
        }
        sections.addAll(tables.sections());
        for (OutputSection optional : List.of(relocator.table, relocator.got)) {
            if (optional.size() > 0) {
                sections.add(optional);
            }
        }
        sections.addAll(List.of(symbolTable, sectionNames, strings));
        checkSize(sections, first);
        Layout layout = new Layout(sections, tables.dynamic);

        relocator.apply();
        tables.write(relocator, merger.output(".init_array"), merger.output(".fini_array"));
        writeSymbols(symbolTable, strings, tables.dynamic);
        return new ElfWriter(first.osAbi(), first.abiVersion(), flags)
                .write(Elf.ET_DYN, layout.segments, layout.sections, sectionNames);
    }

    private static int mergeFlags(ElfFile first, int flags, CodeObject object) {
        ElfFile file = object.elf();
        if (object.isLinked()) {
            throw file.error("already linked; only relocatable objects can be linked");
        }
        if (file.osAbi() != first.osAbi() || file.abiVersion() != first.abiVersion()) {
            throw file.error("its OS or code object version differs from that of " + first.name());
        }
        if (((file.flags() ^ flags) & MACHINE_FIELD) != 0) {
            throw file.error("it is for another processor than " + first.name());
        }
        int merged = flags;
        for (int field : new int[] {XNACK_FIELD, SRAMECC_FIELD}) {
            int any = Integer.lowestOneBit(field);
            int theirs = file.flags() & field;
            if (object.version() >= 4 && (flags & field) == any) {
                merged = merged & ~field | theirs;
            } else if (theirs != (flags & field) && (object.version() < 4 || theirs != any)) {
                throw file.error("its " + (field == XNACK_FIELD ? "xnack" : "sramecc")
                        + " setting conflicts with that of an earlier object");
            }
        }
        return merged;
    }

    private void read(ElfFile file) {
        List<Symbol> entries = file.symbols();
        @Nullable InputSection[] sections = merger.add(file, entries);
        List<LinkSymbol> symbols = new ArrayList<>(entries.size());
        // A relocation with no symbol counts from zero.
        symbols.add(new LinkSymbol(file, new Symbol("", Elf.STB_LOCAL, Elf.STT_SECTION, 0, Elf.SHN_ABS, 0, 0), null));
        locals.add(symbols.get(0));
        for (int i = 1; i < entries.size(); i++) {
            Symbol entry = entries.get(i);
            LinkSymbol symbol = new LinkSymbol(file, entry, entry.isInSection() ? sections[entry.section()] : null);
            if (entry.binding() == Elf.STB_LOCAL) {
                locals.add(symbol);
            } else {
                LinkSymbol known = globals.putIfAbsent(entry.name(), symbol);
                if (known != null) {
                    known.resolve(symbol);
                    symbol = known;
                }
            }
            symbols.add(symbol);
        }
        inputs.add(new Input(file, sections, symbols));
    }

    private void placeCommonSymbols() {
        for (LinkSymbol symbol : globals.values()) {
            if (symbol.isCommon()) {
                OutputSection bss = merger.bss();
                long alignment = symbol.entry.value();
                long size = symbol.entry.size();
                if (Long.bitCount(alignment) != 1
                        || Long.compareUnsigned(alignment, Layout.LARGEST_ALIGNMENT) > 0
                        || Long.compareUnsigned(size, Layout.LARGEST_RESERVATION) > 0
                        || bss.type != Elf.SHT_NOBITS) {
                    throw symbol.file.error("cannot place the common symbol '" + symbol.name() + "'");
                }
                symbol.placedIn = bss;
                symbol.placedOffset = ElfWriter.alignUp(bss.reservedSize, alignment);
                bss.reservedSize = symbol.placedOffset + size;
                bss.alignment = Math.max(bss.alignment, alignment);
            }
        }
    }

    private void scanRelocations(Input input) {
        for (Section table : input.file.sections()) {
            InputSection patched = table.isRelocationTable() ? input.sections[table.info()] : null;
            if (patched != null) {
                for (Relocation relocation : input.file.relocations(table)) {
                    if (relocation.symbolIndex() >= input.symbols.size()) {
                        throw input.file.error("a relocation in " + table.name() + " refers to no symbol");
                    }
                    relocator.add(patched, relocation, input.symbols.get(relocation.symbolIndex()));
                }
            }
        }
    }

    private void checkSize(List<OutputSection> sections, ElfFile blamed) {
        long total = 0;
        for (OutputSection section : sections) {
            merger.padding.take(section.alignment, blamed, section.name);
            total += section.contents.size() + section.alignment;
        }
        if (total > Layout.LARGEST_FILE || sections.size() >= Elf.SHN_AMDGPU_LDS - 1) {
            throw blamed.error("the code object would exceed 1 GiB or ELF's limit on sections");
        }
    }

    private void writeSymbols(OutputSection table, OutputSection strings, OutputSection dynamic) {
        table.link = strings;
        table.contents.fill(Elf.SYMBOL_SIZE, 0);
        for (LinkSymbol symbol : locals) {
            boolean temporary = symbol.name().startsWith(".L") && symbol.input != null && symbol.input.isMerged();
            if (symbol.isDefined() && symbol.entry.type() != Elf.STT_SECTION && !temporary) {
                symbol.writeTo(table, strings.putString(symbol.name()), Elf.STB_LOCAL);
            }
        }
        for (LinkSymbol symbol : globals.values()) {
            if (!symbol.isDynamic()) {
                symbol.writeTo(table, strings.putString(symbol.name()), Elf.STB_LOCAL);
            }
        }
        int dynamicName = strings.putString("_DYNAMIC");
        table.putSymbol(dynamicName, Elf.STB_LOCAL, Elf.STT_NOTYPE, Elf.STV_HIDDEN, dynamic.index, dynamic.address, 0);
        table.info = table.contents.size() / Elf.SYMBOL_SIZE;
        for (LinkSymbol symbol : globals.values()) {
            if (symbol.isDynamic()) {
                symbol.writeTo(table, strings.putString(symbol.name()), symbol.entry.binding());
            }
        }
    }
}
