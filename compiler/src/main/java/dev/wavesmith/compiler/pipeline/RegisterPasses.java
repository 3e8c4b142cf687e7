package dev.wavesmith.compiler.pipeline;

import dev.wavesmith.compiler.code.finish.RegisterPlan;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.allocate.Accumulators;
import dev.wavesmith.compiler.machine.allocate.AllocationChecker;
import dev.wavesmith.compiler.machine.allocate.Allocator;
import dev.wavesmith.compiler.machine.allocate.Checkpoint;
import dev.wavesmith.compiler.machine.allocate.RegisterFile;
import dev.wavesmith.compiler.machine.schedule.LatencyHiding;
import dev.wavesmith.compiler.machine.schedule.PressureRelief;
import dev.wavesmith.compiler.machine.schedule.RegisterTargets;
import dev.wavesmith.compiler.machine.schedule.ReplayedLoads;
import dev.wavesmith.compiler.machine.schedule.UnreadResults;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Scheduling and allocation of one function, which depend on each other: the scheduler counts live values, and only the
 * allocator finds out how many registers are lost between tuples. Where that costs a wave or a spill, both run again.
 */
final class RegisterPasses {
    private static final int MOST_RETRIES = 3;

    private final Machine machine;
    private final Procedure procedure;
    private final RegisterPlan plan;
    private final int localBytes;
    private final Map<Bank, RegisterFile> allocated = new EnumMap<>(Bank.class);

    /** It outlasts scheduling, and the allocation of one bank changes nothing for the others. */
    private @Nullable Liveness liveness;

    private @Nullable Pressure pressure;
    private @Nullable Checkpoint unscheduled;
    private @Nullable LatencyHiding scheduler;
    private boolean hasSpilled;
    private int waves;
    /** The VGPRs that are live at once in the leanest order, and that the scheduler was allowed to make live. */
    private int fewestVgprs;

    private int allowedVgprs;
    private int wantedVgprs;

    RegisterPasses(Machine machine, Procedure procedure, RegisterPlan plan, int localBytes) {
        this.machine = machine;
        this.procedure = procedure;
        this.plan = plan;
        this.localBytes = localBytes;
    }

    private Liveness liveness() {
        if (liveness == null) {
            liveness = new Liveness(procedure);
        }
        return liveness;
    }

    private Pressure pressure() {
        if (pressure == null) {
            pressure = new Pressure(procedure, liveness());
        }
        return pressure;
    }

    private RegisterTargets targets() {
        RegisterTargets targets = plan.limits().targets(pressure());
        return hasSpilled ? targets.withVgprs(targets.vgprs() - RegisterPlan.TEMPORARIES) : targets;
    }

    void relievePressure() {
        PressureRelief.run(procedure, pressure(), targets());
    }

    void placeAccumulators() {
        RegisterTargets targets = targets();
        if (Accumulators.place(procedure, pressure(), targets.vgprs(), targets.agprs())) {
            liveness = null;
            pressure = null;
        }
    }

    void fitRegisters() {
        hasSpilled = Allocator.fit(procedure, pressure(), targets().vgprs());
        if (hasSpilled) {
            liveness = null;
            pressure = null;
        }
    }

    void schedule() {
        unscheduled = plan.canAllocateAgain() ? new Checkpoint(procedure) : null;
        fewestVgprs = pressure().peak(Bank.VECTOR);
        RegisterTargets targets = targets();
        scheduler = new LatencyHiding(procedure, pressure(), targets);
        waves = scheduler.chooseWavesAndRun();
        finishSchedule(targets, targets.liveVgprsFor(waves, fewestVgprs));
    }

    private void finishSchedule(RegisterTargets targets, int allowed) {
        wantedVgprs = targets.vgprsFor(waves);
        allowedVgprs = allowed;
        if (machine.mayReplayLoads()) {
            ReplayedLoads.keepAddresses(procedure, pressure(), allowed);
        }
        UnreadResults.hold(procedure);
    }

    void allocateSgprs() {
        allocate(plan.scalarFile(localBytes), Integer.MAX_VALUE, 0);
    }

    void allocateAgprs() {
        if (procedure.hasAccumulators) {
            allocate(plan.accumulatorFile(), wantedVgprs, 0);
        }
    }

    void allocateVgprs() {
        for (int retry = 0; unscheduled != null && retry < MOST_RETRIES; retry++) {
            RegisterFile file = plan.vectorFile();
            Allocator.Attempt attempt = Allocator.tryWithin(procedure, liveness(), file, wantedVgprs);
            if (attempt.fits()) {
                allocated.put(Bank.VECTOR, file);
                return;
            }
            if (!scheduleAgain(unscheduled, attempt)) {
                allocate(file, wantedVgprs, attempt.slack());
                return;
            }
            allocateSgprs();
            allocateAgprs();
        }
        allocate(plan.vectorFile(), wantedVgprs, 0);
    }

    /** With fewer live values if there can be fewer, or else for as many waves as there will be anyway. */
    private boolean scheduleAgain(Checkpoint checkpoint, Allocator.Attempt attempt) {
        int live = Math.min(allowedVgprs, attempt.mostLive());
        int allowed = live - (attempt.taken() - wantedVgprs) - 1;
        boolean canShrink = live > fewestVgprs;
        if ((!canShrink || hasSpilled && allowed < fewestVgprs)
                && attempt.taken() > plan.limits().vectorBudget()) {
            return false;
        }
        checkpoint.restoreAll();
        for (MachineBlock block : procedure.blocks) {
            pressure().measure(block);
        }
        RegisterTargets targets = targets();
        if (!canShrink || allowed < fewestVgprs - RegisterTargets.gaps(fewestVgprs) && wantedVgprs < targets.vgprs()) {
            waves = targets.wavesWith(Math.min(attempt.taken(), targets.vgprs()));
            allowed = targets.vgprsFor(waves) - (attempt.taken() - attempt.mostLive()) - 1;
        }
        Objects.requireNonNull(scheduler).run(targets, allowed);
        finishSchedule(targets, allowed);
        return true;
    }

    private void allocate(RegisterFile file, int wanted, int slack) {
        allocated.put(file.bank(), file);
        if (Allocator.run(procedure, liveness(), file, wanted, slack)) {
            return;
        }
        if (file.copyTemporaries().isEmpty()) {
            throw new UnsupportedException(
                    "an instruction that needs more than " + file.usable().cardinality() + " registers");
        }
        liveness = null;
        allocate(plan.withoutVectorTemporaries(file), wanted, 0);
    }

    /** Throws {@link IllegalStateException} if some use would not find its value. */
    void checkAllocation() {
        for (RegisterFile file : allocated.values()) {
            AllocationChecker.check(procedure, file);
        }
    }
}
