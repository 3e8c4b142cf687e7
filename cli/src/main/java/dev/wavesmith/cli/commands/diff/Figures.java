package dev.wavesmith.cli.commands.diff;

import dev.wavesmith.base.Demangler;
import dev.wavesmith.codeobject.KernelResources;
import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.Statistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The tables that compare two builds of a function, and their launches. */
public final class Figures {
    private final Table table = new Table();

    public Figures(Listing a, Listing b) {
        String name = Demangler.demangle(a.name());
        table.heading(a.name().equals(b.name()) ? name : name + " and " + Demangler.demangle(b.name()));
        table.row("target", a.target(), b.target());
        if (a.resources() != null && b.resources() != null) {
            addResources(a.resources(), b.resources());
        }
        table.row("instructions", a, b, listing -> listing.rows().size());
        table.row(
                "code bytes",
                a,
                b,
                listing -> listing.rows().stream().mapToLong(Listing.Row::size).sum());
        addLoops(a.loops(), b.loops());
    }

    private void addResources(KernelResources a, KernelResources b) {
        table.row("lanes in a wave", a, b, KernelResources::waveSize);
        table.row("VGPRs", a, b, KernelResources::vgprs);
        table.row("AGPRs", a, b, KernelResources::agprs);
        table.row("SGPRs", a, b, KernelResources::sgprs);
        table.row("spills", a, b, kernel -> kernel.vgprSpills() + kernel.sgprSpills());
        table.row("LDS bytes", a, b, KernelResources::ldsBytes);
        table.row("scratch bytes", a, b, KernelResources::scratchBytes);
        if (a.namedBarriers() + b.namedBarriers() > 0) {
            table.row("named barriers", a, b, KernelResources::namedBarriers);
        }
        if (!a.clusterSize().isEmpty() || !b.clusterSize().isEmpty()) {
            table.row(
                    "workgroups in a cluster",
                    a,
                    b,
                    kernel -> kernel.clusterSize().stream().reduce(1L, (x, y) -> x * y));
        }
        table.row("waves per SIMD", a, b, kernel -> kernel.occupancy().waves());
        String limitOfA = a.occupancy().limit().label();
        String limitOfB = b.occupancy().limit().label();
        if (!limitOfA.isEmpty() || !limitOfB.isEmpty()) {
            table.row("limited by", limitOfA.isEmpty() ? "-" : limitOfA, limitOfB.isEmpty() ? "-" : limitOfB);
        }
    }

    /** Loops pair up in their order if they nest alike, and otherwise by their source lines. */
    private void addLoops(List<Listing.Loop> inA, List<Listing.Loop> inB) {
        boolean alike = depths(inA).equals(depths(inB));
        List<Listing.Loop> unpaired = new ArrayList<>(inB);
        for (Listing.Loop loop : inA) {
            Listing.Loop partner = unpaired.stream()
                    .filter(other -> alike
                            || (loop.line().equals(other.line())
                                    && (!loop.line().isEmpty() || loop.depth() == other.depth())))
                    .findFirst()
                    .orElse(null);
            unpaired.remove(partner);
            addLoop(loop, loop, partner);
        }
        unpaired.forEach(loop -> addLoop(loop, null, loop));
    }

    private static List<Integer> depths(List<Listing.Loop> loops) {
        return loops.stream().map(Listing.Loop::depth).toList();
    }

    private void addLoop(Listing.Loop named, Listing.@Nullable Loop a, Listing.@Nullable Loop b) {
        String place =
                named.line().isEmpty() ? "0x" + Long.toHexString(named.header().address()) : named.line();
        table.heading("Loop at " + place + ", depth " + named.depth()
                + (a == null ? ", only in B" : b == null ? ", only in A" : ""));
        List<Listing.Row> rowsOfA = a == null ? List.of() : a.rows();
        List<Listing.Row> rowsOfB = b == null ? List.of() : b.rows();
        for (Statistics.Category category : Statistics.Category.values()) {
            String name = category.name()
                    .toLowerCase(Locale.ROOT)
                    .replace('_', ' ')
                    .replace("alu", "ALU")
                    .replace("lds", "LDS");
            table.row(
                    name,
                    rowsOfA,
                    rowsOfB,
                    rows -> rows.stream()
                            .filter(row -> row.category() == category)
                            .count());
        }
    }

    public boolean differ() {
        return table.differs();
    }

    @Override
    public String toString() {
        return table.toString();
    }

    public static String ofLaunches(Counters a, Counters b) {
        Table table = new Table();
        table.heading("The launch");
        table.row("instructions executed", a, b, total -> total.get(Measure.EXECUTIONS));
        table.row("estimated cycles", a, b, total -> total.get(Measure.ESTIMATED_CYCLES));
        table.row("cycles of LDS bank conflicts", a, b, total -> total.get(Measure.LDS_BANK_CONFLICTS));
        table.row("both together", a, b, Counters::heat);
        table.row("global bytes", a, b, total -> total.get(Measure.GLOBAL_READ) + total.get(Measure.GLOBAL_WRITTEN));
        table.row("bytes of the cache lines touched", a, b, total -> total.get(Measure.CACHE_LINE_BYTES));
        table.row("LDS bytes", a, b, total -> total.get(Measure.LDS_READ) + total.get(Measure.LDS_WRITTEN));
        table.row("scratch bytes", a, b, total -> total.get(Measure.SCRATCH_READ) + total.get(Measure.SCRATCH_WRITTEN));
        return table.toString();
    }
}
