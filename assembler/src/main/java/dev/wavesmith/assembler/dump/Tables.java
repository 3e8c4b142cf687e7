package dev.wavesmith.assembler.dump;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ElfFile.Relocation;
import dev.wavesmith.codeobject.ElfFile.Section;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.Metadata;
import dev.wavesmith.codeobject.RelocationType;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Prints section headers, symbols, relocations, raw contents and notes. */
public final class Tables {
    private static final int BYTES_PER_ROW = 16;
    private static final int COLUMN_WIDTH = 25;

    private final CodeObject object;
    private final ElfFile elf;
    private final View view;
    private final Page page;
    private final ByteSink out;

    public Tables(CodeObject object, View view, Page page) {
        this.object = object;
        this.view = view;
        this.page = page;
        elf = object.elf();
        out = page.out;
    }

    public void sectionHeaders() {
        int width = 13;
        for (Section section : elf.sections()) {
            width = Math.max(width, isWanted(section) ? section.name().length() : 0);
        }
        out.text("\nSections:\nIdx ");
        page.padded("Name", width).text(" Size     VMA              Type\n");
        for (Section section : elf.sections()) {
            if (isWanted(section)) {
                String index = Integer.toString(section.index());
                out.fill(Math.max(0, 3 - index.length()), ' ').text(index).put8(' ');
                page.padded(section.name(), width)
                        .put8(' ')
                        .hex(section.size(), 8)
                        .put8(' ')
                        .hex(section.address(), 16);
                out.put8(' ').text(kindOf(section));
                page.endLine();
            }
        }
    }

    private static String kindOf(Section section) {
        if (section.isCode()) {
            return "TEXT";
        }
        if (section.isAllocated()) {
            return section.type() == Elf.SHT_NOBITS ? "BSS" : "DATA";
        }
        return section.name().startsWith(".debug") ? "DEBUG" : "";
    }

    public void symbols() {
        out.text("\nSYMBOL TABLE:\n");
        List<Symbol> symbols = elf.symbols();
        for (Symbol symbol : symbols.subList(Math.min(1, symbols.size()), symbols.size())) {
            if (!view.shows(symbol.value())) {
                continue;
            }
            boolean common = symbol.section() == Elf.SHN_COMMON;
            boolean scoped = symbol.isInSection() || symbol.section() == Elf.SHN_ABS;
            boolean weak = symbol.binding() == Elf.STB_WEAK;
            out.hex(common ? symbol.size() : symbol.value(), 16).put8(' ');
            out.put8(!scoped || weak ? ' ' : symbol.binding() == Elf.STB_LOCAL ? 'l' : 'g')
                    .put8(weak ? 'w' : ' ');
            out.text(
                    switch (symbol.type()) {
                        case Elf.STT_OBJECT, Elf.STT_COMMON -> "    O ";
                        case Elf.STT_FUNC -> "    F ";
                        case Elf.STT_SECTION -> "   d  ";
                        case Elf.STT_FILE -> "   df ";
                        case Elf.STT_AMDGPU_HSA_KERNEL -> "  i   ";
                        default -> "      ";
                    });
            out.text(
                    symbol.isInSection()
                            ? elf.section(symbol.section()).name()
                            : common ? "*COM*" : scoped ? "*ABS*" : "*UND*");
            out.put8('\t').hex(common ? symbol.value() : symbol.size(), 16);
            out.text(List.of(" ", " .internal ", " .hidden ", " .protected ").get(symbol.visibility()))
                    .text(view.name(symbol.name()));
            page.endLine();
        }
    }

    public void relocations(boolean dynamic) {
        for (Section table : elf.sections()) {
            if (table.isRelocationTable()
                    && table.isAllocated() == dynamic
                    && (dynamic || isWanted(elf.section(table.info())))) {
                out.text(
                        dynamic
                                ? "\nDYNAMIC RELOCATION RECORDS"
                                : "\nRELOCATION RECORDS FOR ["
                                        + elf.section(table.info()).name() + "]:");
                out.text("\nOFFSET           TYPE                     VALUE\n");
                List<Symbol> symbols = table.link() == 0 ? List.of() : elf.symbols(elf.section(table.link()));
                for (Relocation relocation : elf.relocations(table)) {
                    if (!view.shows(relocation.offset())) {
                        continue;
                    }
                    out.hex(relocation.offset(), 16).put8(' ');
                    page.padded(typeName(relocation) + " ", COLUMN_WIDTH)
                            .text(valueOf(relocation, table, symbols, view));
                    page.endLine();
                }
            }
        }
    }

    static String typeName(Relocation relocation) {
        RelocationType type = RelocationType.of(relocation.type());
        return type == null ? "Unknown" : type.elfName();
    }

    static String valueOf(Relocation relocation, Section table, List<Symbol> symbols, View view) {
        int index = relocation.symbolIndex();
        String name = index == 0 || index >= symbols.size()
                ? "*ABS*"
                : view.name(symbols.get(index).name());
        long addend = table.type() == Elf.SHT_RELA ? relocation.addend() : 0;
        return addend == 0
                ? name
                : name + (addend < 0 ? "-0x" + Long.toHexString(-addend) : "+0x" + Long.toHexString(addend));
    }

    public void contents() {
        for (Section section : elf.sections()) {
            if (!isWanted(section) || section.size() == 0 || section.type() == 0) {
                continue;
            }
            out.text("Contents of section " + section.name() + ":\n");
            if (section.type() == Elf.SHT_NOBITS) {
                out.text("<skipping contents of bss section at [")
                        .hex(section.address(), 4)
                        .text(", ");
                out.hex(section.address() + section.size(), 4).text(")>\n");
            }
            rows(elf.contents(section), section.address());
        }
    }

    private void rows(byte[] bytes, long address) {
        for (int row = 0; row < bytes.length; row += BYTES_PER_ROW) {
            out.put8(' ').hex(address + row, 4);
            for (int i = row; i < row + BYTES_PER_ROW; i++) {
                out.fill(i % 4 == 0 ? 1 : 0, ' ');
                if (i < bytes.length) {
                    out.hex(bytes[i] & 0xff, 2);
                } else {
                    out.fill(2, ' ');
                }
            }
            out.fill(2, ' ');
            for (int i = row; i < Math.min(bytes.length, row + BYTES_PER_ROW); i++) {
                page.character(bytes[i]);
            }
            page.endLine();
        }
    }

    public void notes() {
        for (Metadata tree : object.metadata()) {
            tree.printYaml(out.text("\nAMDGPU metadata:\n"));
        }
        for (ElfFile.Note note : elf.notes()) {
            boolean isText = note.owner().equals("AMD")
                    && (note.type() == Elf.NT_AMD_HSA_METADATA || note.type() == Elf.NT_AMD_HSA_ISA_NAME);
            if (isText) {
                out.text(note.type() == Elf.NT_AMD_HSA_METADATA ? "\nHSA metadata:\n" : "\nISA name: ");
                out.text(new String(note.description(), StandardCharsets.UTF_8)
                                .replace("\0", "")
                                .strip())
                        .put8('\n');
            } else if (!note.owner().equals("AMDGPU") || note.type() != Elf.NT_AMDGPU_METADATA) {
                out.text("\nNote of type " + note.type() + " from " + note.owner() + ":\n");
                rows(note.description(), 0);
            }
        }
    }

    private boolean isWanted(Section section) {
        return view.sections.isEmpty() || view.sections.contains(section.name());
    }
}
