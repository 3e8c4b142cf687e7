package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Target;

/** Passes what one thread's workgroups do to each check. */
final class WorkgroupChecks implements Observer {
    private final Reporter reporter;
    private final WaitCheck waits;
    private final ScalarLoadCheck scalarLoads;
    private final SeedLoads.View seedLoads;
    private final LdsRaces ldsRaces;
    private final GlobalRaces.View globalRaces;
    private final UninitialisedReads uninitialised;
    /** Where each wave last signalled the barrier. */
    private final Step[] barrierSteps = new Step[LdsRaces.MOST_WAVES];

    WorkgroupChecks(Checks checks, Target target, GlobalRaces shared) {
        this.reporter = new Reporter(checks);
        this.waits = new WaitCheck(target, reporter);
        this.scalarLoads = new ScalarLoadCheck(target, reporter);
        this.seedLoads = checks.seedLoads.new View();
        this.ldsRaces = new LdsRaces(reporter);
        this.globalRaces = shared.new View(reporter);
        this.uninitialised = new UninitialisedReads((wave, lane, region, offset) -> checks.noteUninitialisedRead());
    }

    @Override
    public void workgroupStarted(Workgroup group) {
        waits.start(group);
        scalarLoads.start(group);
        seedLoads.start(group);
        ldsRaces.start(group);
        globalRaces.start(group);
        uninitialised.workgroupStarted(group);
    }

    @Override
    public void beforeStep(Wave wave) {
        waits.beforeStep(wave);
    }

    @Override
    public void afterStep(Wave wave) {
        waits.afterStep(wave);
        scalarLoads.afterStep(wave);
        ldsRaces.afterStep(wave);
    }

    @Override
    public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        waits.accessing(wave, access, region, offsets, lanes);
        scalarLoads.accessing(wave, access, region, offsets, lanes);
        seedLoads.accessing(wave, access, region, offsets, lanes);
        if (region.space == Region.Space.GLOBAL) {
            if (access.writes()) {
                reporter.checks.journal.writing(access, region, offsets, lanes);
            }
            globalRaces.accessing(wave, access, region, offsets, lanes);
        } else {
            uninitialised.accessing(wave, access, region, offsets, lanes);
        }
        if (region.space == Region.Space.LDS) {
            ldsRaces.accessing(wave, access, offsets, lanes);
        }
    }

    @Override
    public void tolerated(Wave wave, Fault fault) {
        reporter.report(fault.kind, wave, fault.lane, fault.detail, null);
    }

    @Override
    public void signalledBarrier(Wave wave) {
        ldsRaces.signal(wave);
        scalarLoads.signalBarrier(wave);
        barrierSteps[wave.index] = wave.step();
    }

    @Override
    public void barrierCompleted(Workgroup group) {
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
            reporter.checks.add(new Report(
                    Finding.Kind.BARRIER_NOT_REACHED,
                    "wave " + missing.index + " of the workgroup ended without reaching this barrier",
                    new Position(barrierSteps[arrived.index], group.index, arrived.workItem(0)),
                    Position.of(missing, 0)));
        }
    }

    @Override
    public void passedBarrier(Wave wave) {
        ldsRaces.pass(wave);
    }

    @Override
    public void signalledGrid(Wave wave) {
        globalRaces.release();
        scalarLoads.release(wave);
    }

    @Override
    public void passedGrid(Wave wave) {
        globalRaces.acquire();
    }
}
