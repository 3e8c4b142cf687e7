package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Elf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Lets a part of a section of a host's ELF file change its size, by moving the section to the end of the file. In a
 * program or a library it gets a segment of its own, after all others, and HIP's pointers to its bundles follow it.
 */
final class SectionMover {
    private static final int PT_LOAD = 1;
    private static final int PT_PHDR = 6;
    private static final int PF_R = 4;
    private static final int SEGMENT_HEADER_SIZE = 56;
    private static final int ENTRY_SIZE = 24;
    private static final int MOST_PADDING = 256 << 20;
    private static final int SMALLEST_PAGE = 4096;
    /** It holds a record for each bundle, with which the program registers it: a magic word, a version and a pointer. */
    private static final String WRAPPERS = ".hipFatBinSegment";

    private static final String WRAPPER_MAGIC = "FPIH";

    private final Span file;
    private final List<Span> headers;
    private final int index;
    private final Span header;
    private final Span section;
    private final long oldAddress;
    private final long partEnd;
    private final long growth;
    private final boolean isLinked;
    private final ByteBuffer out;
    private long newAddress;

    private SectionMover(Span file, Span part, int newSize) {
        this.file = file;
        headers = HostFile.headers(file);
        int found = 1;
        while (headers.get(found).number(4, 4) == Elf.SHT_NOBITS
                || !HostFile.contents(file, headers.get(found)).holds(part)) {
            found++;
        }
        index = found;
        header = headers.get(index);
        section = HostFile.contents(file, header);
        isLinked = file.number(16, 2) != Elf.ET_REL;
        oldAddress = isLinked ? header.number(16, 8) : 0;
        newAddress = oldAddress;
        partEnd = part.start() - section.start() + part.size();
        growth = newSize - part.size();
        out = ByteBuffer.wrap(file.toArray()).order(ByteOrder.LITTLE_ENDIAN);
    }

    static byte[] replace(Span file, Span part, byte[] contents) {
        SectionMover mover = new SectionMover(file, part, contents.length);
        return mover.move(mover.section.with(part, contents));
    }

    private byte[] move(byte[] contents) {
        boolean isLoaded = isLinked && (header.number(8, 8) & Elf.SHF_ALLOC) != 0;
        long tailStart = aligned(file.size(), SMALLEST_PAGE);
        ByteSink tail = new ByteSink();
        if (isLoaded) {
            tailStart = addSegment(tail, contents.length);
            moveWrappers();
        }
        if (tailStart + tail.size() + contents.length > Span.LARGEST_COPY) {
            throw file.error(ByteSink.TOO_LARGE);
        }
        for (Span table : headers) {
            long type = table.number(4, 4);
            if (type == Elf.SHT_SYMTAB || type == Elf.SHT_DYNSYM) {
                moveSymbols(HostFile.contents(file, table));
            } else if (type == Elf.SHT_RELA && !isLinked) {
                moveAddends(table);
            }
        }
        put(header, 16, isLinked ? newAddress : header.number(16, 8));
        put(header, 24, tailStart + tail.size());
        put(header, 32, contents.length);
        // No stale copy stays behind for something to find.
        out.put((int) (section.start() - file.start()), new byte[(int) section.size()]);
        return new ByteSink((int) tailStart + tail.size() + contents.length)
                .put(out.array())
                .fill((int) (tailStart - file.size()), 0)
                .put(tail.toArray())
                .put(contents)
                .toArray();
    }

    private static long aligned(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    private void put(Span place, long offset, long value) {
        out.putLong((int) (place.part(offset, 8).start() - file.start()), value);
    }

    private long moved(long address) {
        long offset = address - oldAddress;
        return newAddress + offset + (offset >= partEnd ? growth : 0);
    }

    /**
     * Writes a longer table of segments, which starts the new segment, and returns its offset in the file. In a
     * program that keeps the first segment's distance from its address, by which older kernels find the table.
     */
    private long addSegment(ByteSink table, int size) {
        int count = (int) file.number(56, 2);
        Span old = file.part(file.number(32, 8), (long) count * SEGMENT_HEADER_SIZE);
        long page = SMALLEST_PAGE;
        long bias = 0;
        long end = file.size();
        int lastLoad = -1;
        boolean isProgram = false;
        for (int i = 0; i < count; i++) {
            Span segment = old.from((long) i * SEGMENT_HEADER_SIZE);
            isProgram |= segment.number(0, 4) == PT_PHDR;
            if (segment.number(0, 4) == PT_LOAD) {
                bias = lastLoad < 0 ? segment.number(16, 8) - segment.number(8, 8) : bias;
                end = Math.max(end, segment.number(16, 8) + segment.number(40, 8) - bias);
                page = Math.max(page, Long.highestOneBit(segment.number(48, 8)));
                lastLoad = i;
            }
        }
        long start = aligned(isProgram ? end : file.size(), page);
        if (lastLoad < 0 || start < file.size() || start - file.size() > MOST_PADDING) {
            throw file.error("a larger bundle would need more than 256 MiB of padding to get past its segments");
        }
        long address = aligned(end + bias, page);
        int tableSize = (count + 1) * SEGMENT_HEADER_SIZE;
        long room = aligned(tableSize, SMALLEST_PAGE);
        for (int i = 0; i < count; i++) {
            Span segment = old.part((long) i * SEGMENT_HEADER_SIZE, SEGMENT_HEADER_SIZE);
            if (segment.number(0, 4) == PT_PHDR) {
                putSegment(table, PT_PHDR, start, address, tableSize, 8);
            } else {
                table.put(segment.toArray());
            }
            if (i == lastLoad) {
                putSegment(table, PT_LOAD, start, address, room + size, page);
            }
        }
        table.align(SMALLEST_PAGE);
        out.putLong(32, start).putShort(56, (short) (count + 1));
        newAddress = address + room;
        return start;
    }

    private static void putSegment(ByteSink table, int type, long offset, long address, long size, long alignment) {
        table.put32(type).put32(PF_R).put64(offset).put64(address).put64(address);
        table.put64(size).put64(size).put64(alignment);
    }

    private boolean isInSection(long address) {
        return address >= oldAddress && address - oldAddress < section.size();
    }

    /** A pointer lies in its record, or in the addend of a relocation, or comes from a symbol. */
    private void moveWrappers() {
        Span wrappersHeader = headers.stream()
                .filter(candidate -> HostFile.name(file, headers, candidate).equals(WRAPPERS))
                .findFirst()
                .orElseThrow(() ->
                        file.error("the new bundle is larger, and without a section " + WRAPPERS + " it cannot move"));
        Span wrappers = HostFile.contents(file, wrappersHeader);
        for (long at = 0; at < wrappers.size(); at += ENTRY_SIZE) {
            if (!wrappers.from(at).startsWith(WRAPPER_MAGIC)) {
                throw file.error("the new bundle is larger, and cannot move: " + WRAPPERS + " is in an unknown format");
            }
            if (isInSection(wrappers.number(at + 8, 8))) {
                put(wrappers, at + 8, moved(wrappers.number(at + 8, 8)));
            }
        }
        for (Span table : headers) {
            Span relocations = table.number(4, 4) == Elf.SHT_RELA ? HostFile.contents(file, table) : file.part(0, 0);
            for (long at = 0; at < relocations.size(); at += ENTRY_SIZE) {
                long place = relocations.number(at, 8) - wrappersHeader.number(16, 8);
                long addend = relocations.number(at + 16, 8);
                if (place >= 0
                        && place < wrappers.size()
                        && relocations.number(at + 12, 4) == 0
                        && isInSection(addend)) {
                    put(relocations, at + 16, moved(addend));
                }
            }
        }
    }

    private void moveSymbols(Span symbols) {
        for (long at = 0; at < symbols.size(); at += ENTRY_SIZE) {
            if (symbols.number(at + 6, 2) == index) {
                long value = symbols.number(at + 8, 8);
                long size = symbols.number(at + 16, 8);
                put(symbols, at + 8, moved(value));
                put(symbols, at + 16, moved(value + size) - moved(value));
            }
        }
    }

    /** In an object, a local bundle is named by the section's symbol and an offset. */
    private void moveAddends(Span table) {
        Span relocations = HostFile.contents(file, table);
        Span symbols = HostFile.contents(file, HostFile.header(file, headers, table.number(40, 4)));
        for (long at = 0; at < relocations.size(); at += ENTRY_SIZE) {
            Span symbol = symbols.from(relocations.number(at + 12, 4) * ENTRY_SIZE);
            if (symbol.number(6, 2) == index && (symbol.number(4, 1) & 15) == Elf.STT_SECTION) {
                put(relocations, at + 16, moved(relocations.number(at + 16, 8)));
            }
        }
    }
}
