package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.CountedBarrier;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Passes what one thread's workgroups do to each check. */
final class WorkgroupChecks implements Observer {
    /** What a signal to the whole grid, a cluster or a named barrier counts as. */
    private static final Access SIGNAL = new Access(Access.Kind.ATOMIC, 4, true);

    private final Checks checks;
    private final Reporter reporter;
    private final WaitCheck waits;
    private final ScalarLoadCheck scalarLoads;
    private final SeedLoads.View seedLoads;
    private final Ordering ordering;
    private final LdsRaces ldsRaces;
    private final GlobalRaces globalRaces;
    private final StoredBytes storedBytes;
    private final JunkFlow junk;
    private final BarrierRounds rounds;

    /** Null if the processor has none. */
    private final @Nullable CopyCheck copies;

    private final Progress progress;
    /** Null unless accesses may be replayed. */
    private final @Nullable ReplayCheck replays;

    private final BankConvention banks;
    private final LdsReads ldsReads = new LdsReads();
    private final LdsRepeats ldsRepeats = new LdsRepeats();
    private final Ranges ranges = new Ranges();

    /** Where each wave last signalled the barrier. */
    private final Step[] barrierSteps = new Step[LdsRaces.MOST_WAVES];

    WorkgroupChecks(Checks checks) {
        this.checks = checks;
        this.reporter = new Reporter(checks);
        this.waits = new WaitCheck(checks.subject.target(), reporter);
        this.scalarLoads = new ScalarLoadCheck(reporter);
        this.seedLoads = checks.seedLoads.new View();
        this.ordering = new Ordering(checks, waits);
        this.ldsRaces =
                new LdsRaces(reporter, ordering, checks.caches.hasTwoQueues() ? new UnfinishedStores(waits) : null);
        this.replays = ReplayCheck.appliesTo(checks.subject.target()) ? new ReplayCheck(reporter) : null;
        this.banks = new BankConvention(reporter);
        this.globalRaces = new GlobalRaces(reporter, ordering, scalarLoads);
        this.storedBytes = new StoredBytes(reporter);
        this.junk = new JunkFlow(checks);
        this.rounds = new BarrierRounds(reporter, ordering);
        this.copies = checks.subject.hasCopies() ? new CopyCheck(reporter, ordering) : null;
        this.progress = new Progress(waits, scalarLoads, ordering, globalRaces, junk, copies);
    }

    @Override
    public void workgroupStarted(Workgroup group) {
        progress.leaveStretch();
        ldsRepeats.forget();
        waits.start(group);
        scalarLoads.start(group);
        seedLoads.start(group);
        ordering.start(group);
        ldsRaces.start(group);
        junk.start(group);
        if (replays != null) {
            replays.start(group);
        }
        if (copies != null) {
            copies.start(group);
            rounds.start();
        }
    }

    @Override
    public boolean skipsSteps(Wave wave, Stretch stretch) {
        return progress.enter(wave, checks.facts(stretch));
    }

    @Override
    public boolean readsOnlyLiveRegisters() {
        return true;
    }

    @Override
    public boolean foreseesLdsLoads(Wave wave, Stretch stretch) {
        List<LdsRepeats.Load> loads = ldsRepeats.predict(wave, stretch.id(), checks.facts(stretch), junk.ldsVersion());
        if (loads == null
                || waits.hasSeenDirectLoads()
                || (copies != null && !copies.ignoresLoads())
                || !ldsRaces.isQuiet(wave)) {
            return false;
        }
        ldsRaces.repeating(wave, loads);
        return true;
    }

    @Override
    public void beforeStretch(Wave wave) {
        if (replays != null) {
            replays.noteMode(wave);
        }
    }

    @Override
    public void afterStretch(Wave wave, Stretch stretch) {
        ldsRepeats.finish(wave, stretch.id());
        StretchFacts facts = checks.facts(stretch);
        progress.finish(wave, facts);
        if (replays != null) {
            replays.passed(wave, stretch, facts.steps);
        }
        if (wave.banks != 0) {
            banks.passed(wave, facts.steps[facts.steps.length - 1].step);
        }
    }

    @Override
    public void beforeStep(Wave wave) {
        progress.leaveStretch();
        beforeStretch(wave);
        if (wave.step().registers().length > 0) {
            progress.beforeStep(wave, checks.facts(wave.step()));
        }
    }

    @Override
    public void afterStep(Wave wave) {
        StepFacts facts = checks.facts(wave.step());
        progress.afterStep(wave, facts);
        if (replays != null) {
            replays.passed(wave, facts);
        }
        if (wave.banks != 0) {
            banks.passed(wave, facts.step);
        }
    }

    @Override
    public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        progress.catchUp(wave);
        StepFacts facts = checks.facts(wave.step());
        waits.accessing(wave, access, region, offsets, lanes);
        if (copies != null && region.space == Region.Space.LDS) {
            copies.accessingLds(wave, facts, access, offsets, lanes);
        }
        if (region.space == Region.Space.LDS && access.kind() == Access.Kind.LOAD) {
            loadingLds(wave, facts, access, region, ldsReads.of(wave, facts, access, offsets, lanes));
        } else {
            accessing(wave, facts, access, region, offsets, lanes);
        }
    }

    /** By far the commonest access. */
    private void loadingLds(Wave wave, StepFacts facts, Access access, Region lds, LdsReads.Read read) {
        ldsRepeats.loading(facts, access.size(), read);
        if (!junk.isWritten(wave, access, read)) {
            ldsRepeats.forget();
            progress.startFollowing(wave, facts.step);
            junk.loadJunk(wave, facts, access, lds, read.offsets, read.lanes);
        }
        seedLoads.loading(wave, access, lds, read.offsets, read.lanes);
        checks.overflows.accessingLds(reporter, wave, access, read.offsets, read.lanes);
        ldsRaces.accessing(wave, facts, access, read.offsets, read.lanes);
    }

    private void accessing(Wave wave, StepFacts facts, Access access, Region region, int[] offsets, long lanes) {
        boolean isGlobal = region.space == Region.Space.GLOBAL;
        boolean isShared = isGlobal ? region.writableFrom < region.size : region.space == Region.Space.LDS;
        scalarLoads.accessing(wave, facts, access, region, offsets, lanes);
        if (access.writes() || (isGlobal && isShared)) {
            ranges.set(offsets, lanes, access.size());
        }
        if (access.reads() && junk.readsJunk(wave, facts, access, region, offsets, lanes)) {
            progress.startFollowing(wave, wave.step());
            junk.loadJunk(wave, facts, access, region, offsets, lanes);
        }
        if (access.writes()) {
            if (isGlobal) {
                checks.journal.writing(region, ranges);
            }
            junk.writing(wave, access, region, offsets, lanes, ranges);
            if (!ranges.ascends && !facts.isMarked && StoredBytes.areKnown(access)) {
                storedBytes.compareLanes(wave, access, region, offsets, lanes);
            }
        }
        if (isShared) {
            seedLoads.accessing(wave, facts, access, region, offsets, lanes);
        }
        if (isGlobal) {
            checks.overflows.accessingGlobal(reporter, wave, access, region, offsets, lanes);
            if (isShared && !checks.subject.isHosts().test(region.allocation())) {
                globalRaces.accessing(
                        wave,
                        facts,
                        access,
                        region,
                        offsets,
                        lanes,
                        ranges,
                        copies == null ? null : copies.copyOf(wave, facts));
            }
        } else if (isShared) {
            checks.overflows.accessingLds(reporter, wave, access, offsets, lanes);
            ldsRaces.accessing(wave, facts, access, offsets, lanes);
            if (copies != null && facts.arrives && access.isAtomic()) {
                copies.arriving(wave, facts, access, offsets, lanes);
            }
        }
    }

    @Override
    public void tolerated(Wave wave, Fault fault) {
        reporter.report(fault.kind, wave, fault.lane, fault.detail, null);
    }

    @Override
    public void signalledBarrier(Wave wave) {
        progress.catchUp(wave);
        ordering.signalBarrier(wave);
        ldsRaces.signalled(wave);
        scalarLoads.signalBarrier(wave);
        barrierSteps[wave.index] = wave.step();
    }

    @Override
    public void barrierCompleted(Workgroup group) {
        ordering.completeBarrier();
        ldsRaces.completeBarrier(group);
        scalarLoads.completeBarrier();
        Wave arrived = null;
        Wave missing = null;
        for (int i = group.waveCount - 1; i >= 0; i--) {
            Wave wave = group.waves[i];
            arrived = wave.signalledBarrier ? wave : arrived;
            missing = wave.signalledBarrier ? missing : wave;
        }
        if (arrived != null && missing != null) {
            checks.add(new Report(
                    Finding.Kind.BARRIER_NOT_REACHED,
                    "wave " + missing.index + " of the workgroup ended without reaching this barrier",
                    new Position(barrierSteps[arrived.index], group.index, arrived.workItem(0)),
                    Position.of(missing, 0)));
        }
    }

    @Override
    public void passedBarrier(Wave wave) {
        progress.catchUp(wave);
        waits.passedBarrier(wave);
        ordering.passBarrier(wave);
        ldsRaces.pass(wave);
    }

    @Override
    public void countedMembers(Wave wave, int barrier) {
        progress.catchUp(wave);
        rounds.countedMembers(wave, barrier);
    }

    @Override
    public void signalled(Wave wave, CountedBarrier.Round round) {
        progress.catchUp(wave);
        rounds.signalled(wave, round, ordering.event(wave, checks.facts(wave.step()), SIGNAL));
        ldsRaces.signalled(wave);
        scalarLoads.release(wave);
    }

    @Override
    public void passed(Wave wave, CountedBarrier.Round round) {
        progress.catchUp(wave);
        waits.passedBarrier(wave);
        rounds.passed(wave, round);
    }

    @Override
    public void signalledGrid(Wave wave) {
        progress.catchUp(wave);
        Event signal = ordering.event(wave, checks.facts(wave.step()), SIGNAL);
        checks.gridSignals.updateAndGet(earlier -> new History.Link(signal, earlier));
        scalarLoads.release(wave);
    }

    @Override
    public void passedGrid(Wave wave) {
        ordering.learn(wave, Objects.requireNonNull(checks.gridSignals.get()));
    }
}
