package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a store that can overtake a scalar load of the same bytes. Nothing but a wait orders the scalar unit with the
 * vector unit: not the order of the instructions, nor a barrier, nor a release.
 */
final class ScalarLoadCheck {
    /** A wave that never waits would otherwise keep every load. The hardware's counter holds fewer. */
    private static final int MOST_OUTSTANDING = 64;

    /** A scalar load of writable memory. */
    record Load(long address, int size, Position position, long workgroup, int wave) {}

    private static final class Loads {
        final List<Load> outstanding = new ArrayList<>();

        /** What was outstanding when the wave signalled the barrier that is not yet complete. */
        final List<Load> atBarrier = new ArrayList<>();

        /** What was outstanding when the wave last wrote something that may be a flag. */
        final List<Load> atRelease = new ArrayList<>();

        /** Findings about loads, by the register whose use would bring them out. */
        final Map<Integer, Report> held = new HashMap<>(0);
    }

    private final Reporter reporter;
    private Loads[] waves = {};
    private boolean everHeld;

    /** What was outstanding at the last barrier. It counts until the next, whichever wave the emulator runs first. */
    private final List<Load> acrossBarrier = new ArrayList<>();

    /** Every wave's {@link Loads#atRelease}, in all workgroups, by the number of each dword. */
    private final Map<Long, Load> acrossRelease;

    ScalarLoadCheck(Reporter reporter) {
        this.reporter = reporter;
        this.acrossRelease = reporter.checks.releasedScalarLoads;
    }

    void start(Workgroup group) {
        acrossBarrier.clear();
        waves = new Loads[group.waveCount];
        Arrays.setAll(waves, i -> new Loads());
        everHeld = false;
    }

    /** Compilers widen scalar loads, so a race on these bytes of one counts only if their register is read. */
    void reportIfUsed(Wave wave, StepFacts load, int from, int to, Report race) {
        everHeld = true;
        for (int dword = (from + 3) / 4; 4 * dword < to; dword++) {
            waves[wave.index].held.put(load.instruction.get(Role.DST) + dword, race);
        }
    }

    boolean holdsRaces(Wave wave) {
        return everHeld && !waves[wave.index].held.isEmpty();
    }

    void checkRegisters(Wave wave, StepFacts facts) {
        Map<Integer, Report> held = waves[wave.index].held;
        for (int i = 0; !held.isEmpty() && i < facts.registers.length; i++) {
            Report race = held.remove(facts.registers[i] & Step.CODE_MASK);
            if (race != null && (facts.registers[i] & Step.READ) != 0) {
                reporter.reportRace(race, null);
            }
        }
    }

    void passed(Wave wave, StepFacts facts) {
        if (facts.counters.waits[CounterUse.SCALAR] == 0) {
            waves[wave.index].outstanding.clear();
        }
    }

    void accessing(Wave wave, StepFacts facts, Access access, Region region, int[] offsets, long lanes) {
        Loads own = waves[wave.index];
        boolean global = region.space == Region.Space.GLOBAL;
        if (access.writes()) {
            if (global && !(own.outstanding.isEmpty() && acrossBarrier.isEmpty() && acrossRelease.isEmpty())) {
                for (long rest = lanes; rest != 0; rest &= rest - 1) {
                    int lane = Long.numberOfTrailingZeros(rest);
                    checkWrite(wave, access, region, offsets[lane], lane);
                }
            }
            // Where an atomic store is encoded as a plain one, any store may be the release that follows the wait.
            withdraw(own);
            if (facts.isMarked) {
                release(wave);
            }
        } else if (facts.isScalar) {
            int offset = offsets[Long.numberOfTrailingZeros(lanes)];
            if (offset + access.size() > region.writableFrom && own.outstanding.size() < MOST_OUTSTANDING) {
                Position position = Position.of(wave, Fault.WHOLE_WAVE);
                own.outstanding.add(
                        new Load(region.base + offset, access.size(), position, wave.group.index, wave.index));
            }
        }
    }

    private void checkWrite(Wave wave, Access access, Region region, int offset, int lane) {
        long address = region.base + offset;
        Load load = overlapping(waves[wave.index].outstanding, address, access.size(), null);
        String when = "";
        if (load == null) {
            load = overlapping(acrossBarrier, address, access.size(), wave);
            when = " before the barrier";
        }
        for (long dword = address >> 2; load == null && dword <= (address + access.size() - 1) >> 2; dword++) {
            Load released = acrossRelease.get(dword);
            load = released == null ? null : overlapping(List.of(released), address, access.size(), wave);
            when = " before its wave's release";
        }
        if (load != null && reporter.isNew(Finding.Kind.MISSING_WAIT, wave.step())) {
            String detail = access + " at offset " + region.wholeOffset(offset) + " of " + region.name
                    + " can overtake a scalar load of the same bytes, which was not waited for" + when;
            reporter.report(Finding.Kind.MISSING_WAIT, wave, lane, detail, load.position);
        }
    }

    private static @Nullable Load overlapping(List<Load> loads, long address, int size, @Nullable Wave except) {
        for (Load load : loads) {
            boolean excepted = except != null && load.workgroup == except.group.index && load.wave == except.index;
            if (!excepted && address < load.address + load.size && load.address < address + size) {
                return load;
            }
        }
        return null;
    }

    /** The wave tells other workgroups, or other waves, that they may go on. */
    void release(Wave wave) {
        Loads own = waves[wave.index];
        withdraw(own);
        for (Load load : own.outstanding) {
            if (!own.atRelease.contains(load)) {
                own.atRelease.add(load);
                dwords(load).forEach(dword -> acrossRelease.put(dword, load));
            }
        }
    }

    /** Forgets the released loads that have been waited for since. */
    private void withdraw(Loads own) {
        if (!own.atRelease.isEmpty() && !own.outstanding.contains(own.atRelease.get(0))) {
            for (Load load : own.atRelease) {
                dwords(load).forEach(dword -> acrossRelease.remove(dword, load));
            }
            own.atRelease.clear();
        }
    }

    private static LongStream dwords(Load load) {
        return LongStream.rangeClosed(load.address >> 2, (load.address + load.size - 1) >> 2);
    }

    void signalBarrier(Wave wave) {
        Loads own = waves[wave.index];
        withdraw(own);
        own.atBarrier.addAll(own.outstanding);
    }

    void completeBarrier() {
        acrossBarrier.clear();
        for (Loads loads : waves) {
            acrossBarrier.addAll(loads.atBarrier);
            loads.atBarrier.clear();
        }
    }
}
