package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.machine.CounterUse;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.PerStep;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;
import dev.wavesmith.isa.Trait;
import java.util.Arrays;

/**
 * Estimates the cycles that each wave would take with a SIMD to itself, and adds them up. It is for comparing two
 * builds of one kernel: the figures are round numbers of the right order, not measurements. docs/run.md lists them.
 */
final class LatencyModel implements Observer {
    /** For the queues of {@link CounterUse}: vector memory, LDS and scalar memory. */
    private static final int[] MEMORY_LATENCY = {320, 64, 40};

    private static final int TAKEN_BRANCH = 16;
    /** As many operations as a counter can tell apart. */
    private static final int HISTORY = 64;

    /**
     * @param issue the cycles until the next instruction can start
     * @param latency the cycles after that until an ALU result can be used
     */
    private record Cost(int issue, int latency, CounterUse counters) {}

    private static final class Timeline {
        final long[] ready = new long[Operands.LIMIT];
        final long[][] completions = new long[CounterUse.QUEUES][HISTORY];
        final long[] issued = new long[CounterUse.QUEUES];
        long now;
    }

    private final Target target;
    private final Counts counts;
    private final boolean isRdna;
    private final PerStep<Cost> costs = new PerStep<>(this::cost);
    private Timeline[] timelines = {};

    LatencyModel(Target target, Counts counts) {
        this.target = target;
        this.counts = counts;
        this.isRdna = target.generation().atLeast(Generation.GFX10);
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
                line.completions[queue][(int) (line.issued[queue]++ % HISTORY)] = start + MEMORY_LATENCY[queue];
            }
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
        CounterUse counters = new CounterUse(instruction, target);
        // Before RDNA a wave issues every fourth cycle, which hides the ALU's latency.
        int slot = isRdna ? 1 : 4;
        int vectorSlot = isRdna ? target.waveSize() / 32 : 4;
        return switch (Semantics.category(opcode)) {
            case HINT -> new Cost(0, 0, counters);
            case SCALAR_ALU -> new Cost(slot, isRdna ? 1 : 0, counters);
            case VECTOR_ALU, TRANSCENDENTAL -> new Cost(vectorSlot * slowness(opcode), isRdna ? 4 : 0, counters);
            case MATRIX -> new Cost(isRdna ? 32 : 4 * opcode.passes(), 0, counters);
            case VECTOR_MEMORY, LDS -> {
                int dwords =
                        instruction.dwords(Role.DST) + instruction.dwords(Role.DATA0) + instruction.dwords(Role.DATA1);
                yield new Cost(vectorSlot * Math.max(1, dwords), 0, counters);
            }
            default -> {
                int repeats = opcode.key().text().equals("s_nop") ? (instruction.get(Modifier.IMMEDIATE) & 15) + 1 : 1;
                yield new Cost(slot * repeats, 0, counters);
            }
        };
    }

    private int slowness(Opcode opcode) {
        String key = opcode.key().text();
        int doubleRate = isRdna ? 16 : target.has(Feature.GFX90A_INSTS) ? 1 : 4;
        boolean wideProduct = key.equals("v_mul_lo_u32")
                || key.equals("v_mul_hi_u32")
                || key.equals("v_mul_hi_i32")
                || key.equals("v_mad_u64_u32")
                || key.equals("v_mad_i64_i32");
        return (key.contains("_f64") ? doubleRate : 1) * (wideProduct || opcode.is(Trait.TRANSCENDENTAL) ? 4 : 1);
    }
}
