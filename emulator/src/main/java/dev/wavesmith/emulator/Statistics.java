package dev.wavesmith.emulator;

import dev.wavesmith.emulator.dispatch.Counts;
import dev.wavesmith.emulator.dispatch.Semantics;
import dev.wavesmith.isa.Opcode;
import java.util.Arrays;

/** What a launch executed. */
public final class Statistics {
    /** The classes of instruction. */
    public enum Category {
        SCALAR_ALU,
        VECTOR_ALU,
        TRANSCENDENTAL,
        MATRIX,
        SCALAR_MEMORY,
        VECTOR_MEMORY,
        LDS,
        BRANCH,
        /** Waits and {@code s_nop}. */
        WAIT,
        BARRIER,
        OTHER,
        /** {@code s_delay_alu} and {@code s_clause}, which {@link #waveInstructions} leaves out. */
        HINT;

        public static Category of(Opcode opcode) {
            return Semantics.category(opcode);
        }
    }

    /** The kinds of memory traffic. An atomic both reads and writes. */
    public enum Traffic {
        GLOBAL_READ,
        GLOBAL_WRITTEN,
        LDS_READ,
        LDS_WRITTEN,
        SCRATCH_READ,
        SCRATCH_WRITTEN
    }

    private final long workgroups;
    private final long waves;
    private final long[] instructions;
    private final long[] bytes;
    private final long ldsBankConflicts;
    private final long estimatedCycles;

    Statistics(Counts counts) {
        this.workgroups = counts.workgroups;
        this.waves = counts.waves;
        this.instructions = counts.instructions.clone();
        this.bytes = counts.bytes.clone();
        this.ldsBankConflicts = counts.ldsBankConflicts;
        this.estimatedCycles = counts.cycles;
    }

    public long workgroups() {
        return workgroups;
    }

    /** The sum over all waves, by a simple model of latencies. It is made when the traffic is measured. */
    public long estimatedCycles() {
        return estimatedCycles;
    }

    public long waves() {
        return waves;
    }

    /** The instructions that all waves executed, less the hints. A dual instruction counts once. */
    public long waveInstructions() {
        return Arrays.stream(instructions).sum() - instructions(Category.HINT);
    }

    public long instructions(Category category) {
        return instructions[category.ordinal()];
    }

    /** Summed over the active lanes. Zero unless {@link Launch#measureTraffic} was asked for. */
    public long bytes(Traffic traffic) {
        return bytes[traffic.ordinal()];
    }

    /** The extra cycles that LDS takes for lanes that want different dwords of one bank. Measured with the traffic. */
    public long ldsBankConflicts() {
        return ldsBankConflicts;
    }
}
