package dev.wavesmith.assembler.restore;

import dev.wavesmith.assembler.emit.Syntax;
import dev.wavesmith.assembler.restore.Part.Reference;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ElfFile.Relocation;
import dev.wavesmith.codeobject.ElfFile.Section;
import dev.wavesmith.codeobject.ElfFile.Symbol;
import dev.wavesmith.codeobject.KernelDescriptor;
import dev.wavesmith.codeobject.RelocationType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A code object taken apart: the sections that an assembler can make, their symbols, and what refers to what. */
final class Program {
    final CodeObject object;
    final Map<Integer, Part> parts = new LinkedHashMap<>();
    /** Every symbol that the source declares, under a name of its own. */
    final Map<String, Symbol> symbols = new LinkedHashMap<>();
    /** The target of each slot of a linked code object's GOT, by address. */
    final Map<Long, Reference> gotSlots = new HashMap<>();

    private final ElfFile elf;
    private final List<Symbol> renamed = new ArrayList<>();

    Program(CodeObject object) {
        this.object = object;
        elf = object.elf();
        for (Section section : elf.sections()) {
            if (isWrittenInSource(section)) {
                parts.put(section.index(), new Part(section, elf.contents(section)));
            }
        }
        readSymbols();
        for (Section table : elf.sections()) {
            if (table.isRelocationTable() && table.isAllocated() == object.isLinked()) {
                readRelocations(table);
            }
        }
        for (Symbol symbol : symbols.values()) {
            if (object.isLinked() && CodeObject.isDescriptor(symbol)) {
                referToEntry(symbol);
            }
        }
    }

    private boolean isWrittenInSource(Section section) {
        String name = section.name();
        // Linked debug information has lost its relocations, and would describe the old addresses.
        boolean madeOrSpoiltByLinking = name.equals(".got")
                || name.equals(".relro_padding")
                || name.startsWith(".debug_")
                || name.startsWith(".eh_frame");
        return switch (section.type()) {
            case 0,
                    Elf.SHT_SYMTAB,
                    Elf.SHT_STRTAB,
                    Elf.SHT_REL,
                    Elf.SHT_RELA,
                    Elf.SHT_GROUP,
                    Elf.SHT_LLVM_ADDRSIG,
                    Elf.SHT_DYNSYM,
                    Elf.SHT_DYNAMIC,
                    Elf.SHT_HASH,
                    Elf.SHT_GNU_HASH -> false;
            default -> !(object.isLinked() && madeOrSpoiltByLinking);
        };
    }

    private void readSymbols() {
        List<Symbol> all = elf.symbols();
        Map<String, Integer> uses = new HashMap<>();
        for (Symbol symbol : all) {
            if (symbol.binding() != Elf.STB_LOCAL) {
                uses.put(symbol.name(), 1);
            }
        }
        for (Symbol original : all) {
            Symbol symbol = original;
            // Local symbols of different objects may share a name.
            while (symbol.binding() == Elf.STB_LOCAL
                    && symbol.type() != Elf.STT_SECTION
                    && !symbol.name().isEmpty()
                    && uses.merge(symbol.name(), 1, Integer::sum) > 1) {
                String name = symbol.name() + "." + uses.get(symbol.name());
                symbol = new Symbol(
                        name,
                        symbol.binding(),
                        symbol.type(),
                        symbol.visibility(),
                        symbol.section(),
                        symbol.value(),
                        symbol.size());
            }
            renamed.add(symbol);
            Part part = symbol.isInSection() ? parts.get(symbol.section()) : null;
            if (symbol.name().isEmpty() || symbol.type() == Elf.STT_SECTION || symbol.isInSection() && part == null) {
                continue;
            }
            symbols.put(symbol.name(), symbol);
            if (part != null) {
                long offset = offsetOf(symbol);
                if (offset < 0 || offset > part.size()) {
                    throw elf.error("symbol " + symbol.name() + " lies outside its section");
                }
                part.symbols.computeIfAbsent(offset, at -> new ArrayList<>()).add(symbol);
            }
        }
    }

    long offsetOf(Symbol symbol) {
        return symbol.value() - elf.section(symbol.section()).address();
    }

    private void readRelocations(Section table) {
        List<Symbol> targets =
                !object.isLinked() ? renamed : table.link() == 0 ? List.of() : elf.symbols(elf.section(table.link()));
        for (Relocation relocation : elf.relocations(table)) {
            RelocationType type = RelocationType.of(relocation.type());
            if (type == RelocationType.NONE) {
                continue;
            }
            int index = relocation.symbolIndex();
            Reference reference;
            if (type == RelocationType.RELATIVE64) {
                reference = referenceTo(RelocationType.ABS64, relocation.addend(), 0);
            } else if (type == null || index == 0 || index >= targets.size()) {
                throw elf.error(
                        "the relocation at 0x" + Long.toHexString(relocation.offset()) + " has no form in assembly");
            } else if (targets.get(index).type() == Elf.STT_SECTION) {
                reference = new Reference(type, null, partOf(targets.get(index).section()), relocation.addend());
            } else {
                reference = new Reference(type, targets.get(index).name(), null, relocation.addend());
            }
            Part part = object.isLinked() ? partAt(relocation.offset(), false) : parts.get(table.info());
            if (part == null) {
                gotSlots.put(relocation.offset(), reference);
                continue;
            }
            long offset = relocation.offset() - part.header.address();
            if (offset < 0 || offset > part.bytes.length - reference.type().size()) {
                throw elf.error("a relocation lies outside " + part.header.name());
            }
            part.references.put(offset, reference);
        }
    }

    private Part partOf(int section) {
        Part part = parts.get(section);
        if (part == null) {
            throw elf.error("a relocation refers to a section that assembly cannot name");
        }
        return part;
    }

    private void referToEntry(Symbol descriptor) {
        long entry = descriptor.value() + object.descriptorAt(descriptor).entryOffset();
        int position = KernelDescriptor.ENTRY_OFFSET_POSITION;
        partOf(descriptor.section())
                .references
                .put(offsetOf(descriptor) + position, referenceTo(RelocationType.REL64, entry, position));
    }

    private Reference referenceTo(RelocationType type, long address, long addend) {
        Part part = partAt(address, true);
        if (part == null) {
            throw elf.error("the address 0x" + Long.toHexString(address) + " lies in no section");
        }
        return new Reference(type, null, part, address - part.header.address() + addend);
    }

    /** The loaded part that holds an address of a linked code object or, if asked, failing that one that ends there. */
    @Nullable
    Part partAt(long address, boolean orEnding) {
        Part ending = null;
        for (Part part : parts.values()) {
            long offset = address - part.header.address();
            if (part.header.isAllocated() && offset >= 0 && offset < part.size()) {
                return part;
            }
            ending = orEnding && part.header.isAllocated() && offset == part.size() ? part : ending;
        }
        return ending;
    }

    /** A name for a place that leaves relocations as they are: a symbol's if that is safe, else a local label's. */
    String nameOf(Part part, long offset) {
        for (Symbol symbol : part.symbols.getOrDefault(offset, List.of())) {
            if (symbol.binding() == Elf.STB_LOCAL || object.isLinked() && symbol.visibility() != Elf.STV_DEFAULT) {
                return Syntax.name(symbol.name());
            }
        }
        return part.label(offset);
    }

    /** A reference as text, with {@code bias} taken off its addend; that part counts distance, and picks no place. */
    String expression(Reference reference, long bias) {
        long addend = reference.addend() - bias;
        String name = Syntax.name(String.valueOf(reference.symbol()));
        Part part = reference.part();
        if (part != null) {
            long offset = Math.max(0, Math.min(addend, part.size()));
            name = nameOf(part, offset);
            addend -= offset;
        }
        RelocationType type = reference.type();
        String specifier = type.specifier().isEmpty() || type == RelocationType.ABS64 ? "" : "@" + type.specifier();
        return name + specifier + (addend == 0 ? "" : addend < 0 ? Long.toString(addend) : "+" + addend);
    }
}
