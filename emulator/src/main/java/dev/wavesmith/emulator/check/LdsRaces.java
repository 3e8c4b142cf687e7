package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Finds two waves of a workgroup that touch the same LDS, one of them writing, with nothing to order them.
 *
 * <p>Each wave has a vector clock. Barriers join the clocks, and a returning atomic learns of what came before any
 * earlier atomic, so that locks work. Each cell of LDS remembers its last write and two reads by different waves.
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

    /** A store that races with another, unless it leaves the cell as it was. */
    private record Suspect(int cell, long record, long earlier, long before) {}

    /** A read that is not yet in the cells. */
    private static final class LoggedRead {
        final int[] offsets;
        long record;
        long lanes;
        int size;

        LoggedRead(int waveSize) {
            offsets = new int[waveSize];
        }
    }

    private final Reporter reporter;
    private final List<Suspect> suspects = new ArrayList<>();
    private final int[][] clocks = new int[MOST_WAVES][MOST_WAVES];
    private final int[] signalled = new int[MOST_WAVES];
    private final int[] completed = new int[MOST_WAVES];
    private final int[] released = new int[MOST_WAVES];
    private final int[] lastWrites = new int[MOST_WAVES];
    private final List<LoggedRead> log = new ArrayList<>();
    private int logged;
    /** One bit for each wave that may act before it learns of the last barrier. */
    private int uninformed;

    private long[] cells = {};
    /** Cells are dwords until the first access that needs them to be bytes. */
    private int cellShift = 2;

    private int waveCount;

    LdsRaces(Reporter reporter) {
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
        Arrays.fill(signalled, 0);
        Arrays.fill(released, 0);
        Arrays.fill(lastWrites, 0);
        for (int wave = 0; wave < waveCount; wave++) {
            Arrays.fill(clocks[wave], 0);
            clocks[wave][wave] = 1;
        }
    }

    void signal(Wave wave) {
        release(wave, signalled);
    }

    void completeBarrier(Workgroup group) {
        System.arraycopy(signalled, 0, completed, 0, waveCount);
        uninformed = 0;
        for (Wave wave : group.waves) {
            boolean stopped = wave.state == Wave.State.AT_BARRIER || wave.state == Wave.State.ENDED;
            uninformed |= stopped ? 0 : 1 << wave.index;
        }
    }

    void pass(Wave wave) {
        join(clocks[wave.index], completed);
        boolean isLast = uninformed == 1 << wave.index;
        uninformed &= ~(1 << wave.index);
        if (isLast) {
            int kept = 0;
            for (int i = 0; i < logged; i++) {
                if (isConcurrent(log.get(i).record, completed)) {
                    Collections.swap(log, i, kept++);
                }
            }
            logged = kept;
        }
    }

    private void release(Wave wave, int[] to) {
        join(to, clocks[wave.index]);
        clocks[wave.index][wave.index]++;
    }

    private void join(int[] into, int[] from) {
        for (int i = 0; i < waveCount; i++) {
            into[i] = Math.max(into[i], from[i]);
        }
    }

    void accessing(Wave wave, Access access, int[] offsets, long lanes) {
        if (waveCount == 1) {
            return;
        }
        if (wave.step().id() >= MOST_STEPS) {
            reporter.checks.giveUp("LDS races were not checked beyond the first " + MOST_STEPS + " instructions");
            return;
        }
        int[] clock = clocks[wave.index];
        if (access.kind() == Access.Kind.RETURNING_ATOMIC) {
            join(clock, released);
        }
        long record = (long) clock[wave.index] << 32
                | (long) wave.step().id() << STEP_SHIFT
                | (access.isAtomic() ? ATOMIC_BIT : 0)
                | (long) wave.index << WAVE_SHIFT;
        if (access.writes()) {
            enterLoggedReads();
            write(wave, access, offsets, lanes, record);
            lastWrites[wave.index] = clock[wave.index];
        } else {
            if (hasConcurrentWrite(clock)) {
                checkRead(wave, access, offsets, lanes, record);
            }
            logRead(offsets, lanes, access.size(), record);
        }
        if (access.isAtomic()) {
            release(wave, released);
        }
    }

    private boolean hasConcurrentWrite(int[] clock) {
        for (int i = 0; i < waveCount; i++) {
            if (lastWrites[i] > clock[i]) {
                return true;
            }
        }
        return false;
    }

    private void logRead(int[] offsets, long lanes, int size, long record) {
        if (logged == LONGEST_LOG) {
            enterLoggedReads();
        }
        if (logged == log.size()) {
            log.add(new LoggedRead(offsets.length));
        }
        LoggedRead read = log.get(logged++);
        System.arraycopy(offsets, 0, read.offsets, 0, offsets.length);
        read.record = record;
        read.lanes = lanes;
        read.size = size;
    }

    private void enterLoggedReads() {
        for (int i = 0; i < logged; i++) {
            LoggedRead read = log.get(i);
            fitCells(read.offsets, read.lanes, read.size);
            for (long rest = read.lanes; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                int end = cellAt(read.offsets[lane] + read.size);
                for (int cell = cellAt(read.offsets[lane]); cell < end; cell += RECORDS) {
                    // The first slot gives way to its own wave, and to any once a barrier has passed it.
                    long first = cells[cell + FIRST_READ];
                    boolean keepsFirst =
                            waveOf(first) != waveOf(read.record) && isConcurrent(first, clocks[waveOf(read.record)]);
                    cells[cell + (keepsFirst ? SECOND_READ : FIRST_READ)] = read.record | lane;
                }
            }
        }
        logged = 0;
    }

    private int cellAt(int offset) {
        return RECORDS * (offset >> cellShift);
    }

    private void fitCells(int[] offsets, long lanes, int size) {
        int lowBits = size;
        for (int lane = 0; lane < offsets.length; lane++) {
            lowBits |= offsets[lane] & -(int) (lanes >>> lane & 1);
        }
        if (cellShift != 0 && (lowBits & 3) != 0) {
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
    private static boolean isConcurrent(long record, int[] clock) {
        return (int) (record >>> 32) > clock[waveOf(record)];
    }

    private void checkRead(Wave wave, Access access, int[] offsets, long lanes, long record) {
        fitCells(offsets, lanes, access.size());
        int[] clock = clocks[wave.index];
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int end = cellAt(offsets[lane] + access.size());
            for (int cell = cellAt(offsets[lane]); cell < end; cell += RECORDS) {
                if (isConcurrent(cells[cell + WRITE], clock)) {
                    report(wave, "load", cell, record | lane, cells[cell + WRITE], "write");
                }
            }
        }
    }

    private void write(Wave wave, Access access, int[] offsets, long lanes, long record) {
        fitCells(offsets, lanes, access.size());
        int[] clock = clocks[wave.index];
        String name = access.isAtomic() ? "atomic" : "store";
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int end = cellAt(offsets[lane] + access.size());
            for (int cell = cellAt(offsets[lane]); cell < end; cell += RECORDS) {
                long written = cells[cell + WRITE];
                if (isConcurrent(written, clock) && ((written | record) & ATOMIC_BIT) == 0) {
                    suspects.add(new Suspect(cell, record | lane, written, contents(wave, cell)));
                } else if (isConcurrent(written, clock) && (written & record & ATOMIC_BIT) == 0) {
                    report(wave, name, cell, record | lane, written, "write");
                }
                for (int read = FIRST_READ; read <= SECOND_READ; read++) {
                    if (isConcurrent(cells[cell + read], clock)) {
                        report(wave, name, cell, record | lane, cells[cell + read], "read");
                    }
                }
                cells[cell + WRITE] = record | lane;
            }
        }
    }

    private long contents(Wave wave, int cell) {
        return wave.group.lds.get(cell / RECORDS << cellShift, 1 << cellShift);
    }

    /** Reports the stores of the step just executed that changed what another wave had written. */
    void afterStep(Wave wave) {
        if (suspects.isEmpty()) {
            return;
        }
        for (Suspect suspect : suspects) {
            if (contents(wave, suspect.cell) != suspect.before) {
                report(wave, "store", suspect.cell, suspect.record, suspect.earlier, "write");
            }
        }
        suspects.clear();
    }

    private void report(Wave wave, String access, int cell, long record, long earlier, String earlierAccess) {
        Step earlierStep = reporter.checks.step((int) earlier >>> STEP_SHIFT);
        Step load = access.equals("load") && (earlier & ATOMIC_BIT) != 0
                ? wave.step()
                : (record & ATOMIC_BIT) != 0 && earlierAccess.equals("read") ? earlierStep : null;
        if (!reporter.isNewRace(Finding.Kind.LDS_RACE, wave, load)) {
            return;
        }
        Position other =
                new Position(earlierStep, wave.group.index, waveOf(earlier) * wave.lanes + ((int) earlier & LANE_MASK));
        String detail = "wave " + wave.index + "'s " + access + " at LDS address " + (cell / RECORDS << cellShift)
                + " races with a " + earlierAccess + " by wave " + waveOf(earlier) + "; no barrier lies between them";
        reporter.reportRace(Finding.Kind.LDS_RACE, wave, (int) record & LANE_MASK, detail, other, load);
    }
}
