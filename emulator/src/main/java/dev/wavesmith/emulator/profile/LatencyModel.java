package dev.wavesmith.emulator.profile;

import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.PerStep;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Timing;
import dev.wavesmith.isa.Unit;
import java.util.ArrayList;
import java.util.List;

/**
 * Estimates the cycles that a wave would take with a SIMD to itself. It is for comparing two builds of one kernel: the
 * figures of {@link Timing} are round numbers of the right order, not measurements.
 */
final class LatencyModel {
    /** For the queues of {@link CounterUse}: vector memory, LDS and scalar memory. */
    private static final List<Timing> QUEUES = List.of(Timing.VECTOR_MEMORY, Timing.LDS, Timing.SCALAR_MEMORY);

    private static final int TAKEN_BRANCH = 16;

    /** As many operations as a counter can tell apart. */
    private static final int HISTORY = 64;

    /** What a wave can wait for is numbered: the registers, then the matrix unit, then the queues, with those of copies last. */
    private static final int MATRIX_UNIT = Operands.LIMIT;

    private static final int FIRST_QUEUE = MATRIX_UNIT + 1;

    /**
     * Something that is not yet complete.
     *
     * @param cause the address of the instruction that began it
     */
    record Pending(int resource, int completion, long cause) {}

    /** What the step with this index had to wait for. */
    record Stall(int step, Measure kind, int cycles, long cause) {}

    /**
     * What some steps take.
     *
     * @param cycles for each step, with its stalls
     * @param pending what is left afterwards, with times that count from then
     */
    record Passage(int[] cycles, List<Stall> stalls, List<Pending> pending) {}

    /**
     * @param issue the cycles until the next instruction can start
     * @param latency the cycles after that until an ALU result can be used
     * @param matrixCycles the cycles for which it keeps the next MFMA waiting
     */
    private record Cost(int issue, int latency, int matrixCycles, CounterUse counters) {}

    private final Target target;
    private final PerStep<Cost> costs = new PerStep<>(this::cost);

    /** Oldest first. */
    private final List<Pending> pending = new ArrayList<>();

    private final List<Stall> stalls = new ArrayList<>();
    private int now;

    LatencyModel(Target target) {
        this.target = target;
    }

    /** {@code jumps} says whether the last step is a branch that is taken. */
    Passage pass(List<Pending> before, List<Step> steps, boolean jumps) {
        pending.clear();
        pending.addAll(before);
        stalls.clear();
        now = 0;
        int[] cycles = new int[steps.size()];
        for (int i = 0; i < cycles.length; i++) {
            int start = now;
            if (steps.get(i).operation() != Operation.SKIPPED) {
                execute(i, steps.get(i), jumps && i == cycles.length - 1);
            }
            cycles[i] = now - start;
        }
        pending.replaceAll(left -> new Pending(left.resource, left.completion - now, left.cause));
        return new Passage(cycles, List.copyOf(stalls), List.copyOf(pending));
    }

    private void execute(int index, Step step, boolean jumps) {
        Cost cost = costs.get(step);
        for (int entry : step.registers()) {
            if ((entry & Step.READ) != 0) {
                await(index, entry & Step.CODE_MASK, 0, Measure.RESULT_STALL);
            }
        }
        for (int queue = 0; queue < CounterUse.QUEUES; queue++) {
            if (cost.counters.waits[queue] < HISTORY) {
                await(index, FIRST_QUEUE + queue, cost.counters.waits[queue], Measure.STALLS.get(queue));
            }
            if ((cost.counters.queues >> queue & 1) != 0) {
                begin(FIRST_QUEUE + queue, QUEUES.get(queue).latency(target), step);
            }
        }
        for (int queue = 0; queue < cost.counters.copyWaits.length; queue++) {
            int resource = FIRST_QUEUE + CounterUse.QUEUES + queue;
            if (cost.counters.copyWaits[queue] < HISTORY) {
                await(index, resource, cost.counters.copyWaits[queue], Measure.STALLS.get(CounterUse.VECTOR));
            }
            if (cost.counters.copyQueue == queue) {
                begin(resource, Timing.VECTOR_MEMORY.latency(target), step);
            }
        }
        if (cost.matrixCycles > 0) {
            await(index, MATRIX_UNIT, 0, Measure.MATRIX_UNIT_STALL);
            begin(MATRIX_UNIT, cost.matrixCycles, step);
        }
        now += cost.issue + (jumps ? TAKEN_BRANCH : 0);
        for (int entry : step.registers()) {
            if ((entry & Step.WRITTEN) != 0) {
                begin(entry & Step.CODE_MASK, cost.latency, step);
            }
        }
        pending.removeIf(done -> done.completion <= now);
    }

    /** An earlier write of the same register no longer counts, as only the newest is ever awaited. */
    private void begin(int resource, int cycles, Step step) {
        if (resource < FIRST_QUEUE) {
            pending.removeIf(earlier -> earlier.resource == resource);
        }
        pending.add(new Pending(resource, now + cycles, step.address()));
    }

    /** Waits until only the newest {@code allowed} uses of a resource are pending. */
    private void await(int index, int resource, int allowed, Measure kind) {
        int newer = 0;
        for (int i = pending.size() - 1; i >= 0; i--) {
            Pending use = pending.get(i);
            if (use.resource == resource && newer++ == allowed) {
                if (use.completion > now) {
                    stalls.add(new Stall(index, kind, use.completion - now, use.cause));
                    now = use.completion;
                }
                return;
            }
        }
    }

    private Cost cost(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        Timing timing = Timing.of(opcode);
        int issue = timing.issue(target);
        int matrix = Timing.matrixCycles(opcode);
        // A load's latency is charged at the wait that needs it.
        int latency =
                opcode.unit() == Unit.SALU || opcode.unit() == Unit.VALU ? timing.latency(target) - issue + matrix : 0;
        if (timing == Timing.VECTOR_MEMORY || timing == Timing.LDS) {
            issue *= Math.max(
                    1, instruction.dwords(Role.DST) + instruction.dwords(Role.DATA0) + instruction.dwords(Role.DATA1));
        } else if (opcode.is(Key.S_NOP)) {
            issue *= (instruction.get(Modifier.IMMEDIATE) & 15) + 1;
        }
        return new Cost(issue, latency, matrix, new CounterUse(instruction, target));
    }
}
