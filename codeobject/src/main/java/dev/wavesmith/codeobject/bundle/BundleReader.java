package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.codeobject.FatBinary.Entry;
import dev.wavesmith.codeobject.OffloadBundle;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/** Walks the bundles of a file, which lie one after another, with zeros between, in the file, its sections or its members. */
public final class BundleReader implements Iterator<Entry> {
    private static final String BUNDLE_MAGIC = OffloadBundle.MAGIC;
    static final String OFFLOAD_BINARY_MAGIC = "\020\377\020\255";
    private static final List<String> SECTIONS = List.of(".hip_fatbin", ".llvm.", BUNDLE_MAGIC);

    // What all the compressed bundles of a file may expand to; real ones shrink some tens of times.
    private static final long EXPANDED_BYTES_IN_ANY_FILE = 1 << 28;
    private static final long EXPANDED_BYTES_PER_BYTE = 1000;

    private final Deque<Member> members = new ArrayDeque<>();
    private final Deque<Span> regions = new ArrayDeque<>();
    private final Deque<Entry> ready = new ArrayDeque<>();
    /** For each entry that is ready, the bundle that it is in, or else the image itself. */
    private final Deque<Span> homes = new ArrayDeque<>();

    private Span home;
    private long expandableBytes;
    private int bundle;

    public BundleReader(Span file) {
        home = file;
        expandableBytes = EXPANDED_BYTES_IN_ANY_FILE + EXPANDED_BYTES_PER_BYTE * file.size();
        if (file.startsWith(Archive.MAGIC)) {
            for (Member member : Archive.members(file)) {
                members.add(
                        new Member(member.name(), member.contents().named(file.name() + "(" + member.name() + ")")));
            }
        } else if (!open(file, "")) {
            throw file.error(
                    file.startsWith(HostFile.MAGIC)
                            ? "an ELF file for machine " + HostFile.machine(file) + " with no AMD GPU code in it"
                            : file.startsWith(Archive.THIN_MAGIC)
                                    ? "thin archives are not supported; name the members"
                                    : "not a code object, an offload bundle or a file that holds them");
        }
    }

    /** Queues the device code of a file or an archive's member, and tells whether it has any. */
    private boolean open(Span file, String member) {
        if (new Entry(file.name(), bundle, member, file.firstBytes()).isCodeObject()) {
            ready.add(new Entry(file.name(), bundle++, member, file.bytes()));
            homes.add(file);
        } else if (startsBundle(file)) {
            regions.add(file);
        } else if (file.startsWith(HostFile.MAGIC)) {
            for (Member section : HostFile.sections(file, SECTIONS)) {
                if (section.name().startsWith(BUNDLE_MAGIC)) {
                    add(section.name().substring(BUNDLE_MAGIC.length()), section.contents());
                    homes.add(section.contents());
                } else if (section.name().equals(".hip_fatbin")
                        || section.name().endsWith(".offloading")) {
                    regions.add(section.contents());
                }
            }
            bundle += ready.isEmpty() ? 0 : 1;
        }
        return !regions.isEmpty() || !ready.isEmpty();
    }

    @Override
    public boolean hasNext() {
        while (ready.isEmpty() && !(regions.isEmpty() && members.isEmpty())) {
            Interruption.check();
            if (regions.isEmpty()) {
                Member member = members.removeFirst();
                open(member.contents(), member.name());
                continue;
            }
            Span region = regions.removeFirst().afterZeros();
            if (region.size() > 0) {
                long size = readBundle(region);
                homes.addAll(Collections.nCopies(ready.size(), region.part(0, size)));
                regions.addFirst(region.from(size));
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
        home = homes.removeFirst();
        return ready.removeFirst();
    }

    /** The bytes of the file that hold the last entry. */
    Span home() {
        return home;
    }

    private static boolean startsBundle(Span region) {
        return region.startsWith(BUNDLE_MAGIC)
                || region.startsWith(CompressedBundle.MAGIC)
                || region.startsWith(OFFLOAD_BINARY_MAGIC);
    }

    /** Queues the entries of the bundle that starts a region, and returns the bundle's size. */
    private long readBundle(Span region) {
        if (!startsBundle(region)) {
            throw region.error("bundle " + bundle + " is in an unknown format");
        }
        if (region.startsWith(CompressedBundle.MAGIC)) {
            CompressedBundle compressed = CompressedBundle.expand(region, expandableBytes);
            expandableBytes -= compressed.contents().length;
            readPlain(Span.of(region.name(), compressed.contents()));
            return compressed.size();
        }
        return region.startsWith(BUNDLE_MAGIC) ? readPlain(region) : readOffloadBinary(region);
    }

    private long readPlain(Span region) {
        if (!region.startsWith(BUNDLE_MAGIC)) {
            throw region.error("compressed bundle " + bundle + " does not hold an offload bundle");
        }
        long at = BUNDLE_MAGIC.length() + 8L;
        long end = at;
        for (long left = region.number(at - 8, 8); left != 0; left--) {
            long offset = region.number(at, 8);
            long size = region.number(at + 8, 8);
            long idLength = region.number(at + 16, 8);
            add(region.text(at + 24, idLength), region.part(offset, size));
            at += 24 + idLength;
            end = Math.max(end, Math.max(at, offset + size));
        }
        return end;
    }

    private long readOffloadBinary(Span outer) {
        long version = outer.number(4, 4);
        long size = outer.number(8, 8);
        if (version != 1) {
            throw outer.error("version " + version + " of LLVM's offload binary is not supported");
        }
        Span region = outer.part(0, size);
        long entry = region.number(16, 8);
        Map<String, String> strings = new HashMap<>();
        long pair = region.number(entry + 8, 8);
        for (long left = region.number(entry + 16, 8); left != 0; left--, pair += 16) {
            strings.put(
                    region.textUntil('\0', region.number(pair, 8)), region.textUntil('\0', region.number(pair + 8, 8)));
        }
        String id = strings.getOrDefault("triple", "unknown") + "--" + strings.getOrDefault("arch", "unknown");
        add(id, region.part(region.number(entry + 24, 8), region.number(entry + 32, 8)));
        return size;
    }

    private void add(String id, Span image) {
        ready.add(new Entry(image.name() + "(" + bundle + "." + id + ")", bundle, id, image.bytes()));
    }
}
