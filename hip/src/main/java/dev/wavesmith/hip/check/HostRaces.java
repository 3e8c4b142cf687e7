package dev.wavesmith.hip.check;

import dev.wavesmith.hip.process.BadAddress;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Footprint;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.HostFunction;
import dev.wavesmith.hip.runtime.KernelLaunch;
import dev.wavesmith.hip.runtime.Reporter;
import dev.wavesmith.hip.runtime.Watcher;
import dev.wavesmith.hip.runtime.Work;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the host using pinned, managed or registered memory between issuing work on it and learning that the work has
 * ended. It looks at the memory whenever work is issued, starts or is settled, so it needs no signal handler.
 */
public final class HostRaces implements Watcher {
    /** A watch keeps a copy of its block. */
    private static final long LARGEST_WATCHED = 1 << 28;

    /** What the host did to a block, after this much work had been issued. */
    private record Sighting(long issued, Block block, HostWatch.Activity activity) {}

    private final Gpu gpu;
    private final Map<Block, HostWatch> watches = new LinkedHashMap<>();
    private final List<Sighting> sightings = new ArrayList<>();
    private final Set<Work> running = new HashSet<>();
    private long lastLook;

    public HostRaces(Gpu gpu) {
        this.gpu = gpu;
    }

    @Override
    public void issued(Work work) {
        if (look()) {
            lastLook = work.issued;
        }
        for (long pointer : work.operation.pointers()) {
            Block block = gpu.blocks.find(pointer);
            if (block == null || !block.isHostVisible()) {
                continue;
            }
            if (block.size > LARGEST_WATCHED) {
                gpu.reporter.warn("host memory of more than 256 MiB in one piece is not checked for host races");
                continue;
            }
            try {
                watches.computeIfAbsent(block, unused -> new HostWatch(gpu.process, block))
                        .users
                        .add(work);
            } catch (CancellationException ended) {
                return;
            }
        }
    }

    @Override
    public void starting(Work work) {
        look();
        running.add(work);
    }

    @Override
    public void finished(Work work) {
        if (!running.remove(work)) {
            return;
        }
        for (HostWatch watch : watches.values()) {
            if (work.operation instanceof HostFunction) {
                // What a callback does is in its stream's order.
                activityOf(watch);
            }
            for (Footprint.Span span : work.footprint.written()) {
                watch.accept(span.start(), span.end());
            }
        }
        for (Sighting sighting : sightings) {
            compare(work, sighting);
        }
    }

    @Override
    public void settling() {
        look();
    }

    @Override
    public void settled() {
        long oldest = Long.MAX_VALUE;
        for (HostWatch watch : watches.values()) {
            watch.users.removeIf(Work::isSettled);
            if (!watch.users.isEmpty()) {
                oldest = Math.min(oldest, watch.users.iterator().next().issued);
            }
        }
        watches.values().removeIf(watch -> watch.users.isEmpty());
        long needed = oldest;
        sightings.removeIf(sighting -> sighting.issued < needed);
    }

    /** While work runs, its writes could not be told from the host's; a later look then sees the host's. */
    private boolean look() {
        if (!running.isEmpty()) {
            return false;
        }
        for (HostWatch watch : watches.values()) {
            HostWatch.Activity activity = activityOf(watch);
            if (!activity.written().isEmpty() || !activity.touched().isEmpty()) {
                Sighting sighting = new Sighting(lastLook, watch.block, activity);
                sightings.add(sighting);
                for (Work user : watch.users) {
                    compare(user, sighting);
                }
            }
        }
        lastLook = gpu.scheduler.issued();
        return true;
    }

    private static HostWatch.Activity activityOf(HostWatch watch) {
        try {
            if (!watch.block.isGone()) {
                return watch.look();
            }
        } catch (BadAddress | CancellationException ended) {
            // The process is gone, and does no more.
        }
        return new HostWatch.Activity(List.of(), List.of());
    }

    private void compare(Work work, Sighting sighting) {
        if (work.issued > sighting.issued || !work.isDone()) {
            return;
        }
        List<Footprint.Span> changes = sighting.activity.written();
        List<Footprint.Span> written = plain(work.footprint.written());
        // A host may well poll what a running kernel writes. A kernel that had not even started is another matter.
        boolean readsCount = work.wasAwaited || !(work.operation instanceof KernelLaunch);
        if (!report(work, "reads", "changes", sighting, Footprint.overlap(plain(work.footprint.read()), changes))
                && !report(work, "writes", "changes", sighting, Footprint.overlap(written, changes))
                && readsCount) {
            report(work, "writes", "uses", sighting, cover(work.footprint.written(), sighting.activity.touched()));
        }
    }

    /** Atomics are how a kernel and the host talk while it runs. */
    private static List<Footprint.Span> plain(List<Footprint.Span> spans) {
        return spans.stream().filter(span -> !span.atomic()).toList();
    }

    /** A granule that is written from end to end. Of any other, the host may have used just the rest. */
    private static Footprint.@Nullable Overlap cover(List<Footprint.Span> written, List<Footprint.Span> granules) {
        int next = 0;
        for (Footprint.Span granule : granules) {
            while (next < written.size() && written.get(next).end() <= granule.start()) {
                next++;
            }
            long covered = granule.start();
            for (int i = next; i < written.size() && written.get(i).start() <= covered; i++) {
                covered = Math.max(covered, written.get(i).end());
                if (covered >= granule.end()) {
                    return new Footprint.Overlap(written.get(next), granule, granule.start());
                }
            }
        }
        return null;
    }

    private boolean report(
            Work work, String verb, String hostsVerb, Sighting sighting, Footprint.@Nullable Overlap overlap) {
        if (overlap != null) {
            Reporter.Party party = work.party(overlap.one().site());
            gpu.reporter.report(
                    "host-race",
                    party.name() + " " + verb + " " + sighting.block.describe(overlap.address()) + ", and the host "
                            + hostsVerb + " that memory without waiting for it",
                    party,
                    null,
                    "");
        }
        return overlap != null;
    }
}
