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

    /** The header of each section, by its number. */
    static List<Span> headers(Span file) {
        if (file.number(4, 1) != 2 || file.number(5, 1) != 1) {
            throw file.error("not a 64-bit little-endian ELF file");
        }
        if (file.number(40, 8) == 0) {
            return List.of();
        }
        Span table = file.from(file.number(40, 8));
        // Counts that overflow 16 bits live in the null section's header.
        long count = file.number(60, 2) != 0 ? file.number(60, 2) : table.number(32, 4);
        List<Span> headers = new ArrayList<>();
        for (long index = 0; index < count; index++) {
            headers.add(table.part(index * Elf.SECTION_HEADER_SIZE, Elf.SECTION_HEADER_SIZE));
        }
        return headers;
    }

    static Span header(Span file, List<Span> headers, long index) {
        if (index >= headers.size()) {
            throw file.error("it refers to section " + index + ", which it does not have");
        }
        return headers.get((int) index);
    }

    static String name(Span file, List<Span> headers, Span header) {
        return nameOnward(file, headers, header).textUntil('\0', 0);
    }

    private static Span nameOnward(Span file, List<Span> headers, Span header) {
        long namesIndex = file.number(62, 2) != 0xffff
                ? file.number(62, 2)
                : headers.get(0).number(40, 4);
        return contents(file, header(file, headers, namesIndex)).from(header.number(0, 4));
    }

    /** The sections that have contents and whose names start with one of these. */
    static List<Member> sections(Span file, List<String> prefixes) {
        List<Span> headers = headers(file);
        List<Member> sections = new ArrayList<>();
        long total = 0;
        for (Span header : headers.subList(Math.min(1, headers.size()), headers.size())) {
            Span name = nameOnward(file, headers, header);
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

    static Span contents(Span file, Span header) {
        return file.part(header.number(24, 8), header.number(32, 8));
    }
}
