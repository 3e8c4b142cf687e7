package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Operands;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds two waves of a workgroup that touch the same LDS, one of them writing, with nothing to order them.
 *
 * <p>{@link Ordering} has the clocks, which barriers and {@link LdsFlags} join. Each cell of LDS remembers its last write and two reads by different waves.
 * Stores that race only to write the same value are no race.
 *
 * <p>Most reads happen between two barriers with no write between them. They are only logged, and reach the cells if
 * a write comes before the next barrier does.
 */
final class LdsRaces {
    static final int MOST_WAVES = 32;

    // A record: the lane, the wave, whether it is atomic, the step, and in the high half the wave's clock.
    private static final int LANE_MASK = 63;
    private static final int WAVE_SHIFT = 6;
    private static final int ATOMIC_BIT = 1 << 11;
    private static final int STEP_SHIFT = 12;
    private static final int MOST_STEPS = 1 << 20;

    private static final int WRITE = 0;
    private static final int FIRST_READ = 1;
    private static final int SECOND_READ = 2;
    private static final int RECORDS = 3;

    private static final int LONGEST_LOG = 1 << 14;

    /** A read that is not yet in the cells. */
    private static final class LoggedRead {
        /** If there are any, they stand in for the fields below, and for the record's step. */
        List<LdsRepeats.Load> loads = List.of();

        int[] offsets = {};
        long record;
        long lanes;
        int size;
    }

    private final Reporter reporter;
    private final Ordering ordering;
    private final LdsFlags flags;
    private final int[] lastWrites = new int[MOST_WAVES];
    private final int[] lastEnteredReads = new int[MOST_WAVES];
    private final List<LoggedRead> log = new ArrayList<>();
    private int logged;
    /** One bit for each wave that may act before it learns of the last barrier. */
    private int uninformed;

    private long[] cells = {};
    /** Cells are dwords until the first access that needs them to be bytes. */
    private int cellShift = 2;

    private int waveCount;

    /** Null where a barrier passes on every store before it. */
    private final @Nullable UnfinishedStores unfinished;

    /** The steps of the stores that a barrier has failed to pass on. */
    private final BitSet lateSteps = new BitSet();

    LdsRaces(Reporter reporter, Ordering ordering, @Nullable UnfinishedStores unfinished) {
        this.unfinished = unfinished;
        this.ordering = ordering;
        this.flags = new LdsFlags(ordering);
        this.reporter = reporter;
    }

    void start(Workgroup group) {
        waveCount = group.waveCount;
        logged = 0;
        uninformed = 0;
        if (cells.length == 0) {
            cells = new long[RECORDS * (group.lds.size / 4 + 1)];
        }
        Arrays.fill(cells, 0);
        Arrays.fill(lastWrites, 0);
        Arrays.fill(lastEnteredReads, 0);
        flags.start(group);
        if (unfinished != null) {
            unfinished.start(group);
        }
    }

    /** The wave has just signalled a barrier. What it has not waited for counts as written after that. */
    void signalled(Wave wave) {
        if (unfinished == null) {
            return;
        }
        int time = ordering.of(wave.index).time + 1;
        for (UnfinishedStores.Store store : unfinished.of(wave)) {
            lateSteps.set(store.step());
            lastWrites[wave.index] = time;
            for (long rest = store.lanes(); rest != 0; rest &= rest - 1) {
                int offset = store.offsets()[Long.numberOfTrailingZeros(rest)];
                for (int cell = cellAt(offset); cell < cellAt(offset + store.size()); cell += RECORDS) {
                    long written = cells[cell + WRITE];
                    cells[cell + WRITE] = waveOf(written) == wave.index ? Wave.join((int) written, time) : written;
                }
            }
        }
    }

    void completeBarrier(Workgroup group) {
        uninformed = 0;
        for (Wave wave : group.waves) {
            boolean stopped = wave.state == Wave.State.AT_BARRIER || wave.state == Wave.State.ENDED;
            uninformed |= stopped ? 0 : 1 << wave.index;
        }
    }

    void pass(Wave wave) {
        boolean isLast = uninformed == 1 << wave.index;
        uninformed &= ~(1 << wave.index);
        if (isLast) {
            int kept = 0;
            for (int i = 0; i < logged; i++) {
                if (isConcurrent(log.get(i).record, ordering.atBarrier().local, -1)) {
                    Collections.swap(log, i, kept++);
                }
            }
            logged = kept;
        }
    }

    /** A load's offsets are kept, and must stay as they are. */
    void accessing(Wave wave, StepFacts facts, Access access, int[] offsets, long lanes) {
        if (waveCount == 1) {
            return;
        }
        if (wave.step().id() >= MOST_STEPS) {
            reporter.checks.giveUp("LDS races were not checked beyond the first " + MOST_STEPS + " instructions");
            return;
        }
        if (access.kind() == Access.Kind.RETURNING_ATOMIC) {
            flags.learn(wave, offsets, lanes, facts.swaps);
        }
        int time = ordering.of(wave.index).time + 1;
        long record = (long) time << 32
                | (long) wave.step().id() << STEP_SHIFT
                | (access.isAtomic() ? ATOMIC_BIT : 0)
                | (long) wave.index << WAVE_SHIFT;
        if (access.writes()) {
            enterLoggedReads();
            write(wave, access, offsets, lanes, record);
            lastWrites[wave.index] = time;
            if (unfinished != null && facts.copies == null && !facts.arrives) {
                unfinished.add(wave, offsets, lanes, access.size());
            }
            if (access.isAtomic() || mayRaiseFlag(access, lanes)) {
                flags.signal(wave, facts, access, offsets, lanes);
            }
        } else {
            if (hasConcurrent(lastWrites, wave.index)) {
                checkRead(wave, facts, access, offsets, lanes, record);
            }
            logRead(offsets, lanes, access.size(), record);
        }
    }

    /** Whether nothing that a wave can load now has been written by another without order. */
    boolean isQuiet(Wave wave) {
        return !hasConcurrent(lastWrites, wave.index);
    }

    /** For a wave that is about to make these loads, while all {@link #isQuiet}. */
    void repeating(Wave wave, List<LdsRepeats.Load> loads) {
        if (waveCount > 1 && !loads.isEmpty()) {
            long time = ordering.of(wave.index).time + 1L;
            log(time << 32 | (long) wave.index << WAVE_SHIFT).loads = loads;
        }
    }

    /** An atomic store is encoded as a plain one. */
    private static boolean mayRaiseFlag(Access access, long lanes) {
        return access.kind() == Access.Kind.STORE && access.size() <= 8 && Long.bitCount(lanes) == 1;
    }

    private int[] clockOf(int wave) {
        return ordering.of(wave).outlook.ordered().local;
    }

    private boolean hasConcurrent(int[] times, int wave) {
        int[] clock = clockOf(wave);
        for (int other = 0; other < waveCount; other++) {
            if (other != wave && times[other] > clock[Knowledge.COLUMNS * other]) {
                return true;
            }
        }
        return false;
    }

    private void logRead(int[] offsets, long lanes, int size, long record) {
        LoggedRead read = log(record);
        read.loads = List.of();
        read.offsets = offsets;
        read.lanes = lanes;
        read.size = size;
    }

    private LoggedRead log(long record) {
        if (logged == LONGEST_LOG) {
            enterLoggedReads();
        }
        if (logged == log.size()) {
            log.add(new LoggedRead());
        }
        LoggedRead read = log.get(logged++);
        read.record = record;
        return read;
    }

    private void enterLoggedReads() {
        for (int i = 0; i < logged; i++) {
            LoggedRead read = log.get(i);
            if (read.loads.isEmpty()) {
                enterRead(read.offsets, read.lanes, read.size, read.record);
            }
            for (LdsRepeats.Load load : read.loads) {
                long record = read.record | (long) load.step() << STEP_SHIFT;
                enterRead(load.read().offsets, load.read().lanes, load.size(), record);
            }
        }
        logged = 0;
    }

    private void enterRead(int[] offsets, long lanes, int size, long record) {
        fitCells(offsets, lanes, size);
        int wave = waveOf(record);
        int[] clock = clockOf(wave);
        lastEnteredReads[wave] = Math.max(lastEnteredReads[wave], (int) (record >>> 32));
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int end = cellAt(offsets[lane] + size);
            for (int cell = cellAt(offsets[lane]); cell < end; cell += RECORDS) {
                // The first slot gives way to its own wave, and to any once a barrier has passed it.
                boolean keepsFirst = isConcurrent(cells[cell + FIRST_READ], clock, wave);
                cells[cell + (keepsFirst ? SECOND_READ : FIRST_READ)] = record | lane;
            }
        }
    }

    private int cellAt(int offset) {
        return RECORDS * (offset >> cellShift);
    }

    private void fitCells(int[] offsets, long lanes, int size) {
        if (cellShift != 0 && !Ranges.areWholeDwords(offsets, lanes, size)) {
            long[] bytes = new long[4 * cells.length];
            for (int cell = 0; cell < bytes.length / RECORDS; cell++) {
                System.arraycopy(cells, RECORDS * (cell / 4), bytes, RECORDS * cell, RECORDS);
            }
            cells = bytes;
            cellShift = 0;
        }
    }

    private static int waveOf(long record) {
        return (int) record >> WAVE_SHIFT & (MOST_WAVES - 1);
    }

    /** Whether a record is of another wave, and not known to have come first. An empty one never is. */
    private static boolean isConcurrent(long record, int[] clock, int wave) {
        return (int) (record >>> 32) > clock[Knowledge.COLUMNS * waveOf(record)] && waveOf(record) != wave;
    }

    private StepFacts factsOf(long record) {
        return reporter.checks.facts((int) record >>> STEP_SHIFT);
    }

    private void checkRead(Wave wave, StepFacts facts, Access access, int[] offsets, long lanes, long record) {
        fitCells(offsets, lanes, access.size());
        int[] clock = clockOf(wave.index);
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int end = cellAt(offsets[lane] + access.size());
            for (int cell = cellAt(offsets[lane]); cell < end; cell += RECORDS) {
                if (!isConcurrent(cells[cell + WRITE], clock, wave.index)) {
                    continue;
                }
                if (facts.polls()) {
                    flags.learn(wave, offsets, lanes, true);
                    return;
                }
                report(wave, "load", cell, record | lane, cells[cell + WRITE], "write");
            }
        }
    }

    private void write(Wave wave, Access access, int[] offsets, long lanes, long record) {
        fitCells(offsets, lanes, access.size());
        int[] clock = clockOf(wave.index);
        String name = access.isAtomic() ? "atomic" : "store";
        // Whatever loads a barrier is waiting for an arrival.
        boolean arrives = access.isAtomic() && factsOf(record).arrives;
        int slots = !arrives && hasConcurrent(lastEnteredReads, wave.index) ? SECOND_READ : WRITE;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int first = cellAt(offsets[lane]);
            int end = cellAt(offsets[lane] + access.size());
            for (int cell = first; cell < end; cell += RECORDS) {
                long written = cells[cell + WRITE];
                if (isConcurrent(written, clock, wave.index) && (written & record & ATOMIC_BIT) == 0) {
                    boolean isHarmless = ((written | record) & ATOMIC_BIT) == 0
                            ? keeps(wave, access, lane, offsets[lane], (cell - first) / RECORDS << cellShift)
                            : mayRaiseFlag(access, lanes) && factsOf(written).swaps;
                    if (!isHarmless) {
                        report(wave, name, cell, record | lane, written, "write");
                    }
                }
                for (int slot = FIRST_READ; slot <= slots; slot++) {
                    long read = cells[cell + slot];
                    if (isConcurrent(read, clock, wave.index) && !factsOf(read).polls()) {
                        report(wave, name, cell, record | lane, read, "read");
                    }
                }
                cells[cell + WRITE] = record | lane;
            }
        }
    }

    /** Whether a lane's store leaves a cell as it is, which lies {@code skip} bytes into it. */
    private boolean keeps(Wave wave, Access access, int lane, int offset, int skip) {
        for (int index = skip; index < skip + (1 << cellShift); index++) {
            if (access.register() == Operands.OFF
                    || StoredBytes.get(wave, access, lane, index) != wave.group.lds.get(offset + index, 1)) {
                return false;
            }
        }
        return true;
    }

    private void report(Wave wave, String access, int cell, long record, long earlier, String earlierAccess) {
        Step earlierStep = factsOf(earlier).step;
        Step load = access.equals("load") && (earlier & ATOMIC_BIT) != 0
                ? wave.step()
                : (record & ATOMIC_BIT) != 0 && earlierAccess.equals("read") ? earlierStep : null;
        if (reporter.hasRaced(wave.step(), load)) {
            return;
        }
        Position other =
                new Position(earlierStep, wave.group.index, waveOf(earlier) * wave.lanes + ((int) earlier & LANE_MASK));
        String detail = "wave " + wave.index + "'s " + access + " at LDS address " + (cell / RECORDS << cellShift)
                + " races with a " + earlierAccess + " by wave " + waveOf(earlier)
                + (lateSteps.get(earlierStep.id())
                        ? "; it was not waited for (s_wait_dscnt) before its wave signalled the barrier"
                        : "; no barrier lies between them");
        Position position = Position.of(wave, (int) record & LANE_MASK);
        reporter.reportRace(new Report(Finding.Kind.LDS_RACE, detail, position, other), load);
    }
}
