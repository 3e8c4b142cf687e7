package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Report;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Operands;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The place of one resident workgroup or cluster, which runs them one after the other. Their waves take turns. All state
 * is in fields between two calls, so it can stop before any instruction, and go on later on any thread.
 */
final class Executor {
    /** Short enough for a wave that spins on a lock to let its holder go on. */
    private static final int TURN = 4096;

    /**
     * For a workgroup that makes tensor copies. AMD's kernels that do leave out barriers where one wave would have to be
     * hundreds of instructions ahead. The checks find that in any order; this gets them the result that they have on a GPU.
     */
    private static final int SHORT_TURN = 32;

    /** What came of a call to {@link #advance}. */
    enum Status {
        MOVED,
        /** Its waves wait for other workgroups. */
        BLOCKED,
        /** It has no workgroup, and there is none left to take. */
        FINISHED
    }

    final Counts counts;

    /** Of all its workgroups. */
    final Wave[] waves;

    /** That of the wave whose turn it is. */
    Workgroup group;

    private final Workgroup[] members;
    private final Program program;
    private final WaveSetup setup;
    private final Schedule schedule;
    private final long stepLimit;

    /** The mode seldom changes, and looking it up for every turn slows kernels with many barriers. */
    private Code lastCode;

    private boolean occupied;
    private long cluster;

    /** The wave whose turn it is, and what it has had of that turn. */
    private int current;

    private int used;
    private int turn = TURN;

    Executor(
            Dispatch dispatch,
            Program program,
            WaveSetup setup,
            Schedule schedule,
            Counts counts,
            Supplier<List<Observer>> observers) {
        this.program = program;
        this.setup = setup;
        this.schedule = schedule;
        this.counts = counts;
        this.members = new Workgroup[schedule.clusterVolume];
        List<Wave> all = new ArrayList<>();
        for (int i = 0; i < members.length; i++) {
            members[i] = setup.newWorkgroup(schedule.waveSync, observers.get().toArray(new Observer[0]));
            Collections.addAll(all, members[i].waves);
        }
        this.waves = all.toArray(new Wave[0]);
        this.group = members[0];
        this.stepLimit = dispatch.request.stepLimit();
        this.lastCode = program.code(setup.mode, 0);
    }

    /** Takes the next workgroup if it has none. Returns whether it has one now. */
    boolean occupy() {
        if (!occupied) {
            cluster = schedule.next();
            if (cluster < 0) {
                return false;
            }
            setup.start(members, cluster);
            for (Workgroup member : members) {
                counts.workgroups++;
                counts.waves += member.waveCount;
            }
            group = members[0];
            occupied = true;
            current = 0;
            turn = TURN;
            used = 0;
        }
        return true;
    }

    /** The wave that runs next, or null if none can. */
    private @Nullable Wave nextWave() {
        for (int tried = 0; tried < waves.length; tried++) {
            Wave wave = waves[current];
            if (wave.state == Wave.State.AT_BARRIER) {
                group.waitAtBarrier(wave);
            } else if (wave.state == Wave.State.AT_GLOBAL_SYNC) {
                Objects.requireNonNull(group.waveSync).poll(wave);
            } else if (wave.state == Wave.State.AT_NAMED_BARRIER) {
                group.namedBarriers().poll(wave);
            } else if (wave.state == Wave.State.AT_CLUSTER_BARRIER) {
                Objects.requireNonNull(group.cluster).await(wave);
            }
            if (wave.state == Wave.State.RUNNING || wave.state == Wave.State.YIELDING) {
                return wave;
            }
            endTurn();
        }
        return null;
    }

    boolean isBetweenTurns() {
        return used == 0;
    }

    int restOfTurn() {
        return turn - used;
    }

    private void endTurn() {
        group.clock = group.steps;
        current = current + 1 == waves.length ? 0 : current + 1;
        if (members.length > 1) {
            group = waves[current].group;
        }
        turn = group.copiesTensors ? SHORT_TURN : TURN;
        used = 0;
    }

    /** Runs one wave to the end of its turn, or for this many instructions if that is sooner. */
    Status advance(long most) {
        Wave wave = nextRunnable();
        if (wave == null) {
            return occupied ? Status.BLOCKED : Status.FINISHED;
        }
        takeTurn(wave, most);
        return Status.MOVED;
    }

    /** As {@link #nextWave}, but it goes on to the next workgroup when one has ended. */
    @Nullable
    Wave nextRunnable() {
        while (occupy()) {
            if (schedule.wants(cluster)) {
                Wave wave = nextWave();
                if (wave != null || waveAt(Wave.State.AT_GLOBAL_SYNC) != null) {
                    return wave;
                }
                failIfStuck();
            }
            occupied = false;
        }
        return null;
    }

    private void failIfStuck() {
        String waits = "the wave waits for ever at ";
        Wave named = waveAt(Wave.State.AT_NAMED_BARRIER);
        if (named != null) {
            failIfAt(named.state, waits + named.group.namedBarriers().describe(named));
        } else if (group.cluster != null && waveAt(Wave.State.AT_CLUSTER_BARRIER) != null) {
            failIfAt(Wave.State.AT_CLUSTER_BARRIER, waits + group.cluster.describe());
        } else {
            failIfAt(Wave.State.AT_BARRIER, waits + "a barrier that not all waves have signalled");
        }
    }

    private @Nullable Wave waveAt(Wave.State state) {
        for (Wave wave : waves) {
            if (wave.state == state) {
                return wave;
            }
        }
        return null;
    }

    /** Reports that a wave in this state, if there is one, will never go on. */
    void failIfAt(Wave.State state, String detail) {
        Wave wave = waveAt(state);
        if (wave != null) {
            fail(wave, new Fault(Finding.Kind.BARRIER_NOT_REACHED, Fault.WHOLE_WAVE, detail));
        }
    }

    private void takeTurn(Wave wave, long most) {
        if (group.steps >= stepLimit) {
            String detail =
                    "the workgroup has not ended after " + stepLimit + " instructions; it may be in an endless loop";
            fail(wave, new Fault(Finding.Kind.STEP_LIMIT, Fault.WHOLE_WAVE, detail));
            return;
        }
        wave.state = Wave.State.RUNNING;
        long limit = Math.min(most, stepLimit - group.steps);
        int budget = (int) Math.min(turn - used, limit);
        try {
            int taken;
            if (wave.indexesVgprs) {
                taken = runSteps(wave, budget);
            } else if (group.observers.length == 0 && most == Long.MAX_VALUE) {
                taken = runPlain(wave, budget, limit);
            } else {
                taken = runWatched(wave, budget, limit, most == Long.MAX_VALUE);
            }
            group.steps += taken;
            used += taken;
            if (used >= turn || wave.state != Wave.State.RUNNING) {
                endTurn();
            }
        } catch (Fault fault) {
            fail(wave, fault);
        }
    }

    /** The instruction that a wave executes next, or its last if it has left the code. */
    Position position(Wave wave) {
        Code code = codeOf(wave);
        Step step = code.step(code.contains(wave.pc) ? wave.pc : wave.stepAddress);
        return new Position(step, wave.group.index, wave.workItem(Fault.WHOLE_WAVE));
    }

    private Code codeOf(Wave wave) {
        if (lastCode.mode != wave.mode || lastCode.banks != wave.banks) {
            lastCode = program.code(wave.mode, wave.banks);
        }
        return lastCode;
    }

    /** A block may pass the budget, but not the limit. */
    private int runPlain(Wave wave, int budget, long limit) {
        Code code = codeOf(wave);
        int taken = 0;
        while (taken < budget && wave.state == Wave.State.RUNNING) {
            Block block = code.block(wave.pc);
            if (block.length > limit - taken) {
                return taken + runSteps(wave, budget - taken);
            }
            try {
                block.execute(wave, counts);
            } catch (Fault fault) {
                throw block.stopped(wave, fault);
            }
            code = block.following;
            taken += block.length;
        }
        return taken;
    }

    /** For a wave whose registers an observer or the caller may read. */
    private int runWatched(Wave wave, int budget, long limit, boolean runsToEnd) {
        if (limit < Block.LONGEST) {
            return runSteps(wave, budget);
        }
        Code code = codeOf(wave);
        int taken = 0;
        while (taken < budget && wave.state == Wave.State.RUNNING) {
            Block block = code.block(wave.pc);
            if (block.length > limit - taken || !observersSkipSteps(wave, block)) {
                taken += runSteps(wave, (int) Math.min(block.length, limit - taken));
                code = codeOf(wave);
                continue;
            }
            boolean foreseen = group.observers.length == 1 && group.observers[0].foreseesLdsLoads(wave, block);
            for (Observer observer : group.observers) {
                observer.beforeStretch(wave);
            }
            try {
                block.executeWatched(
                        wave, counts, foreseen, foreseen && runsToEnd && group.observers[0].readsOnlyLiveRegisters());
            } catch (Fault fault) {
                throw block.stopped(wave, fault);
            }
            code = block.following;
            taken += block.length;
            for (Observer observer : group.observers) {
                observer.afterStretch(wave, block);
            }
        }
        return taken;
    }

    private boolean observersSkipSteps(Wave wave, Block block) {
        for (Observer observer : group.observers) {
            if (!observer.skipsSteps(wave, block)) {
                return false;
            }
        }
        return true;
    }

    private int runSteps(Wave wave, int budget) {
        Code code = codeOf(wave);
        int taken = 0;
        for (; taken < budget && wave.state == Wave.State.RUNNING; taken++) {
            code = code.withBanks(wave.banks);
            Step step = code.step(wave.pc);
            wave.stepAddress = wave.pc;
            wave.pc += step.size();
            if (wave.indexesVgprs) {
                step = program.indexed(step, wave.mode, wave.scalar[Operands.M0]);
            }
            wave.setStep(step);
            counts.instructions[step.category()]++;
            if (step.operation() == Operation.SKIPPED) {
                continue;
            }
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
