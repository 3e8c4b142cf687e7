package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.util.Arrays;
import java.util.List;

/** The running totals behind {@link Statistics}. As an observer it counts memory traffic and bank conflicts too. */
public final class Counts implements Observer {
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

    private final int banks;
    private final int[] dwords = new int[64];
    private final int[] bankLoads;

    Counts(Target target) {
        this.banks = target.has(Feature.GFX950_INSTS) ? 64 : 32;
        this.bankLoads = new int[banks];
    }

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
        Arrays.setAll(bytes, i -> bytes[i] + other.bytes[i]);
        workgroups += other.workgroups;
        waves += other.waves;
        cycles += other.cycles;
        ldsBankConflicts += other.ldsBankConflicts;
    }

    @Override
    public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        int read = switch (region.space) {
            case GLOBAL -> Statistics.Traffic.GLOBAL_READ.ordinal();
            case LDS -> Statistics.Traffic.LDS_READ.ordinal();
            case SCRATCH -> Statistics.Traffic.SCRATCH_READ.ordinal();
        };
        long moved = (long) access.size() * Long.bitCount(lanes);
        bytes[read] += access.reads() ? moved : 0;
        bytes[read + 1] += access.writes() ? moved : 0;
        if (region.space == Region.Space.LDS) {
            // In one cycle LDS serves as many consecutive lanes as have one dword for each bank.
            int together = banks / Integer.highestOneBit(Math.max(1, access.size() / 2 - 1));
            for (int first = 0; first < wave.lanes; first += together) {
                ldsBankConflicts += conflicts(access, offsets, lanes & -1L >>> -together << first);
            }
        }
    }

    /** Lanes that load or store the same dword share a cycle; atomics do not. */
    private int conflicts(Access access, int[] offsets, long lanes) {
        int count = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            for (int i = 0; i < access.size(); i += 4) {
                dwords[count++] = (offsets[Long.numberOfTrailingZeros(rest)] + i) >> 2;
            }
        }
        Arrays.sort(dwords, 0, count);
        Arrays.fill(bankLoads, 0);
        int cycles = 1;
        for (int i = 0; i < count; i++) {
            if (i == 0 || dwords[i] != dwords[i - 1] || access.isAtomic()) {
                cycles = Math.max(cycles, ++bankLoads[dwords[i] & (banks - 1)]);
            }
        }
        return cycles - 1;
    }
}
