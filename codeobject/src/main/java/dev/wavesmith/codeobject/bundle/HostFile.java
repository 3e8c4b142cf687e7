package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.codeobject.Elf;
import java.util.ArrayList;
import java.util.List;

/** Lists the sections of a host's ELF file. Unlike {@code ElfFile}, it reads no more than that, and at any size. */
final class HostFile {
    static final String MAGIC = "\177ELF";

    private HostFile() {}

    static long machine(Span file) {
        return file.number(18, 2);
    }

    /** The sections that have contents and whose names start with one of these. */
    static List<Member> sections(Span file, List<String> prefixes) {
        if (file.number(4, 1) != 2 || file.number(5, 1) != 1) {
            throw file.error("not a 64-bit little-endian ELF file");
        }
        List<Member> sections = new ArrayList<>();
        if (file.number(40, 8) == 0) {
            return sections;
        }
        Span table = file.from(file.number(40, 8));
        // Counts that overflow 16 bits live in the null section's header.
        long count = file.number(60, 2) != 0 ? file.number(60, 2) : table.number(32, 4);
        long namesIndex = file.number(62, 2) != 0xffff ? file.number(62, 2) : table.number(40, 4);
        Span names = contents(file, table.from(namesIndex * Elf.SECTION_HEADER_SIZE));
        long total = 0;
        for (long index = 1; index < count; index++) {
            Span header = table.from(index * Elf.SECTION_HEADER_SIZE);
            Span name = names.from(header.number(0, 4));
            for (String prefix : prefixes) {
                if (name.startsWith(prefix) && header.number(4, 4) != Elf.SHT_NOBITS) {
                    sections.add(new Member(name.textUntil('\0', 0), contents(file, header)));
                    total += header.number(32, 8);
                }
            }
            if (total > file.size()) {
                throw file.error("its sections overlap");
            }
        }
        return sections;
    }

    private static Span contents(Span file, Span header) {
        return file.part(header.number(24, 8), header.number(32, 8));
    }
}
