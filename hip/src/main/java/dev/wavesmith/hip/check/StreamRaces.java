package dev.wavesmith.hip.check;

import dev.wavesmith.hip.runtime.Acquire;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Footprint;
import dev.wavesmith.hip.runtime.Gpu;
import dev.wavesmith.hip.runtime.Release;
import dev.wavesmith.hip.runtime.Reporter;
import dev.wavesmith.hip.runtime.Watcher;
import dev.wavesmith.hip.runtime.Work;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds two pieces of work that use the same bytes, one of them writing, with nothing to order them. The order in which
 * they happened to run plays no part. The host counts as one thread, since what orders its threads cannot be seen.
 */
public final class StreamRaces implements Watcher {
    private final Gpu gpu;

    /** For unfinished work, in the order of issue: the last work of each other lane that it comes after. */
    private final Map<Work, Map<Object, Work>> unfinished = new LinkedHashMap<>();

    /** The same for finished work that later work may still come after. */
    private final Map<Work, Map<Object, Work>> unsettled = new HashMap<>();

    /** By lane, oldest first: finished work that something may yet race with. */
    private final Map<Object, Deque<Work>> history = new LinkedHashMap<>();

    public StreamRaces(Gpu gpu) {
        this.gpu = gpu;
    }

    @Override
    public void issued(Work work) {
        Map<Object, Work> clock = new HashMap<>(2);
        for (Work predecessor : work.predecessors()) {
            advance(clock, predecessor);
            Map<Object, Work> earlier = (predecessor.isDone() ? unsettled : unfinished).get(predecessor);
            if (earlier != null) {
                earlier.values().forEach(known -> advance(clock, known));
            }
        }
        unfinished.put(work, clock);
    }

    private static void advance(Map<Object, Work> clock, Work known) {
        if (!known.isSettled()) {
            clock.merge(known.lane, known, (one, other) -> one.issued > other.issued ? one : other);
        }
    }

    @Override
    public void finished(Work work) {
        Map<Object, Work> clock = Objects.requireNonNull(unfinished.remove(work));
        unsettled.put(work, clock);
        if (work.footprint == Footprint.NONE) {
            return;
        }
        history.forEach((lane, past) -> {
            Work known = clock.get(lane);
            for (Iterator<Work> back = past.descendingIterator(); lane != work.lane && back.hasNext(); ) {
                Work other = back.next();
                if (other.settled < work.issued || (known != null && other.issued <= known.issued)) {
                    break;
                }
                compare(other.issued < work.issued ? other : work, other.issued < work.issued ? work : other);
            }
        });
        history.computeIfAbsent(work.lane, lane -> new ArrayDeque<>()).add(work);
    }

    private void compare(Work first, Work second) {
        Footprint earlier = first.footprint;
        Footprint later = second.footprint;
        if (!report(second, "reads", first, "writes", Footprint.overlap(later.read(), earlier.written()))
                && !report(second, "writes", first, "writes", Footprint.overlap(later.written(), earlier.written()))) {
            report(second, "writes", first, "reads", Footprint.overlap(later.written(), earlier.read()));
        }
    }

    private boolean report(Work one, String verb, Work other, String otherVerb, Footprint.@Nullable Overlap overlap) {
        if (overlap == null) {
            return false;
        }
        Reporter.Party party = one.party(overlap.one().site());
        Reporter.Party otherParty = other.party(overlap.other().site());
        Block block = gpu.blocks.find(overlap.address());
        block = block != null ? block : gpu.blocks.findFreed(overlap.address());
        String place = block != null ? block.describe(overlap.address()) : "a variable of the device";
        gpu.reporter.report(
                "stream-race",
                party.name() + " " + verb(one, verb) + " " + place + ", which "
                        + otherParty.name() + " " + verb(other, otherVerb)
                        + " in another stream or branch, and nothing orders the two",
                party,
                otherParty,
                "the other access is here");
        return true;
    }

    private static String verb(Work work, String usual) {
        return work.operation instanceof Release ? "frees" : work.operation instanceof Acquire ? "allocates" : usual;
    }

    @Override
    public void settled() {
        unsettled.keySet().removeIf(Work::isSettled);
        long oldest = unfinished.isEmpty()
                ? Long.MAX_VALUE
                : unfinished.keySet().iterator().next().issued;
        for (Deque<Work> past : history.values()) {
            while (!past.isEmpty() && past.getFirst().settled < oldest) {
                past.removeFirst().footprint = Footprint.NONE;
            }
        }
        history.values().removeIf(Deque::isEmpty);
    }
}
