package dev.wavesmith.codeobject.link;

import dev.wavesmith.codeobject.Elf;
import dev.wavesmith.codeobject.write.OutputSection;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the loader reads: the dynamic symbols, their two hash tables, and the dynamic section that points to them. */
final class DynamicTables {
    private static final int DT_HASH = 4;
    private static final int DT_STRTAB = 5;
    private static final int DT_SYMTAB = 6;
    private static final int DT_RELA = 7;
    private static final int DT_RELASZ = 8;
    private static final int DT_RELAENT = 9;
    private static final int DT_STRSZ = 10;
    private static final int DT_SYMENT = 11;
    private static final int DT_INIT_ARRAY = 25;
    private static final int DT_FINI_ARRAY = 26;
    private static final int DT_INIT_ARRAYSZ = 27;
    private static final int DT_FINI_ARRAYSZ = 28;
    private static final int DT_GNU_HASH = 0x6ffffef5;
    private static final int DT_RELACOUNT = 0x6ffffff9;

    private static final int BLOOM_BITS_PER_SYMBOL = 12;
    private static final int BLOOM_SHIFT = 26;

    private record Entry(LinkSymbol symbol, int nameOffset, int gnuHash) {}

    final OutputSection symbols = new OutputSection(".dynsym", Elf.SHT_DYNSYM, Elf.SHF_ALLOC, 8, Elf.SYMBOL_SIZE);
    final OutputSection dynamic = new OutputSection(".dynamic", Elf.SHT_DYNAMIC, Elf.SHF_ALLOC | Elf.SHF_WRITE, 8, 16);

    private final OutputSection gnuHash = new OutputSection(".gnu.hash", Elf.SHT_GNU_HASH, Elf.SHF_ALLOC, 8, 0);
    private final OutputSection hash = new OutputSection(".hash", Elf.SHT_HASH, Elf.SHF_ALLOC, 4, 4);
    private final OutputSection strings = new OutputSection(".dynstr", Elf.SHT_STRTAB, Elf.SHF_ALLOC, 1, 0);
    private final List<Entry> entries = new ArrayList<>();

    DynamicTables(Collection<LinkSymbol> globals) {
        symbols.link = strings;
        symbols.info = 1;
        dynamic.link = strings;
        gnuHash.link = symbols;
        hash.link = symbols;
        strings.putString("");
        List<Entry> defined = new ArrayList<>();
        for (LinkSymbol symbol : globals) {
            if (symbol.isDynamic()) {
                Entry entry = new Entry(symbol, strings.putString(symbol.name()), gnuHashOf(symbol.name()));
                (symbol.isDefined() ? defined : entries).add(entry);
            }
        }
        addToGnuHashTable(defined);
        for (int i = 0; i < entries.size(); i++) {
            entries.get(i).symbol.dynamicIndex = i + 1;
        }
        writeHashTable();
    }

    List<OutputSection> sections() {
        return List.of(symbols, gnuHash, hash, strings, dynamic);
    }

    /** Fills the tables that hold addresses. Called before the layout too, to give them their sizes. */
    void write(Relocator relocator, @Nullable OutputSection initArray, @Nullable OutputSection finiArray) {
        symbols.contents.truncate(0);
        symbols.contents.fill(Elf.SYMBOL_SIZE, 0);
        for (Entry entry : entries) {
            entry.symbol.writeTo(symbols, entry.nameOffset, entry.symbol.entry.binding());
        }
        dynamic.contents.truncate(0);
        if (relocator.table.size() > 0) {
            put(DT_RELA, relocator.table.address);
            put(DT_RELASZ, relocator.table.size());
            put(DT_RELAENT, Elf.RELA_SIZE);
        }
        if (relocator.relativeCount() > 0) {
            put(DT_RELACOUNT, relocator.relativeCount());
        }
        put(DT_SYMTAB, symbols.address);
        put(DT_SYMENT, Elf.SYMBOL_SIZE);
        put(DT_STRTAB, strings.address);
        put(DT_STRSZ, strings.size());
        put(DT_GNU_HASH, gnuHash.address);
        put(DT_HASH, hash.address);
        if (initArray != null) {
            put(DT_INIT_ARRAY, initArray.address);
            put(DT_INIT_ARRAYSZ, initArray.size());
        }
        if (finiArray != null) {
            put(DT_FINI_ARRAY, finiArray.address);
            put(DT_FINI_ARRAYSZ, finiArray.size());
        }
        put(0, 0);
    }

    private void put(int tag, long value) {
        dynamic.contents.put64(tag).put64(value);
    }

    /** GNU's table covers the defined symbols only, and dictates their order: bucket by bucket. */
    private void addToGnuHashTable(List<Entry> defined) {
        int bucketCount = Math.max(1, defined.size() / 4);
        long[] bloom = new long[Math.max(1, 2 * Integer.highestOneBit(defined.size() * BLOOM_BITS_PER_SYMBOL / 64))];
        List<List<Entry>> buckets = new ArrayList<>();
        for (int i = 0; i < bucketCount; i++) {
            buckets.add(new ArrayList<>());
        }
        for (Entry entry : defined) {
            int code = entry.gnuHash;
            buckets.get(Integer.remainderUnsigned(code, bucketCount)).add(entry);
            bloom[code >>> 6 & bloom.length - 1] |= 1L << (code & 63) | 1L << (code >>> BLOOM_SHIFT);
        }
        gnuHash.contents
                .put32(bucketCount)
                .put32(entries.size() + 1)
                .put32(bloom.length)
                .put32(BLOOM_SHIFT);
        for (long word : bloom) {
            gnuHash.contents.put64(word);
        }
        for (List<Entry> bucket : buckets) {
            gnuHash.contents.put32(bucket.isEmpty() ? 0 : entries.size() + 1);
            entries.addAll(bucket);
        }
        for (List<Entry> bucket : buckets) {
            for (int i = 0; i < bucket.size(); i++) {
                gnuHash.contents.put32(bucket.get(i).gnuHash & ~1 | (i == bucket.size() - 1 ? 1 : 0));
            }
        }
    }

    private void writeHashTable() {
        int count = entries.size() + 1;
        int[] bucketsThenChains = new int[2 * count];
        for (int index = 1; index < count; index++) {
            int bucket = elfHashOf(entries.get(index - 1).symbol.name()) % count;
            bucketsThenChains[count + index] = bucketsThenChains[bucket];
            bucketsThenChains[bucket] = index;
        }
        hash.contents.put32(count).put32(count);
        for (int word : bucketsThenChains) {
            hash.contents.put32(word);
        }
    }

    private static int gnuHashOf(String name) {
        int code = 5381;
        for (byte character : name.getBytes(StandardCharsets.UTF_8)) {
            code = code * 33 + (character & 0xff);
        }
        return code;
    }

    private static int elfHashOf(String name) {
        int code = 0;
        for (byte character : name.getBytes(StandardCharsets.UTF_8)) {
            code = (code << 4) + (character & 0xff);
            code ^= code >>> 24 & 0xf0;
        }
        return code & 0x0fffffff;
    }
}
