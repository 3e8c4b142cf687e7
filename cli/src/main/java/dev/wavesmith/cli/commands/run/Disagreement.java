package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.StoreWatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compares what two builds leave in their buffers, and finds the store at which they part. Builds may order and group
 * their stores differently, so it starts from the elements that differ in the end, and runs both again to watch one.
 */
public final class Disagreement {
    private static final int ELEMENTS_AT_ONCE = 1 << 16;

    /** A build, after its launch. */
    public record Run(CodeLoader code, PreparedLaunch launch) {}

    private record Element(int buffer, int index) {}

    private record Store(Finding.Site site, long bits) {}

    private final Run a;
    private final Run b;
    private final double tolerance;
    private final List<Buffers.Entry> buffers;

    /** For each buffer, the elements that differ. */
    private final List<BitSet> differing = new ArrayList<>();

    private @Nullable Element watched;

    public Disagreement(Run a, Run b, String tolerance) {
        this.a = a;
        this.b = b;
        this.tolerance = ElementType.F64.toReal(ElementType.F64.parse(tolerance));
        this.buffers = a.launch.buffers().all();
        List<Buffers.Entry> others = b.launch.buffers().all();
        for (int i = 0; i < buffers.size(); i++) {
            if (buffers.get(i).buffer().size() != others.get(i).buffer().size()
                    || buffers.get(i).type() != others.get(i).type()) {
                throw new CommandException("the two kernels take their buffers in different orders");
            }
            differing.add(compare(buffers.get(i), others.get(i).buffer()));
        }
    }

    private static ElementType typeOf(Buffers.Entry entry) {
        return entry.type() != null ? entry.type() : entry.buffer().size() % 4 == 0 ? ElementType.U32 : ElementType.U8;
    }

    private BitSet compare(Buffers.Entry entry, Buffer other) {
        ElementType type = typeOf(entry);
        long count = other.size() / type.size;
        if (count > Integer.MAX_VALUE) {
            throw new CommandException("'" + entry.name() + "' has too many elements to compare");
        }
        BitSet found = new BitSet();
        for (long first = 0; first < count; first += ELEMENTS_AT_ONCE) {
            long length = Math.min(ELEMENTS_AT_ONCE, count - first);
            byte[] ofA =
                    entry.buffer().slice(first * type.size, length * type.size).read();
            byte[] ofB = other.slice(first * type.size, length * type.size).read();
            for (int i = Arrays.equals(ofA, ofB) ? ELEMENTS_AT_ONCE : 0; i < length; i++) {
                found.set((int) first + i, !Results.agree(type, type.get(ofB, i), type.get(ofA, i), tolerance));
            }
        }
        return found;
    }

    public boolean exists() {
        return differing.stream().anyMatch(elements -> !elements.isEmpty());
    }

    /** {@code again} sets a build's launch up anew. */
    public String describe(Function<CodeLoader, PreparedLaunch> again) {
        if (!exists()) {
            return "The results agree.\n";
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < buffers.size(); i++) {
            if (!differing.get(i).isEmpty()) {
                long count = buffers.get(i).buffer().size() / typeOf(buffers.get(i)).size;
                text.append(
                        differing.get(i).cardinality() + " of " + count + " elements of " + nameOf(i) + " differ.\n");
            }
        }
        List<Store> ofB = history(again.apply(b.code));
        List<Store> ofA = history(again.apply(a.code));
        if (watched == null) {
            return text + "Neither build stores to them.\n";
        }
        ElementType type = typeOf(buffers.get(watched.buffer));
        // Stores correspond only if there are equally many, and otherwise the last ones decide.
        int index = ofA.size() == ofB.size() ? 0 : Integer.MAX_VALUE;
        while (index < ofA.size() - 1 && Results.agree(type, ofB.get(index).bits, ofA.get(index).bits, tolerance)) {
            index++;
        }
        text.append("The builds first disagree on element " + watched.index + " of " + nameOf(watched.buffer) + ":\n");
        return text + describe("A", a.code, ofA, index, type) + describe("B", b.code, ofB, index, type);
    }

    private String nameOf(int buffer) {
        String name = buffers.get(buffer).name();
        return Data.isNumber(name) ? "argument " + name : "'" + name + "'";
    }

    private static String describe(String build, CodeLoader code, List<Store> stores, int wanted, ElementType type) {
        if (stores.isEmpty()) {
            return code.name() + ": " + build + " never stores to it\n";
        }
        int index = Math.min(wanted, stores.size() - 1);
        Finding.Site site = stores.get(index).site;
        return code.origin(site) + ": " + build + " stores " + type.format(stores.get(index).bits)
                + (stores.size() > 1 ? " (store " + (index + 1) + " of " + stores.size() + " to it)" : "")
                + "\n    0x" + Long.toHexString(site.address()) + ": " + site.instruction()
                + "\n    workgroup " + site.workgroup() + ", work-item " + site.workItem() + "\n";
    }

    /** The stores to the watched element. If none is watched yet, the first differing one that gets a store will be. */
    private List<Store> history(PreparedLaunch prepared) {
        List<Buffers.Entry> entries = prepared.buffers().all();
        List<Store> stores = new ArrayList<>();
        StoreWatch watch = new StoreWatch() {
            @Override
            public boolean wants(long address, int size) {
                for (int i = 0; i < entries.size(); i++) {
                    long offset = address - entries.get(i).buffer().address();
                    if (offset >= 0 && offset < entries.get(i).buffer().size()) {
                        int width = typeOf(entries.get(i)).size;
                        return isWatched(i, (int) (offset / width), (int) ((offset + size - 1) / width));
                    }
                }
                return false;
            }

            @Override
            public void stored(Finding.Site site) {
                if (watched != null) {
                    Buffers.Entry entry = entries.get(watched.buffer);
                    ElementType type = typeOf(entry);
                    byte[] bytes = entry.buffer()
                            .slice((long) watched.index * type.size, type.size)
                            .read();
                    stores.add(new Store(site, type.get(bytes, 0)));
                }
            }
        };
        prepared.module().run(prepared.launch().check(false).watchStores(watch));
        return stores;
    }

    private boolean isWatched(int buffer, int first, int last) {
        for (int index = first; index <= last && watched == null; index++) {
            watched = differing.get(buffer).get(index) ? new Element(buffer, index) : null;
        }
        return watched != null && watched.buffer == buffer && watched.index >= first && watched.index <= last;
    }
}
