package dev.wavesmith.codeobject.link;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.ElfFile.Section;
import dev.wavesmith.codeobject.write.OutputSection;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which input sections are kept, and concatenates them into output sections by name. */
final class SectionMerger {
    /** A section named one of these, a dot and anything goes into the section of that name. */
    private static final List<String> FAMILIES =
            List.of(".text", ".rodata", ".data.rel.ro", ".data", ".bss", ".init_array", ".fini_array");

    private static final long MERGE_FLAGS = Elf.SHF_MERGE | Elf.SHF_STRINGS;
    private static final int LOWEST_PRIORITY = 65536;

    final Padding padding = new Padding();

    private final Map<String, OutputSection> outputs = new LinkedHashMap<>();
    private final Set<String> comdatGroups = new HashSet<>();
    private final List<InputSection> whole = new ArrayList<>();
    private final List<InputSection> mergeable = new ArrayList<>();
    private final List<InputSection> prioritized = new ArrayList<>();

    /** Takes in one object's sections, and returns them by index, with null for those that are dropped. */
    @Nullable
    InputSection[] add(ElfFile file, List<ElfFile.Symbol> symbols) {
        int count = file.sections().size();
        boolean[] dropped = new boolean[count];
        boolean[] relocated = new boolean[count];
        for (Section header : file.sections()) {
            if (header.type() == Elf.SHT_GROUP) {
                dropIfSeen(file, header, symbols, dropped);
            } else if (header.isRelocationTable()) {
                relocated[file.section(header.info()).index()] = true;
            }
        }
        @Nullable InputSection[] inputs = new InputSection[count];
        for (Section header : file.sections()) {
            if (!dropped[header.index()] && isContent(header)) {
                if ((header.flags() & (Elf.SHF_COMPRESSED | Elf.SHF_TLS)) != 0) {
                    throw file.error(
                            "section " + header.name() + " is compressed or thread-local, which is unsupported");
                }
                InputSection input = new InputSection(file, header, outputFor(header), padding);
                inputs[header.index()] = input;
                if (header.type() == Elf.SHT_INIT_ARRAY || header.type() == Elf.SHT_FINI_ARRAY) {
                    prioritized.add(input);
                } else {
                    (isMergeable(header) && !relocated[header.index()] ? mergeable : whole).add(input);
                }
            }
        }
        return inputs;
    }

    /** Copies the contents of every section taken in. */
    void concatenate() {
        if (prioritized.size() > 1) {
            prioritized.sort(Comparator.comparingInt(SectionMerger::priorityOf));
        }
        whole.addAll(prioritized);
        for (InputSection input : whole) {
            input.append();
        }
        Map<OutputSection, Map<ByteBuffer, Integer>> pieces = new HashMap<>();
        for (InputSection input : mergeable) {
            Map<ByteBuffer, Integer> known = pieces.get(input.output);
            if (known == null) {
                known = new HashMap<>();
                pieces.put(input.output, known);
            }
            input.merge(known);
        }
    }

    Collection<OutputSection> outputs() {
        return outputs.values();
    }

    @Nullable
    OutputSection output(String name) {
        return outputs.get(name);
    }

    OutputSection bss() {
        long flags = Elf.SHF_ALLOC | Elf.SHF_WRITE;
        return outputFor(new Section(0, ".bss", Elf.SHT_NOBITS, flags, 0, 0, 0, 0, 0, 1, 0));
    }

    private OutputSection outputFor(Section header) {
        String name = header.name();
        for (String family : FAMILIES) {
            if (name.startsWith(family) && (name.length() == family.length() || name.charAt(family.length()) == '.')) {
                name = family;
                break;
            }
        }
        long flags = header.flags() & ~(Elf.SHF_GROUP | Elf.SHF_LINK_ORDER);
        // Only the end of a writable segment can be left out of the file.
        boolean zeroed = header.type() == Elf.SHT_NOBITS;
        boolean trailing =
                (flags & (Elf.SHF_WRITE | Elf.SHF_EXECINSTR)) == Elf.SHF_WRITE && !name.equals(".data.rel.ro");
        int type = zeroed && !trailing ? Elf.SHT_PROGBITS : header.type();
        OutputSection output = outputs.get(name);
        if (output == null) {
            output = new OutputSection(name, type, flags, header.alignment(), header.entrySize());
            outputs.put(name, output);
        }
        output.flags |= flags;
        output.alignment = Math.max(output.alignment, header.alignment());
        if (output.type != type) {
            output.type = Elf.SHT_PROGBITS;
        }
        if (output.entrySize != header.entrySize()) {
            output.entrySize = 0;
            output.flags &= ~MERGE_FLAGS;
        }
        return output;
    }

    private void dropIfSeen(ElfFile file, Section group, List<ElfFile.Symbol> symbols, boolean[] dropped) {
        ByteBuffer words = file.view(group);
        if (words.limit() < 4 || group.info() < 0 || group.info() >= symbols.size()) {
            throw file.error("section group " + group.index() + " is malformed");
        }
        boolean comdat = (words.getInt(0) & 1) != 0;
        if (comdat && !comdatGroups.add(symbols.get(group.info()).name())) {
            for (int at = 4; at + 4 <= words.limit(); at += 4) {
                dropped[file.section(words.getInt(at)).index()] = true;
            }
        }
    }

    private static boolean isContent(Section header) {
        return switch (header.type()) {
            case 0, Elf.SHT_SYMTAB, Elf.SHT_STRTAB, Elf.SHT_REL, Elf.SHT_RELA, Elf.SHT_GROUP, Elf.SHT_LLVM_ADDRSIG ->
                false;
            default -> (header.flags() & Elf.SHF_EXCLUDE) == 0 && !header.name().equals(".note.GNU-stack");
        };
    }

    private static boolean isMergeable(Section header) {
        return (header.flags() & (Elf.SHF_MERGE | Elf.SHF_WRITE)) == Elf.SHF_MERGE
                && header.type() == Elf.SHT_PROGBITS
                && header.entrySize() > 0
                && header.size() >= header.entrySize()
                && header.size() % header.entrySize() == 0;
    }

    /** The number that ends a name such as {@code .init_array.101}. */
    private static int priorityOf(InputSection input) {
        String name = input.header.name();
        try {
            return Integer.parseInt(name.substring(name.lastIndexOf('.') + 1));
        } catch (NumberFormatException unnumbered) {
            return LOWEST_PRIORITY;
        }
    }
}
