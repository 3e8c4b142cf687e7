package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Enters a workgroup's accesses to global memory in the {@link Shadow}, has each judged against those before it, and
 * passes on what atomic reads learn.
 */
final class GlobalRaces {
    private static final int CACHE_BITS = 8;
    private static final int FEWEST_PREFETCHED = 8;

    /** The shadow of a smaller region stays in the host's cache. */
    private static final int CACHED_BYTES = 128 << 10;

    /** A range that an atomic read covered. */
    private record Watched(Shadow.Page page, int from, int to) {}

    private final Checks checks;
    private final Reporter reporter;
    private final Ordering ordering;
    private final Visibility visibility;
    private final ScalarLoadCheck scalarLoads;
    private final Shadow.@Nullable Directory[] recent = new Shadow.Directory[1 << CACHE_BITS];
    private final List<Watched> watched = new ArrayList<>();
    private final @Nullable Object[] touched = new Object[3 * Long.SIZE];

    /** Keeps HotSpot from dropping the reads of {@link #prefetch}. */
    @SuppressWarnings("UnusedVariable")
    private int touchedSum;

    GlobalRaces(Reporter reporter, Ordering ordering, ScalarLoadCheck scalarLoads) {
        this.checks = reporter.checks;
        this.reporter = reporter;
        this.ordering = ordering;
        this.scalarLoads = scalarLoads;
        this.visibility = new Visibility(checks, ordering);
    }

    void accessing(
            Wave wave,
            StepFacts facts,
            Access access,
            Region region,
            int[] offsets,
            long lanes,
            Ranges ranges,
            @Nullable InFlight copy) {
        if (access.kind() == Access.Kind.LOAD && !facts.isScalar && !facts.reach.covers(checks.caches.across)) {
            ordering.loading(wave);
        }
        Visit visit = new Visit(wave, facts, access, region, offsets, lanes, ranges.count > 1);
        visit.copy = copy;
        if (ranges.count >= FEWEST_PREFETCHED && region.size > CACHED_BYTES) {
            prefetch(region, ranges);
        }
        int run = 0;
        long next = region.base + ranges.starts[0];
        while (run < ranges.count) {
            Shadow.Page page = page(next >>> Shadow.PAGE_SHIFT);
            if (page == null) {
                checks.giveUp("global races were not checked in full: the Java heap is too small for these buffers");
                return;
            }
            long start = page.index << Shadow.PAGE_SHIFT;
            synchronized (page) {
                while (run < ranges.count && next >>> Shadow.PAGE_SHIFT == page.index) {
                    long end = region.base + ranges.ends[run];
                    visit.enter(page, (int) (next - start), (int) Math.min(Shadow.PAGE, end - start));
                    if (end > start + Shadow.PAGE) {
                        next = start + Shadow.PAGE;
                    } else if (++run < ranges.count) {
                        next = region.base + ranges.starts[run];
                    }
                }
            }
        }
    }

    /**
     * Touches the cells of a scattered access and what they hold, so that the host's cache misses overlap. Under the
     * locks they would come one by one. Nothing depends on what it reads, so it needs none.
     */
    private void prefetch(Region region, Ranges ranges) {
        int count = 0;
        for (int run = 0; run < ranges.count; run++) {
            long address = region.base + ranges.starts[run];
            Shadow.Page page = page(address >>> Shadow.PAGE_SHIFT);
            if (page != null) {
                int offset = (int) address & (Shadow.PAGE - 1);
                @Nullable History[] writes = page.writes;
                @Nullable Event[] reads = page.reads;
                int slot = offset * reads.length >> Shadow.PAGE_SHIFT;
                touched[count++] = writes[offset * writes.length >> Shadow.PAGE_SHIFT];
                touched[count++] = reads[slot & ~1];
                touched[count++] = reads[slot | 1];
            }
        }
        for (int i = 0; i < count; i++) {
            if (touched[i] instanceof Event event) {
                touchedSum += event.actor.wave();
            }
        }
    }

    private Shadow.@Nullable Page page(long index) {
        long number = index >>> Shadow.DIRECTORY_SHIFT;
        int slot = (int) (number * 0x9e3779b97f4a7c15L >>> -CACHE_BITS);
        Shadow.Directory directory = recent[slot];
        if (directory == null || directory.index != number) {
            directory = checks.shadow.directory(number);
            recent[slot] = directory;
        }
        return directory.page(index);
    }

    /** Another thread's store may have come between the look at the shadow and the read itself. */
    void afterRead(Wave wave, StepFacts facts) {
        if (watched.isEmpty()) {
            return;
        }
        Event.Actor actor = ordering.of(wave.index).actor;
        for (Watched range : watched) {
            synchronized (range.page) {
                for (int cell = range.from >> range.page.shift; cell < range.to >> range.page.shift; cell++) {
                    History write = range.page.writes[cell];
                    if (write != null && !Event.headOf(write).actor.equals(actor)) {
                        ordering.read(wave, facts, write);
                    }
                }
            }
        }
        watched.clear();
    }

    /** One access on its way through the cells. */
    private final class Visit {
        private final Wave wave;
        private final StepFacts facts;
        private final Access access;
        private final Region region;
        private final int[] offsets;
        private final long lanes;
        private final boolean isScattered;
        private final Ordering.Party party;

        private @Nullable InFlight copy;
        private @Nullable Event event;

        /** The last event that was found to be no trouble. */
        private @Nullable Event cleared;

        private History.@Nullable Link lastLink;

        Visit(Wave wave, StepFacts facts, Access access, Region region, int[] offsets, long lanes, boolean scattered) {
            this.wave = wave;
            this.facts = facts;
            this.access = access;
            this.region = region;
            this.offsets = offsets;
            this.lanes = lanes;
            this.isScattered = scattered;
            this.party = ordering.of(wave.index);
        }

        private Event event() {
            if (event == null) {
                event = ordering.event(wave, facts, access);
                event.copy = copy;
                event.placeLanes(wave, region, offsets, lanes);
            }
            return event;
        }

        void enter(Shadow.Page page, int from, int to) {
            page.fit(from, to);
            boolean returns = access.kind() == Access.Kind.LOAD || access.kind() == Access.Kind.RETURNING_ATOMIC;
            boolean learns = returns && facts.isMarked;
            for (int cell = from >> page.shift; cell < to >> page.shift; cell++) {
                History chain = page.writes[cell];
                if (chain != null) {
                    Event write = Event.headOf(chain);
                    compare(write, page, cell);
                    boolean isOthers = !write.actor.equals(party.actor);
                    // A chain that ends in an own atomic may still hold news.
                    if (returns && (isOthers || chain instanceof History.Link) && (learns || facts.polls())) {
                        ordering.read(wave, facts, chain);
                    }
                }
                if (access.writes()) {
                    write(page, cell, chain);
                } else {
                    read(page.reads, 2 * cell);
                }
            }
            if (learns) {
                watched.add(new Watched(page, from, to));
            }
        }

        private void write(Shadow.Page page, int cell, @Nullable History chain) {
            for (int slot = 2 * cell; slot < 2 * cell + 2; slot++) {
                Event read = page.reads[slot];
                if (read != null) {
                    compare(read, page, cell);
                }
            }
            for (int slot = 2 * cell; slot < 2 * cell + 2 && !facts.isMarked; slot++) {
                Event read = page.reads[slot];
                page.reads[slot] = read != null && read.facts.isMarked ? read : null;
            }
            page.writes[cell] = access.isAtomic() && chain != null ? extended(chain) : event();
        }

        /** An atomic passes on the releases before it. It stands for the last one too, if that was its own wave's. */
        private History extended(History chain) {
            History older = chain;
            if (Event.headOf(chain).actor.equals(party.actor)) {
                older = chain instanceof History.Link link ? link.older : History.NONE;
            } else if (!checks.mayLink(isScattered && access.kind() == Access.Kind.ATOMIC)) {
                older = History.LOST;
            }
            if (older.equals(History.NONE)) {
                return event();
            }
            if (lastLink == null || !lastLink.older.equals(older)) {
                lastLink = new History.Link(event(), older);
            }
            return lastLink;
        }

        /** Keeps the two readers that a write is least likely to be ordered after. */
        private void read(@Nullable Event[] reads, int slot) {
            Event first = reads[slot];
            Event second = reads[slot + 1];
            if (first == null || precedes(first)) {
                reads[slot] = event();
            } else if (second == null
                    || precedes(second)
                    || (second.actor.group() == first.actor.group() && first.actor.group() != party.actor.group())) {
                reads[slot + 1] = event();
            }
        }

        private boolean precedes(Event read) {
            return read.actor.group() == party.actor.group()
                    && (read.actor.wave() == wave.index
                            || read.time <= party.outlook.ordered().get(read.actor.wave(), Knowledge.TIME));
        }

        private void compare(Event earlier, Shadow.Page page, int cell) {
            if (earlier.equals(cleared)
                    || (earlier.actor.equals(party.actor)
                            && !facts.isScalar
                            && copy == null
                            && earlier.facts.copies == null)) {
                return;
            }
            if (access.isAtomic() && earlier.facts.equals(facts) && facts.reach.covers(checks.caches.across)) {
                return;
            }
            Step load = !access.writes() && earlier.access.isAtomic()
                    ? facts.step
                    : access.isAtomic() && !earlier.access.writes() ? earlier.facts.step : null;
            Visibility.Verdict verdict = reporter.hasRaced(facts.step, load)
                    ? null
                    : visibility.judge(earlier, party, facts, access, isFlag(page, cell));
            if (verdict == null) {
                cleared = earlier;
                return;
            }
            long address = (page.index << Shadow.PAGE_SHIFT) + ((long) cell << page.shift);
            int start = (int) (address - region.base);
            int end = start + (1 << page.shift);
            boolean bothStore = access.kind() == Access.Kind.STORE && earlier.access.kind() == Access.Kind.STORE;
            if (bothStore && earlier.actor.group() == party.actor.group() && !changes(start, end)) {
                return;
            }
            int lane = Ranges.laneAt(offsets, lanes, access.size(), start);
            Report report = new Report(
                    verdict.kind(),
                    access + " at offset " + region.wholeOffset(start) + " of " + region.name + " " + verdict.text(),
                    Position.of(wave, lane),
                    earlier.position(address));
            if (facts.isScalar && !access.writes() && load == null) {
                scalarLoads.reportIfUsed(wave, facts, start - offsets[lane], end - offsets[lane], report);
            } else {
                reporter.reportRace(report, load);
            }
        }

        private boolean isFlag(Shadow.Page page, int cell) {
            Event first = page.reads[2 * cell];
            Event second = page.reads[2 * cell + 1];
            return (first != null && first.facts.isMarked) || (second != null && second.facts.isMarked);
        }

        /** Whether the store gives any of these bytes another value. */
        private boolean changes(int start, int end) {
            for (int offset = start; offset < end && StoredBytes.areKnown(access); offset++) {
                int lane = Ranges.laneAt(offsets, lanes, access.size(), offset);
                if (StoredBytes.get(wave, access, lane, offset - offsets[lane]) != region.get(offset, 1)) {
                    return true;
                }
            }
            return !StoredBytes.areKnown(access);
        }
    }
}
