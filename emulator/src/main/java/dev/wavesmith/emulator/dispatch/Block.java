package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.fusion.Fuser;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Stretch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.vector.LaneLoop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a stretch without stopping between its steps. A third of all instructions are waits and hints; a block counts them
 * and leaves them out. Once it is hot, its steps are fused.
 */
final class Block implements Stretch {
    /** After this many executions a block is fused if that needs no new code. */
    private static final int LUKEWARM = 100;

    final int length;

    /** The code for the banks that it leaves. Its own steps are decoded for theirs, so it sets those only once. */
    final Code following;

    private final int banksAfter;
    private final int id;
    private final Code code;
    private final List<Step> steps;
    private final List<Step> working = new ArrayList<>();
    private final long end;
    private final long countsLow;
    private final long countsMiddle;
    private final long countsHigh;
    private final Plan interpreted;

    /** The addresses of the steps that write {@code exec}. */
    private final long[] execWrites;

    // Threads race for these. The count need not be exact, and a plan has only final fields.
    private int executions;
    private @Nullable Plan fused;
    private @Nullable Plan fusedAndWatched;

    /** The second drops the results that no instruction reads. */
    private final @Nullable Plan[] fusedWithLoads = new Plan[2];

    private static final class Plan {
        final Step[] steps;
        final Operation[] operations;
        final long[] addresses;

        /** Its operation, if it has just one. */
        final @Nullable Operation only;

        final long start;

        Plan(List<Step> working) {
            steps = working.toArray(new Step[0]);
            operations = new Operation[steps.length];
            addresses = new long[steps.length];
            for (int i = 0; i < steps.length; i++) {
                operations[i] = steps[i].operation();
                addresses[i] = steps[i].address();
            }
            only = steps.length == 1 ? operations[0] : null;
            start = steps.length == 1 ? addresses[0] : 0;
        }

        void executeEach(Wave wave) {
            for (int i = 0; i < operations.length; i++) {
                wave.stepAddress = addresses[i];
                // A test for the commonest class is cheaper than a call through the interface.
                if (operations[i] instanceof LaneLoop loop) {
                    loop.execute(wave);
                } else {
                    operations[i].execute(wave);
                }
            }
        }
    }

    Block(int id, Code code, List<Step> run, Code following) {
        for (Step step : run) {
            if (step.operation() != Operation.NOTHING && step.operation() != Operation.SKIPPED && !step.setsBanks()) {
                working.add(step);
            }
        }
        Step last = run.get(run.size() - 1);
        this.id = id;
        this.code = code;
        this.following = following;
        this.banksAfter = following.banks;
        this.steps = List.copyOf(run);
        this.length = run.size();
        this.end = last.address() + last.size();
        this.countsLow = Counts.pack(run, 0);
        this.countsMiddle = Counts.pack(run, 1);
        this.countsHigh = Counts.pack(run, 2);
        this.interpreted = new Plan(code.fuser(true).joinProducts(working));
        long[] writes = new long[working.size()];
        int count = 0;
        for (Step step : working) {
            if (step.writesExec()) {
                writes[count++] = step.address();
            }
        }
        this.execWrites = Arrays.copyOf(writes, count);
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public List<Step> steps() {
        return steps;
    }

    /** Gives a wave that has faulted in it the banks of the step at fault. */
    Fault stopped(Wave wave, Fault fault) {
        for (Step step : steps) {
            wave.banks = step.address() == wave.stepAddress ? step.banks() : wave.banks;
        }
        return fault;
    }

    /** For a wave that nobody will look at. Registers that no instruction reads may not get their results. */
    void execute(Wave wave, Counts counts) {
        Plan plan = fused != null ? fused : warmUp(false);
        wave.pc = end;
        wave.banks = banksAfter;
        if (plan.only != null) {
            wave.stepAddress = plan.start;
            plan.only.execute(wave);
        } else {
            plan.executeEach(wave);
        }
        counts.addBlock(length, countsLow, countsMiddle, countsHigh);
    }

    /** Tells observers the step of each access. Registers end as single steps would leave them, unless told otherwise. */
    void executeWatched(Wave wave, Counts counts, boolean hidesLdsLoads, boolean dropsUnread) {
        Plan plan = fusedAndWatched != null ? fusedAndWatched : warmUp(true);
        if (hidesLdsLoads && !plan.equals(interpreted)) {
            Plan known = fusedWithLoads[dropsUnread ? 1 : 0];
            plan = known != null ? known : fuseWithLoads(dropsUnread);
        }
        wave.pc = end;
        wave.banks = banksAfter;
        int execWrite = 0;
        for (int i = 0; i < plan.steps.length; i++) {
            wave.stepAddress = plan.addresses[i];
            wave.setStep(plan.steps[i]);
            plan.operations[i].execute(wave);
            // A write of exec is the last of the steps that are fused with it.
            if (execWrite < execWrites.length
                    && execWrites[execWrite] < (i + 1 < plan.steps.length ? plan.addresses[i + 1] : end)) {
                execWrite++;
                for (Observer observer : wave.group.observers) {
                    observer.wroteExec(wave);
                }
            }
        }
        counts.addBlock(length, countsLow, countsMiddle, countsHigh);
    }

    private Plan warmUp(boolean watched) {
        int count = executions++;
        boolean hot = count >= code.coldExecutions
                || (count == LUKEWARM && code.coldExecutions < Integer.MAX_VALUE && Fuser.mayKnow(working));
        return hot ? fuse(watched) : interpreted;
    }

    private synchronized Plan fuseWithLoads(boolean dropsUnread) {
        Plan plan = fusedWithLoads[dropsUnread ? 1 : 0];
        if (plan == null) {
            plan = new Plan(code.fuser(!dropsUnread).fuse(working, true));
            fusedWithLoads[dropsUnread ? 1 : 0] = plan;
        }
        return plan;
    }

    private synchronized Plan fuse(boolean watched) {
        Plan plan = watched ? fusedAndWatched : fused;
        if (plan == null) {
            plan = new Plan(code.fuser(watched).fuse(working));
        }
        if (watched) {
            fusedAndWatched = plan;
        } else {
            fused = plan;
        }
        return plan;
    }
}
