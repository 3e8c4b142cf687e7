package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds two waves of a workgroup that touch the same LDS, one of them writing, with nothing to order them.
 *
 * <p>Each wave has a vector clock. Barriers join the clocks, and a returning atomic learns of what came before any
 * earlier atomic, so that locks work. Each cell of LDS remembers its last write and two reads by different waves.
 * Stores that race only to write the same value are no race.
 */
final class LdsRaces {
    static final int MOST_WAVES = 32;

    // A record has the wave's clock in its high half, so records compare as their times do.
    private static final int LANE_BITS = 6;
    private static final int WAVE_SHIFT = 6;
    private static final int ATOMIC_BIT = 1 << 11;
    private static final int STEP_SHIFT = 12;
    private static final int MOST_STEPS = 1 << 20;

    private static final int WRITE = 0;
    private static final int FIRST_READ = 1;
    private static final int SECOND_READ = 2;
    private static final int RECORDS = 3;

    /** A store that races with another, unless it leaves the cell as it was. */
    private record Suspect(int cell, long record, long earlier, long before) {}

    private final Reporter reporter;
    private final List<Suspect> suspects = new ArrayList<>();
    private final int[][] clocks = new int[MOST_WAVES][MOST_WAVES];
    private final int[] signalled = new int[MOST_WAVES];
    private final int[] completed = new int[MOST_WAVES];
    private final int[] released = new int[MOST_WAVES];
    private long[] cells = {};
    /** Cells are dwords until the first access that needs them to be bytes. */
    private int cellShift = 2;

    private int waveCount;

    LdsRaces(Reporter reporter) {
        this.reporter = reporter;
    }

    void start(Workgroup group) {
        waveCount = group.waveCount;
        if (cells.length == 0) {
            cells = new long[RECORDS * (group.lds.size / 4 + 1)];
        }
        Arrays.fill(cells, 0);
        Arrays.fill(signalled, 0);
        Arrays.fill(released, 0);
        for (int wave = 0; wave < waveCount; wave++) {
            Arrays.fill(clocks[wave], 0);
            clocks[wave][wave] = 1;
        }
    }

    void signal(Wave wave) {
        release(wave, signalled);
    }

    void completeBarrier() {
        System.arraycopy(signalled, 0, completed, 0, waveCount);
    }

    void pass(Wave wave) {
        join(clocks[wave.index], completed);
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

    void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        if (waveCount == 1) {
            return;
        }
        if (wave.step().id() >= MOST_STEPS) {
            reporter.checks.giveUp("LDS races were not checked beyond the first " + MOST_STEPS + " instructions");
            return;
        }
        if (cellShift != 0 && !isWholeDwords(access, offsets, lanes)) {
            splitIntoBytes();
        }
        int[] clock = clocks[wave.index];
        if (access.kind() == Access.Kind.RETURNING_ATOMIC) {
            join(clock, released);
        }
        long record = (long) clock[wave.index] << 32
                | (long) wave.step().id() << STEP_SHIFT
                | (access.isAtomic() ? ATOMIC_BIT : 0)
                | (long) wave.index << WAVE_SHIFT;
        int previous = -1;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int offset = offsets[lane];
            if (offset == previous) {
                continue;
            }
            previous = offset;
            int end = RECORDS * ((offset + access.size()) >> cellShift);
            for (int cell = RECORDS * (offset >> cellShift); cell < end; cell += RECORDS) {
                if (access.writes()) {
                    write(wave, access, region, clock, cell, record | lane);
                } else {
                    read(wave, access, clock, cell, record | lane);
                }
            }
        }
        if (access.isAtomic()) {
            release(wave, released);
        }
    }

    private static boolean isWholeDwords(Access access, int[] offsets, long lanes) {
        int lowBits = access.size();
        for (int lane = 0; lane < offsets.length; lane++) {
            lowBits |= offsets[lane] & -(int) (lanes >>> lane & 1);
        }
        return (lowBits & 3) == 0;
    }

    private void splitIntoBytes() {
        long[] bytes = new long[4 * cells.length];
        for (int cell = 0; cell < bytes.length / RECORDS; cell++) {
            System.arraycopy(cells, RECORDS * (cell / 4), bytes, RECORDS * cell, RECORDS);
        }
        cells = bytes;
        cellShift = 0;
    }

    /** Whether a record is of another wave, and not known to have come first. An empty one never is. */
    private static boolean isConcurrent(long record, int[] clock) {
        return (int) (record >>> 32) > clock[(int) record >> WAVE_SHIFT & (MOST_WAVES - 1)];
    }

    private void read(Wave wave, Access access, int[] clock, int cell, long record) {
        if (isConcurrent(cells[cell + WRITE], clock)) {
            report(wave, access.toString(), cell, record, cells[cell + WRITE], "write");
        }
        // A read that came before this one is covered by it.
        cells[cell + (isConcurrent(cells[cell + FIRST_READ], clock) ? SECOND_READ : FIRST_READ)] = record;
    }

    private void write(Wave wave, Access access, Region region, int[] clock, int cell, long record) {
        long written = cells[cell + WRITE];
        if (isConcurrent(written, clock) && (written & record & ATOMIC_BIT) == 0) {
            if (access.isAtomic()) {
                report(wave, access.toString(), cell, record, written, "write");
            } else {
                suspects.add(new Suspect(cell, record, written, contents(region, cell)));
            }
        }
        for (int read = FIRST_READ; read <= SECOND_READ; read++) {
            if (isConcurrent(cells[cell + read], clock)) {
                report(wave, access.toString(), cell, record, cells[cell + read], "read");
            }
        }
        cells[cell + WRITE] = record;
    }

    private long contents(Region region, int cell) {
        return Bytes.get(region.data, cell / RECORDS << cellShift, 1 << cellShift);
    }

    /** Reports the stores of the step just executed that changed what another wave had written. */
    void afterStep(Wave wave) {
        if (suspects.isEmpty()) {
            return;
        }
        for (Suspect suspect : suspects) {
            if (contents(wave.group.lds, suspect.cell) != suspect.before) {
                report(wave, "store", suspect.cell, suspect.record, suspect.earlier, "write");
            }
        }
        suspects.clear();
    }

    private void report(Wave wave, String access, int cell, long record, long earlier, String earlierAccess) {
        if (!reporter.isNew(Finding.Kind.LDS_RACE, wave)) {
            return;
        }
        int otherWave = (int) earlier >> WAVE_SHIFT & (MOST_WAVES - 1);
        int laneMask = (1 << LANE_BITS) - 1;
        Position other = new Position(
                reporter.checks.step((int) earlier >>> STEP_SHIFT),
                wave.group.index,
                otherWave * wave.lanes + ((int) earlier & laneMask));
        String detail = "wave " + wave.index + "'s " + access + " at LDS address " + (cell / RECORDS << cellShift)
                + " races with a " + earlierAccess + " by wave " + otherWave + "; no barrier lies between them";
        reporter.report(Finding.Kind.LDS_RACE, wave, (int) record & laneMask, detail, other);
    }
}
