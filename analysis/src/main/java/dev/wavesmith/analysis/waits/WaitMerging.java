package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.isa.Timing;

/**
 * Makes one wait do for the next few instructions too, where that is unlikely to hold the wave up: their loads have had
 * time to arrive, or arrive together with what is waited for anyway. Time is counted in issued instructions.
 */
final class WaitMerging {
    private static final int LOOKAHEAD = 48;

    /** About how long a load takes, and how far apart two may be issued to count as arriving together. */
    private static final int LDS_LATENCY = 32;

    private static final int LDS_SPREAD = 4;
    private static final int MEMORY_LATENCY = 256;
    private static final int MEMORY_SPREAD = 24;
    private static final int WMMA_TIME = 8;

    private static final long STOPS =
            Facts.BLOCK_END | Facts.BRANCH | Facts.CALL | Facts.SET_PC | Facts.BARRIER | Facts.COUNTER_WAIT;

    private final Code code;
    private final Scoreboard board;
    private final Needs needs;
    private final int[] awaited = new int[Counters.COUNT];

    /** When each index issues, if the layout is run straight through. */
    private int[] times = new int[0];

    private boolean hasTimes;

    WaitMerging(Code code, Scoreboard board, Needs needs) {
        this.code = code;
        this.board = board;
        this.needs = needs;
    }

    void reset() {
        hasTimes = false;
    }

    private void findTimes() {
        times = times.length > code.size() ? times : new int[2 * code.size() + 1];
        for (int index = 0; index < code.size(); index++) {
            int passes = code.is(index, Facts.MATRIX)
                    ? Timing.matrixCycles(code.instruction(index).opcode()) / Timing.VECTOR.issue(code.target())
                    : 1;
            times[index + 1] = times[index] + (passes == 0 ? WMMA_TIME : passes);
        }
        hasTimes = true;
    }

    /** Adds to the needs of an instruction that has some. */
    void addLaterNeeds(int block, int index) {
        if (!hasTimes) {
            findTimes();
        }
        for (int counter = 0; counter < Counters.COUNT; counter++) {
            awaited[counter] = needs.cause(counter);
        }
        // A load that could be issued sooner must not be kept waiting, nor may matrix work be.
        boolean delaysNothing = true;
        for (int later = index + 1;
                later <= index + LOOKAHEAD && !code.is(later - 1, STOPS) && !code.is(later, STOPS);
                later++) {
            delaysNothing &= !code.is(later - 1, Facts.MATRIX) && !code.isAll(later - 1, Facts.LOAD);
            int access;
            for (int at = code.firstAccess(later); (access = code.access(at)) != 0; at++) {
                for (int slot = Access.first(access); slot < Access.end(access); slot++) {
                    for (int left = board.pending(slot) & ~Queue.SENDING; left != 0; left &= left - 1) {
                        int queue = Integer.numberOfTrailingZeros(left);
                        if (isCheap(block, index, queue, board.origin(slot, queue), delaysNothing)) {
                            needs.slot(slot, 1 << queue, Rule.READ_BEFORE_LOAD);
                        }
                    }
                }
            }
        }
    }

    private boolean isCheap(int block, int index, int queue, int load, boolean delaysNothing) {
        if (load == Mends.NO_CAUSE || !Queue.ALL[queue].ordered) {
            return false;
        }
        int counter = board.counterOf(queue);
        // With split counters another counter takes another instruction, but for these two.
        boolean isFree = awaited[counter] != Mends.NO_CAUSE
                || (counter == Counters.LOAD
                        ? awaited[Counters.LDS] != Mends.NO_CAUSE
                        : counter == Counters.LDS && awaited[Counters.LOAD] != Mends.NO_CAUSE);
        boolean fromLds = counter == Counters.LDS;
        int age = age(block, index, load);
        if (isFree && age >= (fromLds ? LDS_LATENCY : MEMORY_LATENCY)) {
            return true;
        }
        return delaysNothing
                && awaited[counter] != Mends.NO_CAUSE
                && age(block, index, awaited[counter]) - age <= (fromLds ? LDS_SPREAD : MEMORY_SPREAD);
    }

    /** The least time since a load, which may be in another block or in the last trip of a loop. */
    private int age(int block, int index, int load) {
        if (load >= code.start(block) && load < index) {
            return times[index] - times[load];
        }
        return times[index] - times[code.start(block)] + times[code.end(code.blockOf(load))] - times[load];
    }
}
