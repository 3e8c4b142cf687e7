package dev.wavesmith.emulator;

import java.util.Arrays;
import java.util.List;

/** What was counted for an instruction, or for several together, summed over all waves. */
public final class Counters {
    /** What is counted. The cycles and stalls are estimates; the rest are exact. */
    public enum Measure {
        /** By waves, less the hints. */
        EXECUTIONS,
        /** Executions of {@code s_delay_alu} and {@code s_clause}. */
        HINTS,
        /** Executions of the instructions that have lanes. */
        VECTOR_EXECUTIONS,
        /** Summed over those. */
        ACTIVE_LANES,
        /** With the stalls, but without the bank conflicts. */
        ESTIMATED_CYCLES,
        VECTOR_MEMORY_STALL,
        LDS_STALL,
        SCALAR_MEMORY_STALL,
        /** For the result of earlier arithmetic. */
        RESULT_STALL,
        MATRIX_UNIT_STALL,
        /** Extra cycles of LDS. */
        LDS_BANK_CONFLICTS,
        GLOBAL_READ,
        GLOBAL_WRITTEN,
        LDS_READ,
        LDS_WRITTEN,
        SCRATCH_READ,
        SCRATCH_WRITTEN,
        /** The size of the cache lines that each execution of a vector access to global memory touched. */
        CACHE_LINE_BYTES,
        /** The different bytes that it used of them. */
        CACHE_LINE_BYTES_USED;

        public static final List<Measure> STALLS =
                List.of(VECTOR_MEMORY_STALL, LDS_STALL, SCALAR_MEMORY_STALL, RESULT_STALL, MATRIX_UNIT_STALL);

        /** The bytes of one kind of traffic. */
        public static Measure of(Statistics.Traffic traffic) {
            return values()[GLOBAL_READ.ordinal() + traffic.ordinal()];
        }
    }

    public static final Counters ZERO = new Counters(new long[0]);

    private final long[] values;

    /** The values are in the order of the measures. */
    public Counters(long[] values) {
        this.values = Arrays.copyOf(values, Measure.values().length);
    }

    public long get(Measure measure) {
        return values[measure.ordinal()];
    }

    /** The estimated cycles and the bank conflicts together, by which places are ranked. */
    public long heat() {
        return get(Measure.ESTIMATED_CYCLES) + get(Measure.LDS_BANK_CONFLICTS);
    }

    public Counters plus(Counters other) {
        Counters sum = new Counters(values);
        Arrays.setAll(sum.values, i -> values[i] + other.values[i]);
        return sum;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Counters counters && Arrays.equals(values, counters.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(values);
    }
}
