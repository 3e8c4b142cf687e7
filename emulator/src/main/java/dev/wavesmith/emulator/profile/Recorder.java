package dev.wavesmith.emulator.profile;

import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Counts what each instruction does in the workgroups of one executor. */
public final class Recorder implements Observer {
    /** Code with many short branches can have very many cases, so beyond this they are settled and forgotten. */
    private static final int MOST_CASES = 1 << 14;

    private final LatencyModel model;
    private final BankConflicts banks;
    private final CacheLines cacheLines;
    private final Route.State idle = new Route.State(List.of());
    private final Map<List<LatencyModel.Pending>, Route.State> states = new HashMap<>();

    /** By step. */
    private @Nullable Tally[] tallies = {};

    /** Stretches at the even places, and steps that ran alone at the odd ones. */
    private @Nullable Route[] routes = {};

    private int cases;

    /** By stretch. */
    private @Nullable LdsLoads[] ldsLoads = {};

    /** Those of the stretch that is running, and the lanes with which it began. */
    private LdsLoads foreseen = LdsLoads.NONE;

    private long firstLanes;

    /** By wave. */
    private Route.State[] current = {};

    /** The active lanes in each part of the stretch that is running. */
    private final int[] lanes = new int[Stretch.LONGEST + 1];

    private int parts;

    /** The instruction whose accesses {@link #cacheLines} holds. */
    private @Nullable Tally touching;

    public Recorder(Target target) {
        this.model = new LatencyModel(target);
        this.banks = new BankConflicts(target);
        this.cacheLines = new CacheLines(target);
    }

    @Override
    public void workgroupStarted(Workgroup group) {
        current = new Route.State[group.waveCount];
        Arrays.fill(current, idle);
    }

    @Override
    public boolean skipsSteps(Wave wave, Stretch stretch) {
        return true;
    }

    @Override
    public boolean foreseesLdsLoads(Wave wave, Stretch stretch) {
        if (stretch.id() >= ldsLoads.length) {
            ldsLoads = Arrays.copyOf(ldsLoads, 2 * stretch.id() + 1);
        }
        LdsLoads known = ldsLoads[stretch.id()];
        if (known == null) {
            known = LdsLoads.of(stretch.steps(), wave, this::tally);
            ldsLoads[stretch.id()] = known;
        }
        foreseen = known;
        return foreseesLoads();
    }

    private boolean foreseesLoads() {
        return !foreseen.equals(LdsLoads.NONE);
    }

    @Override
    public void beforeStretch(Wave wave) {
        firstLanes = wave.exec();
        if (foreseesLoads()) {
            foreseen.count(wave, firstLanes, false, banks);
        }
        lanes[0] = Long.bitCount(firstLanes);
        parts = 1;
    }

    @Override
    public void wroteExec(Wave wave) {
        lanes[parts++] = Long.bitCount(wave.exec());
    }

    @Override
    public void afterStretch(Wave wave, Stretch stretch) {
        if (foreseesLoads()) {
            foreseen.count(wave, firstLanes, true, banks);
            foreseen = LdsLoads.NONE;
        }
        int place = 2 * stretch.id();
        Route route = place < routes.length ? routes[place] : null;
        count(wave, route != null ? route : addRoute(place, stretch.steps()));
    }

    @Override
    public void beforeStep(Wave wave) {
        foreseen = LdsLoads.NONE;
        beforeStretch(wave);
    }

    @Override
    public void afterStep(Wave wave) {
        int place = 2 * wave.step().id() + 1;
        Route route = place < routes.length ? routes[place] : null;
        count(wave, route != null ? route : addRoute(place, List.of(wave.step())));
    }

    private Route addRoute(int place, List<Step> steps) {
        if (place >= routes.length) {
            routes = Arrays.copyOf(routes, 2 * place + 1);
        }
        Route route = new Route(steps);
        routes[place] = route;
        return route;
    }

    private void count(Wave wave, Route route) {
        chargeCacheLines();
        for (int part = 0; part < parts; part++) {
            route.lanes[part] += lanes[part];
        }
        boolean jumps = wave.pc != route.end;
        Route.Case known = route.find(current[wave.index], jumps);
        if (known == null) {
            known = addCase(route, current[wave.index], jumps);
        }
        known.count++;
        current[wave.index] = known.to;
        if (cases > MOST_CASES) {
            settleRoutes();
        }
    }

    private Route.Case addCase(Route route, Route.State from, boolean jumps) {
        LatencyModel.Passage passage = model.pass(from.pending, route.steps, jumps);
        Route.State to =
                passage.pending().isEmpty() ? idle : states.computeIfAbsent(passage.pending(), Route.State::new);
        Route.Case known = new Route.Case(from, to, passage);
        route.add(known, jumps);
        cases++;
        return known;
    }

    @Override
    public void accessing(Wave wave, Access access, Region region, int[] offsets, long active) {
        if (region.space == Region.Space.LDS && access.kind() == Access.Kind.LOAD && foreseesLoads()) {
            return;
        }
        Tally tally = tally(wave.step());
        Measure read = switch (region.space) {
            case GLOBAL -> Measure.GLOBAL_READ;
            case LDS -> Measure.LDS_READ;
            case SCRATCH -> Measure.SCRATCH_READ;
        };
        long moved = (long) access.size() * Long.bitCount(active);
        tally.values[read.ordinal()] += access.reads() ? moved : 0;
        tally.values[read.ordinal() + 1] += access.writes() ? moved : 0;
        if (read == Measure.LDS_READ) {
            tally.add(Measure.LDS_BANK_CONFLICTS, banks.of(access, offsets, active, tally.lastLds));
        } else if (read == Measure.GLOBAL_READ
                && tally.step.category() != Statistics.Category.SCALAR_MEMORY.ordinal()) {
            if (!tally.equals(touching)) {
                chargeCacheLines();
                touching = tally;
            }
            cacheLines.add(region.base, offsets, active, access.size());
        }
    }

    private void chargeCacheLines() {
        if (touching != null) {
            cacheLines.charge(touching);
            touching = null;
        }
    }

    private Tally tally(Step step) {
        if (step.id() >= tallies.length) {
            tallies = Arrays.copyOf(tallies, 2 * step.id() + 1);
        }
        Tally tally = tallies[step.id()];
        if (tally == null) {
            tally = new Tally(step);
            tallies[step.id()] = tally;
        }
        return tally;
    }

    private void settleRoutes() {
        for (Route route : routes) {
            if (route != null) {
                route.settle(this::tally);
            }
        }
        Arrays.fill(routes, null);
        states.clear();
        cases = 0;
    }

    /** The instructions that have run. */
    List<Tally> settle() {
        chargeCacheLines();
        settleRoutes();
        List<Tally> all = new ArrayList<>();
        Arrays.stream(tallies).filter(Objects::nonNull).forEach(all::add);
        return all;
    }

    public Counters total() {
        long[] sums = new long[Measure.values().length];
        for (Tally tally : settle()) {
            Arrays.setAll(sums, i -> sums[i] + tally.values[i]);
        }
        return new Counters(sums);
    }
}
