package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Operands;
import java.util.List;

/** Runs workgroups on one thread, one after the other. The waves of a workgroup take turns. */
final class Executor {
    /** Short enough for a wave that spins on a lock to let its holder go on. */
    private static final int TURN = 4096;

    final Counts counts;

    private final Program program;
    private final WaveSetup setup;
    private final Schedule schedule;
    private final Workgroup group;
    private final long stepLimit;

    /** The mode seldom changes, and looking it up for every turn slows kernels with many barriers. */
    private Code lastCode;

    Executor(
            Dispatch dispatch,
            Program program,
            WaveSetup setup,
            Schedule schedule,
            Counts counts,
            List<Observer> observers) {
        this.program = program;
        this.setup = setup;
        this.schedule = schedule;
        this.counts = counts;
        this.group = setup.newWorkgroup(observers.toArray(new Observer[0]));
        this.stepLimit = dispatch.request.stepLimit();
        this.lastCode = program.code(setup.mode);
    }

    void run() {
        for (long index = schedule.next(); index >= 0; index = schedule.next()) {
            setup.start(group, index);
            counts.workgroups++;
            counts.waves += group.waveCount;
            runWorkgroup();
        }
    }

    private void runWorkgroup() {
        while (schedule.mayContinue(group.index)) {
            Wave waiting = null;
            boolean moved = false;
            for (Wave wave : group.waves) {
                if (wave.state == Wave.State.AT_BARRIER) {
                    group.waitAtBarrier(wave);
                }
                if (wave.state == Wave.State.AT_BARRIER) {
                    waiting = wave;
                } else if (wave.state != Wave.State.ENDED) {
                    moved = true;
                    if (!takeTurn(wave)) {
                        return;
                    }
                }
            }
            if (!moved) {
                if (waiting != null) {
                    String detail = "the wave waits for ever at a barrier that not all waves have signalled";
                    fail(waiting, new Fault(Finding.Kind.BARRIER_NOT_REACHED, Fault.WHOLE_WAVE, detail));
                }
                return;
            }
        }
    }

    /** Returns false after a fault. */
    private boolean takeTurn(Wave wave) {
        if (group.steps >= stepLimit) {
            String detail =
                    "the workgroup has not ended after " + stepLimit + " instructions; it may be in an endless loop";
            fail(wave, new Fault(Finding.Kind.STEP_LIMIT, Fault.WHOLE_WAVE, detail));
            return false;
        }
        wave.state = Wave.State.RUNNING;
        int budget = (int) Math.min(TURN, stepLimit - group.steps);
        try {
            int taken = group.observers.length == 0 && !wave.indexesVgprs
                    ? runPlain(wave, budget)
                    : runObserved(wave, budget);
            group.steps += taken;
            return true;
        } catch (Fault fault) {
            fail(wave, fault);
            return false;
        }
    }

    private Code codeOf(Wave wave) {
        if (lastCode.mode != wave.mode) {
            lastCode = program.code(wave.mode);
        }
        return lastCode;
    }

    private int runPlain(Wave wave, int budget) {
        Code code = codeOf(wave);
        int taken = 0;
        while (taken < budget && wave.state == Wave.State.RUNNING) {
            Block block = code.block(wave.pc);
            if (block.steps > stepLimit - group.steps - taken) {
                return taken + runObserved(wave, budget - taken);
            }
            block.execute(wave, counts.instructions);
            taken += block.steps;
        }
        return taken;
    }

    private int runObserved(Wave wave, int budget) {
        Code code = codeOf(wave);
        int taken = 0;
        for (; taken < budget && wave.state == Wave.State.RUNNING; taken++) {
            Step step = code.step(wave.pc);
            wave.stepAddress = wave.pc;
            wave.pc += step.size();
            if (wave.indexesVgprs) {
                step = program.indexed(step, wave.mode, wave.scalar[Operands.M0]);
            }
            wave.setStep(step);
            counts.instructions[step.category()]++;
            for (Observer observer : group.observers) {
                observer.beforeStep(wave);
            }
            step.operation().execute(wave);
            for (Observer observer : group.observers) {
                observer.afterStep(wave);
            }
        }
        return taken;
    }

    private void fail(Wave wave, Fault fault) {
        wave.setStep(codeOf(wave).step(wave.stepAddress));
        schedule.fail(new Report(fault.kind, fault.detail, Position.of(wave, fault.lane), null));
    }
}
