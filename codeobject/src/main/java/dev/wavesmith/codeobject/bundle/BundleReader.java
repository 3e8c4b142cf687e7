package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.codeobject.ElfFile;
import dev.wavesmith.codeobject.FatBinary.Entry;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;

/** Walks the bundles of a file, which lie one after another, with zeros between, in the file or in some of its sections. */
public final class BundleReader implements Iterator<Entry> {
    private static final String BUNDLE_MAGIC = "__CLANG_OFFLOAD_BUNDLE__";
    private static final int OFFLOAD_BINARY_MAGIC = 0xad10ff10;

    private final String name;
    private final Deque<Region> regions = new ArrayDeque<>();
    private final Deque<Entry> ready = new ArrayDeque<>();
    private int bundle;

    public BundleReader(String name, ByteBuffer file) {
        this.name = name;
        if (!ElfFile.isElf(file)) {
            Region whole = new Region(name, file);
            if (!startsBundle(whole)) {
                throw whole.error("not a code object, an offload bundle or a file that holds them");
            }
            regions.add(whole);
            return;
        }
        ElfFile host = ElfFile.read(name, file);
        for (ElfFile.Section section : host.sections()) {
            if (section.name().equals(".hip_fatbin")
                    || section.name().startsWith(".llvm.") && section.name().endsWith(".offloading")) {
                regions.add(new Region(name, host.view(section)));
            } else if (section.name().startsWith(BUNDLE_MAGIC)) {
                add(section.name().substring(BUNDLE_MAGIC.length()), host.view(section));
            }
        }
        if (regions.isEmpty() && ready.isEmpty()) {
            throw host.error("an ELF file for machine " + host.machine() + " with no AMD GPU code in it");
        }
    }

    @Override
    public boolean hasNext() {
        while (ready.isEmpty() && !regions.isEmpty()) {
            Region region = regions.removeFirst().afterZeros();
            if (region.size() > 0) {
                regions.addFirst(region.from(readBundle(region)));
                bundle++;
            }
        }
        return !ready.isEmpty();
    }

    @Override
    public Entry next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return ready.removeFirst();
    }

    private static boolean startsBundle(Region region) {
        return region.startsWith(BUNDLE_MAGIC)
                || region.startsWith(CompressedBundle.MAGIC)
                || region.size() >= 4 && (int) region.number(0, 4) == OFFLOAD_BINARY_MAGIC;
    }

    /** Queues the entries of the bundle that starts a region, and returns the bundle's size. */
    private long readBundle(Region region) {
        if (!startsBundle(region)) {
            throw region.error("bundle " + bundle + " is in an unknown format");
        }
        if (region.startsWith(CompressedBundle.MAGIC)) {
            CompressedBundle compressed = CompressedBundle.expand(region);
            readPlain(new Region(name, ByteBuffer.wrap(compressed.contents())));
            return compressed.size();
        }
        return region.startsWith(BUNDLE_MAGIC) ? readPlain(region) : readOffloadBinary(region);
    }

    private long readPlain(Region region) {
        if (!region.startsWith(BUNDLE_MAGIC)) {
            throw region.error("compressed bundle " + bundle + " does not hold an offload bundle");
        }
        long at = BUNDLE_MAGIC.length() + 8L;
        long end = at;
        for (long left = region.number(at - 8, 8); left != 0; left--) {
            long offset = region.number(at, 8);
            long size = region.number(at + 8, 8);
            long idLength = region.number(at + 16, 8);
            add(region.text(at + 24, idLength), region.slice(offset, size));
            at += 24 + idLength;
            end = Math.max(end, Math.max(at, offset + size));
        }
        return end;
    }

    private long readOffloadBinary(Region outer) {
        long version = outer.number(4, 4);
        long size = outer.number(8, 8);
        if (version != 1) {
            throw outer.error("version " + version + " of LLVM's offload binary is not supported");
        }
        Region region = new Region(name, outer.slice(0, size));
        long entry = region.number(16, 8);
        Map<String, String> strings = new HashMap<>();
        long pair = region.number(entry + 8, 8);
        for (long left = region.number(entry + 16, 8); left != 0; left--, pair += 16) {
            strings.put(
                    region.terminatedText(region.number(pair, 8)), region.terminatedText(region.number(pair + 8, 8)));
        }
        String id = strings.getOrDefault("triple", "unknown") + "--" + strings.getOrDefault("arch", "unknown");
        add(id, region.slice(region.number(entry + 24, 8), region.number(entry + 32, 8)));
        return size;
    }

    private void add(String id, ByteBuffer image) {
        ready.add(new Entry(name + "(" + bundle + "." + id + ")", bundle, id, image));
    }
}
