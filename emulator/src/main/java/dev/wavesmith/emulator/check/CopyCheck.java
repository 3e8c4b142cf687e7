package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.check.InFlight.Queue;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Operands;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds LDS that is touched while an asynchronous or tensor copy may still be at work on it.
 *
 * <p>A copy lasts from its instruction to its wait. {@link LdsRaces} takes it as an access at the start of that time; this
 * check asks of each later access whether it is known to come after the end.
 */
final class CopyCheck {
    /** A wave's last arrival at a barrier in LDS, and the copies that had to finish first. */
    private record Arrival(Event event, List<InFlight> copies) {}

    private final Reporter reporter;
    private final Ordering ordering;
    private CopyQueues[] waves = {};

    /** By the barrier's address, and then by the wave and the queue. */
    private final Map<Integer, Map<Integer, Arrival>> arrivals = new HashMap<>();

    // For each cell of LDS, its last write and the last copy out of it. Those of earlier workgroups stay.
    private @Nullable InFlight[] writes = {};
    private @Nullable InFlight[] drains = {};

    /** Cells are dwords until the first access that needs them to be bytes. */
    private int cellShift = 2;

    private boolean hasCopied;

    CopyCheck(Reporter reporter, Ordering ordering) {
        this.reporter = reporter;
        this.ordering = ordering;
    }

    void start(Workgroup group) {
        waves = new CopyQueues[group.waveCount];
        Arrays.setAll(waves, i -> new CopyQueues(ordering.of(i)));
        arrivals.clear();
        hasCopied = false;
        if (writes.length == 0) {
            writes = new InFlight[group.lds.size / 4 + 1];
            drains = new InFlight[writes.length];
        }
    }

    /** Whether a load from LDS can be of no interest. */
    boolean ignoresLoads() {
        return !hasCopied && arrivals.isEmpty();
    }

    void passed(Wave wave, StepFacts facts) {
        waves[wave.index].passed(facts);
    }

    /** The copy that the wave's step makes, or null if it is none. */
    @Nullable
    InFlight copyOf(Wave wave, StepFacts facts) {
        return facts.copies == null ? null : waves[wave.index].current(wave, facts.copies);
    }

    /** Comes before {@link LdsRaces} has the access. */
    void accessingLds(Wave wave, StepFacts facts, Access access, int[] offsets, long lanes) {
        InFlight copy = access.isAtomic() ? null : copyOf(wave, facts);
        if (copy == null && !access.writes()) {
            if (ignoresLoads()) {
                return;
            }
            watchBarriers(wave, offsets, lanes);
        }
        hasCopied |= copy != null;
        InFlight own =
                copy == null && access.kind() == Access.Kind.STORE ? waves[wave.index].current(wave, Queue.LDS) : copy;
        if (own != null) {
            fitCells(offsets, lanes, access.size());
        }
        @Nullable InFlight[] marks = access.writes() ? writes : drains;
        InFlight cleared = null;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            for (int cell = offsets[lane] >> cellShift; cell << cellShift < offsets[lane] + access.size(); cell++) {
                InFlight write = writes[cell];
                InFlight drain = access.writes() ? drains[cell] : null;
                if (write != null && !write.equals(cleared)) {
                    if (!conflicts(wave, write, copy, access)) {
                        cleared = write;
                    } else if (keeps(wave, access, lane, offsets[lane], cell)) {
                        continue;
                    } else {
                        report(wave, access, lane, cell, write, "into");
                    }
                }
                if (drain != null && conflicts(wave, drain, copy, access)) {
                    report(wave, access, lane, cell, drain, "from");
                }
                if (own != null) {
                    marks[cell] = own;
                }
            }
        }
    }

    private boolean conflicts(Wave wave, InFlight earlier, @Nullable InFlight copy, Access access) {
        if (earlier.position.workgroup() != wave.group.index || earlier.equals(copy)) {
            return false;
        }
        Ordering.Party party = ordering.of(wave.index);
        if (earlier.queue == Queue.LDS && (copy == null || access.writes())) {
            return false;
        }
        // Tensor copies keep their order, and what nothing orders at all is a race.
        boolean follows = earlier.wave == wave.index
                ? earlier.queue != Queue.TENSOR || copy == null || copy.queue != Queue.TENSOR
                : earlier.time <= party.outlook.ordered().get(earlier.wave, Knowledge.TIME);
        return follows && !earlier.hasFinishedFor(party);
    }

    /** Whether it is a store that leaves the cell as it is. */
    private boolean keeps(Wave wave, Access access, int lane, int offset, int cell) {
        boolean same = access.kind() == Access.Kind.STORE && access.register() != Operands.OFF;
        for (int place = cell << cellShift; same && place < (cell + 1) << cellShift; place++) {
            same = StoredBytes.get(wave, access, lane, place - offset) == wave.group.lds.get(place, 1);
        }
        return same;
    }

    private void fitCells(int[] offsets, long lanes, int size) {
        if (cellShift != 0 && !Ranges.areWholeDwords(offsets, lanes, size)) {
            writes = inBytes(writes);
            drains = inBytes(drains);
            cellShift = 0;
        }
    }

    private static @Nullable InFlight[] inBytes(@Nullable InFlight[] dwords) {
        @Nullable InFlight[] bytes = new InFlight[4 * dwords.length];
        for (int cell = 0; cell < bytes.length; cell++) {
            bytes[cell] = dwords[cell / 4];
        }
        return bytes;
    }

    private void report(Wave wave, Access access, int lane, int cell, InFlight earlier, String direction) {
        if (!reporter.isNew(Finding.Kind.MISSING_WAIT, wave.step())) {
            return;
        }
        boolean isOwn = earlier.wave == wave.index;
        String detail = "LDS address " + (cell << cellShift) + " is " + (access.writes() ? "overwritten" : "read")
                + " before " + (isOwn ? "the " : "wave " + earlier.wave + "'s ") + earlier.queue.noun + " " + direction
                + " it was waited for (" + earlier.queue.wait + (isOwn ? ")" : ", and then a barrier)");
        reporter.report(Finding.Kind.MISSING_WAIT, wave, lane, detail, earlier.position);
    }

    /** Comes after {@link LdsRaces} has had the atomic. */
    void arriving(Wave wave, StepFacts facts, Access access, int[] offsets, long lanes) {
        Queue queue = facts.copies == null ? Queue.LDS : facts.copies;
        List<InFlight> copies = queue == Queue.LDS ? List.of() : waves[wave.index].ahead(queue);
        Arrival arrival = new Arrival(ordering.event(wave, facts, access), copies);
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            arrivals.computeIfAbsent(offsets[Long.numberOfTrailingZeros(rest)], unused -> new HashMap<>())
                    .put(queue.ordinal() * waves.length + wave.index, arrival);
        }
    }

    /** Whoever loads a barrier learns of all who have arrived. */
    private void watchBarriers(Wave wave, int[] offsets, long lanes) {
        Map<Integer, Arrival> all = arrivals.get(offsets[Long.numberOfTrailingZeros(lanes)]);
        if (all != null) {
            for (Arrival arrival : all.values()) {
                ordering.learnFromSibling(wave, arrival.event);
                arrival.copies.forEach(copy -> copy.finishedFor(ordering.of(wave.index)));
            }
        }
    }
}
