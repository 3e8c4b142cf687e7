package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.PerStep;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Timing;
import dev.wavesmith.isa.Unit;
import java.util.Arrays;
import java.util.List;

/**
 * Estimates the cycles that each wave would take with a SIMD to itself, and adds them up. It is for comparing two
 * builds of one kernel: the figures of {@link Timing} are round numbers of the right order, not measurements.
 */
final class LatencyModel implements Observer {
    /** For the queues of {@link CounterUse}: vector memory, LDS and scalar memory. */
    private static final List<Timing> QUEUES = List.of(Timing.VECTOR_MEMORY, Timing.LDS, Timing.SCALAR_MEMORY);

    private static final int TAKEN_BRANCH = 16;
    /** As many operations as a counter can tell apart. */
    private static final int HISTORY = 64;

    /**
     * @param issue the cycles until the next instruction can start
     * @param latency the cycles after that until an ALU result can be used
     * @param matrixCycles the cycles for which it keeps the next MFMA waiting
     */
    private record Cost(int issue, int latency, int matrixCycles, CounterUse counters) {}

    private static final class Timeline {
        final long[] ready = new long[Operands.LIMIT];
        final long[][] completions = new long[CounterUse.QUEUES][HISTORY];
        final long[] issued = new long[CounterUse.QUEUES];
        long now;
        long matrixUnitFree;
    }

    private final Target target;
    private final Counts counts;

    private final PerStep<Cost> costs = new PerStep<>(this::cost);
    private Timeline[] timelines = {};

    LatencyModel(Target target, Counts counts) {
        this.target = target;
        this.counts = counts;
    }

    @Override
    public void workgroupStarted(Workgroup group) {
        timelines = new Timeline[group.waveCount];
        Arrays.setAll(timelines, wave -> new Timeline());
    }

    @Override
    public void afterStep(Wave wave) {
        Step step = wave.step();
        Cost cost = costs.get(step);
        Timeline line = timelines[wave.index];
        long start = line.now;
        for (int entry : step.registers()) {
            start = (entry & Step.READ) != 0 ? Math.max(start, line.ready[entry & Step.CODE_MASK]) : start;
        }
        for (int queue = 0; queue < CounterUse.QUEUES; queue++) {
            int allowed = cost.counters.waits[queue];
            if (allowed < Math.min(HISTORY, line.issued[queue])) {
                start = Math.max(start, line.completions[queue][(int) ((line.issued[queue] - 1 - allowed) % HISTORY)]);
            }
            if ((cost.counters.queues >> queue & 1) != 0) {
                line.completions[queue][(int) (line.issued[queue]++ % HISTORY)] =
                        start + QUEUES.get(queue).latency(target);
            }
        }
        if (cost.matrixCycles > 0) {
            start = Math.max(start, line.matrixUnitFree);
            line.matrixUnitFree = start + cost.matrixCycles;
        }
        long end = start + cost.issue + (wave.pc == step.address() + step.size() ? 0 : TAKEN_BRANCH);
        for (int entry : step.registers()) {
            if ((entry & Step.WRITTEN) != 0) {
                line.ready[entry & Step.CODE_MASK] = end + cost.latency;
            }
        }
        counts.cycles += end - line.now;
        line.now = end;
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
