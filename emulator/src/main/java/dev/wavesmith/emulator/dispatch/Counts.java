package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Counters;
import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Step;
import java.util.Arrays;
import java.util.List;

/** The running totals behind {@link Statistics}. */
public final class Counts {
    public final long[] instructions = new long[Statistics.Category.values().length];
    public final long[] bytes = new long[Statistics.Traffic.values().length];
    public long workgroups;
    public long waves;
    public long ldsBankConflicts;
    public long cycles;

    /**
     * Blocks are counted in fields of 16 bits, four categories to a word, as three additions cost less than a loop. These
     * are not yet in {@link #instructions}.
     */
    private long pendingLow;

    private long pendingMiddle;
    private long pendingHigh;
    private int pendingSteps;

    /** One word of a block's packed counts. */
    static long pack(List<Step> steps, int word) {
        long packed = 0;
        for (Step step : steps) {
            packed += step.category() / 4 == word ? 1L << 16 * (step.category() % 4) : 0;
        }
        return packed;
    }

    void addBlock(int steps, long low, long middle, long high) {
        pendingLow += low;
        pendingMiddle += middle;
        pendingHigh += high;
        pendingSteps += steps;
        if (pendingSteps > 0xffff - Block.LONGEST) {
            unpack();
        }
    }

    private void unpack() {
        long[] words = {pendingLow, pendingMiddle, pendingHigh};
        for (int category = 0; category < instructions.length; category++) {
            instructions[category] += words[category / 4] >>> 16 * (category % 4) & 0xffff;
        }
        pendingLow = 0;
        pendingMiddle = 0;
        pendingHigh = 0;
        pendingSteps = 0;
    }

    void add(Counts other) {
        other.unpack();
        Arrays.setAll(instructions, i -> instructions[i] + other.instructions[i]);
        workgroups += other.workgroups;
        waves += other.waves;
    }

    void add(Counters measured) {
        for (Statistics.Traffic traffic : Statistics.Traffic.values()) {
            bytes[traffic.ordinal()] += measured.get(Counters.Measure.of(traffic));
        }
        cycles += measured.get(Counters.Measure.ESTIMATED_CYCLES);
        ldsBankConflicts += measured.get(Counters.Measure.LDS_BANK_CONFLICTS);
    }
}
