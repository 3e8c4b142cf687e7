package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.Pressure;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.schedule.ListScheduler.Limits;
import dev.wavesmith.compiler.machine.schedule.ListScheduler.Schedule;
import java.util.Objects;

/**
 * The second half of scheduling. It needs blocks in an order that takes few registers. That order says how many waves
 * can fit, and the registers that those leave over are spent on starting loads early and filling stalls. It settles for
 * fewer waves only if each then runs much faster.
 */
public final class LatencyHiding {
    /** What fills a stall may raise the function's count by this many. */
    private static final int EXTRA_VGPRS = 4;

    private static final int EXTRA_SGPRS = 16;
    /** Loads from memory may leave this many to the loads from LDS, whose users would otherwise stall one by one. */
    private static final int[] KEPT_FOR_LDS = {8, 0, 32};

    private static final int LONGEST_TRIED_AGAIN = 512;

    /** Fewer waves must take at most this part of the time. */
    private static final double WORTHWHILE = 0.9;

    private static final int MOST_TRIALS = 3;
    private static final int LEAST_STEP = 8;
    /** How many times a block is taken to run for each loop around it. */
    private static final int ITERATIONS = 16;

    private final Procedure procedure;
    private final Pressure pressure;
    private final ListScheduler scheduler;
    private final int fewestVgprs;
    private final int fewestSgprs;
    private RegisterTargets targets;

    public LatencyHiding(Procedure procedure, Pressure pressure, RegisterTargets targets) {
        this.procedure = procedure;
        this.pressure = pressure;
        this.targets = targets;
        fewestVgprs = pressure.peak(Bank.VECTOR);
        fewestSgprs = pressure.peak(Bank.SCALAR);
        boolean spillsToMemory = targets.agprs() <= pressure.peak(Bank.ACCUMULATOR) + LEAST_STEP;
        scheduler = new ListScheduler(
                procedure, pressure, new Latencies(targets.target(), procedure.registers, spillsToMemory));
    }

    /**
     * Makes no more than this many VGPRs live, unless the present order does. The blocks must be as they were when this
     * object was made.
     */
    public void run(RegisterTargets newTargets, int vgprs) {
        targets = newTargets;
        adopt(schedule(vgprs, new Schedule[procedure.blocks.size()]));
    }

    private void adopt(Schedule[] schedules) {
        for (MachineBlock block : procedure.blocks) {
            block.code = schedules[block.index].code();
        }
    }

    /** Returns the waves that it has planned for. */
    public int chooseWavesAndRun() {
        int waves = mostWaves();
        Schedule[] best = schedule(targets.liveVgprsFor(waves, fewestVgprs), new Schedule[procedure.blocks.size()]);
        int tried = waves;
        for (int trial = 1; trial < MOST_TRIALS && mayGain(best, waves); trial++) {
            int fewer = targets.wavesWith(targets.vgprsFor(tried) + LEAST_STEP);
            if (targets.vgprsFor(fewer) == targets.vgprsFor(tried)) {
                break;
            }
            tried = fewer;
            Schedule[] other = schedule(targets.liveVgprsFor(fewer, fewestVgprs), best);
            if (time(other, fewer) < WORTHWHILE * time(best, waves)) {
                best = other;
                waves = fewer;
            }
        }
        adopt(best);
        return waves;
    }

    private int mostWaves() {
        int accumulators = targets.sharedAgprs() > 0 ? 0 : pressure.peak(Bank.ACCUMULATOR);
        return targets.wavesWith(Math.max(fewestVgprs + (fewestVgprs > 32 ? 1 : 0), accumulators));
    }

    /** Blocks that had all the registers they wanted keep their earlier schedule. */
    private Schedule[] schedule(int vgprs, Schedule[] earlier) {
        int sgprs = Math.min(targets.sgprs(), fewestSgprs + 2 * EXTRA_SGPRS);
        boolean sharesWaves = targets.sharedAgprs() > 0 && targets.wavesWith(vgprs) > 1;
        int agprs = sharesWaves ? 0 : Math.min(targets.agprs(), vgprs) - LEAST_STEP;
        int[] all = {sgprs, vgprs, agprs};
        int forFillers =
                procedure.hasMatrixInstructions ? vgprs - LEAST_STEP : Math.min(vgprs, fewestVgprs + EXTRA_VGPRS);
        int[] fillers = {Math.min(sgprs, fewestSgprs + EXTRA_SGPRS), forFillers, agprs};
        Schedule[] schedules = earlier.clone();
        for (MachineBlock block : procedure.blocks) {
            if (earlier[block.index] == null || earlier[block.index].wantsRegisters()) {
                schedules[block.index] = schedule(block, all, fillers);
            }
        }
        return schedules;
    }

    /** A matrix loop that is short of registers tries each way of dividing them between its two kinds of load. */
    private Schedule schedule(MachineBlock block, int[] all, int[] fillers) {
        Schedule best = null;
        for (int kept : KEPT_FOR_LDS) {
            int[] far = all.clone();
            far[Bank.VECTOR.ordinal()] -= procedure.hasMatrixInstructions ? kept : 0;
            Schedule schedule = scheduler.schedule(block, new Limits(far, all, fillers));
            best = best == null || schedule.stalledCycles() < best.stalledCycles() ? schedule : best;
            if (!best.wantsRegisters()
                    || block.loopDepth == 0
                    || !procedure.hasMatrixInstructions
                    || block.code.size() > LONGEST_TRIED_AGAIN) {
                break;
            }
        }
        return Objects.requireNonNull(best);
    }

    private boolean mayGain(Schedule[] schedules, int waves) {
        boolean wantsRegisters = false;
        for (Schedule schedule : schedules) {
            wantsRegisters |= schedule.wantsRegisters();
        }
        return wantsRegisters && time(schedules, Integer.MAX_VALUE) < WORTHWHILE * time(schedules, waves);
    }

    /** The cycles that a SIMD spends on each wave, if each further wave hides a part of the stalls. */
    private double time(Schedule[] schedules, int waves) {
        double busy = 0;
        double stalled = 0;
        for (MachineBlock block : procedure.blocks) {
            double runs = Math.pow(ITERATIONS, Math.min(block.loopDepth, 4));
            busy += runs * schedules[block.index].busyCycles();
            stalled += runs * schedules[block.index].stalledCycles();
        }
        return busy + stalled / waves;
    }
}
