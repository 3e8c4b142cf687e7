package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the loads that give a compare-and-swap loop its first guess. That is how an atomic that the hardware lacks is
 * compiled. A stale guess only costs another round, so such a load does not race with atomics.
 */
final class SeedLoads {
    /** Unrolled loops fetch several guesses before they use the first. */
    private static final int REMEMBERED = 8;

    private final Set<Long> seeds = ConcurrentHashMap.newKeySet();

    /** Races between a load and an atomic, by the load's address in the code. They wait for the end of the launch. */
    private final Map<Long, Report> races = new ConcurrentHashMap<>();

    /** Whether more races of this load need no report. */
    boolean knows(Step load) {
        return seeds.contains(load.address()) || races.containsKey(load.address());
    }

    void hold(Step load, Report race) {
        races.putIfAbsent(load.address(), race);
    }

    List<Report> unexcused() {
        Map<Long, Report> left = new TreeMap<>(races);
        left.keySet().removeAll(seeds);
        return List.copyOf(left.values());
    }

    private static final class RecentLoad {
        final int[] copy = new int[64];
        int[] offsets = copy;

        @Nullable
        Region region;

        long stepAddress;
        long lanes;
        int size;

        /** A scalar load has one lane, and serves all. */
        boolean covers(int lane, int offset) {
            int own = Long.bitCount(lanes) == 1 ? Long.numberOfTrailingZeros(lanes) : lane;
            return (lanes >>> own & 1) != 0 && offset >= offsets[own] && offset < offsets[own] + size;
        }
    }

    /** One workgroup's side of the search. */
    final class View {
        private RecentLoad[][] recent = {};
        private int[] next = {};

        void start(Workgroup group) {
            if (recent.length == 0) {
                recent = new RecentLoad[group.waves.length][REMEMBERED];
                next = new int[recent.length];
                for (RecentLoad[] loads : recent) {
                    Arrays.setAll(loads, i -> new RecentLoad());
                }
            }
        }

        /** For offsets that stay as they are. */
        void loading(Wave wave, Access access, Region region, int[] offsets, long lanes) {
            remember(wave, access, region, offsets, lanes);
        }

        private RecentLoad remember(Wave wave, Access access, Region region, int[] offsets, long lanes) {
            RecentLoad load = recent[wave.index][next[wave.index]++ & (REMEMBERED - 1)];
            load.offsets = offsets;
            load.region = region;
            load.stepAddress = wave.step().address();
            load.lanes = lanes;
            load.size = access.size();
            return load;
        }

        void accessing(Wave wave, StepFacts facts, Access access, Region region, int[] offsets, long lanes) {
            if (access.kind() == Access.Kind.LOAD) {
                RecentLoad load = remember(wave, access, region, offsets, lanes);
                System.arraycopy(offsets, 0, load.copy, 0, offsets.length);
                load.offsets = load.copy;
            } else if (facts.compares) {
                int lane = Long.numberOfTrailingZeros(lanes);
                for (int age = 1; age <= REMEMBERED; age++) {
                    RecentLoad load = recent[wave.index][(next[wave.index] - age) & (REMEMBERED - 1)];
                    if (region.equals(load.region) && load.covers(lane, offsets[lane])) {
                        seeds.add(load.stepAddress);
                        return;
                    }
                }
            }
        }
    }
}
