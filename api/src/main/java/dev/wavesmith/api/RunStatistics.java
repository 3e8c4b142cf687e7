package dev.wavesmith.api;

import dev.wavesmith.emulator.Statistics;

/**
 * What a launch executed, summed over all waves, as {@code run --stats} gives it. Bytes, bank conflicts and cycles are
 * counted only {@linkplain KernelLaunch#withStatistics on request}; otherwise their methods throw {@link IllegalStateException}.
 */
public final class RunStatistics {
    /** A class of instructions. */
    public enum Category {
        /** Scalar arithmetic. */
        SCALAR_ALU,
        /** Vector arithmetic, but for the next two. */
        VECTOR_ALU,
        /** Roots, reciprocals, logarithms and their like. */
        TRANSCENDENTAL,
        /** Matrix products. */
        MATRIX,
        /** Scalar loads and stores. */
        SCALAR_MEMORY,
        /** Vector accesses to global and scratch memory. */
        VECTOR_MEMORY,
        /** Accesses to LDS. */
        LDS,
        /** Branches, calls and returns. */
        BRANCH,
        /** Waits and {@code s_nop}. */
        WAIT,
        /** Barriers. */
        BARRIER,
        /** All others. */
        OTHER,
        /** {@code s_delay_alu} and {@code s_clause}, which {@link RunResult#waveInstructions} leaves out. */
        HINT
    }

    /** A kind of memory traffic. An atomic both reads and writes. */
    public enum Traffic {
        /** From global memory. */
        GLOBAL_READ,
        /** To global memory. */
        GLOBAL_WRITTEN,
        /** From LDS. */
        LDS_READ,
        /** To LDS. */
        LDS_WRITTEN,
        /** From scratch memory. */
        SCRATCH_READ,
        /** To scratch memory. */
        SCRATCH_WRITTEN
    }

    private final Statistics statistics;
    private final boolean isMeasured;

    RunStatistics(Statistics statistics, boolean isMeasured) {
        this.statistics = statistics;
        this.isMeasured = isMeasured;
    }

    /** Returns the number of workgroups that ran. */
    public long workgroups() {
        return statistics.workgroups();
    }

    /** Returns the number of waves that ran. */
    public long waves() {
        return statistics.waves();
    }

    /** Returns how many instructions of a class the waves executed. */
    public long instructions(Category category) {
        return statistics.instructions(Statistics.Category.valueOf(category.name()));
    }

    /** Returns the bytes that the active lanes moved. */
    public long bytes(Traffic traffic) {
        return measured().bytes(Statistics.Traffic.valueOf(traffic.name()));
    }

    /** Returns the extra cycles that LDS took for lanes that wanted different dwords of one bank. */
    public long ldsBankConflicts() {
        return measured().ldsBankConflicts();
    }

    /** Returns the sum of the waves' cycles by a simple model of latencies, in which each wave runs alone. */
    public long estimatedCycles() {
        return measured().estimatedCycles();
    }

    private Statistics measured() {
        if (!isMeasured) {
            throw new IllegalStateException("this is counted only for a launch withStatistics()");
        }
        return statistics;
    }
}
