package dev.wavesmith.codeobject.write;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.codeobject.Elf;
import org.jspecify.annotations.Nullable;

/** A section on its way into an ELF file: its header's fields and its bytes. */
public final class OutputSection {
    public final String name;
    public int type;
    public long flags;
    public long alignment;
    public long entrySize;
    public ByteSink contents = new ByteSink(0);
    /** The size of a NOBITS section, which has no contents. */
    public long reservedSize;

    public @Nullable OutputSection link;
    public int info;
    public int index;
    public long address;
    /** The position in the file; left negative, the writer chooses it. */
    public long offset = -1;

    public OutputSection(String name, int type, long flags, long alignment, long entrySize) {
        this.name = name;
        this.type = type;
        this.flags = flags;
        this.alignment = Math.max(1, alignment);
        this.entrySize = entrySize;
    }

    public long size() {
        return type == Elf.SHT_NOBITS ? reservedSize : contents.size();
    }

    public boolean has(long flag) {
        return (flags & flag) != 0;
    }

    /** Appends an entry to a symbol table. */
    public void putSymbol(
            int nameOffset, int binding, int symbolType, int visibility, int section, long value, long size) {
        contents.put32(nameOffset)
                .put8(binding << 4 | symbolType)
                .put8(visibility)
                .put16(section);
        contents.put64(value).put64(size);
    }

    /** Appends a name to a string table, and returns its offset. */
    public int putString(String text) {
        if (contents.size() == 0) {
            contents.put8(0);
        }
        if (text.isEmpty()) {
            return 0;
        }
        int start = contents.size();
        contents.text(text).put8(0);
        return start;
    }
}
