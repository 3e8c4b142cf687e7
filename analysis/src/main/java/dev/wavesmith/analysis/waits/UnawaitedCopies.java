package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.base.IntList;
import dev.wavesmith.isa.Key;
import java.util.BitSet;

/**
 * Finds the loops that copy into LDS and read LDS, and never wait for a copy. However many buffers such a loop has, it
 * comes to read one that nothing says is filled, unless the copies signal a barrier in LDS.
 */
public final class UnawaitedCopies {
    private final Code code;
    private final Mends mends;
    private final int[] counts = new int[Counters.COUNT];

    private UnawaitedCopies(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
    }

    public static void check(Code code, Mends mends) {
        UnawaitedCopies check = new UnawaitedCopies(code, mends);
        BitSet seen = new BitSet();
        for (int block = 0; code.contains(Facts.COPY) && block < code.blockCount(); block++) {
            if (code.graph().latch(block) >= 0 && !seen.get(block)) {
                BitSet loop = check.reached(block, true);
                loop.and(check.reached(block, false));
                seen.or(loop);
                check.checkLoop(loop, Counters.ASYNC);
                check.checkLoop(loop, Counters.TENSOR);
            }
        }
    }

    /** The blocks that one leads to, or that lead to it. */
    private BitSet reached(int from, boolean forward) {
        BitSet found = new BitSet();
        IntList work = new IntList();
        work.add(from);
        for (int next = 0; next < work.size(); next++) {
            int block = work.get(next);
            int[] successors = code.graph().successors(block);
            int edges = forward ? successors.length : code.graph().predecessorCount(block);
            for (int i = 0; i < edges; i++) {
                int other = forward ? successors[i] : code.graph().predecessor(block, i);
                if (!found.get(other)) {
                    found.set(other);
                    work.add(other);
                }
            }
        }
        return found;
    }

    private void checkLoop(BitSet loop, int counter) {
        int copy = Mends.NO_CAUSE;
        int read = Mends.NO_CAUSE;
        for (int block = loop.nextSetBit(0); block >= 0; block = loop.nextSetBit(block + 1)) {
            for (int index = code.start(block); index < code.end(block); index++) {
                if (mayAwait(index, counter)) {
                    return;
                }
                if (code.isAll(index, Facts.COPY | Facts.TO_LDS)
                        && code.is(index, Facts.IMAGE) == (counter == Counters.TENSOR)) {
                    copy = index;
                } else if (read == Mends.NO_CAUSE && code.isAll(index, Facts.DS | Facts.LOAD)) {
                    read = index;
                }
            }
        }
        if (copy != Mends.NO_CAUSE && read != Mends.NO_CAUSE) {
            String message = "a loop reads LDS and copies into it, and has no "
                    + (counter == Counters.TENSOR ? "s_wait_tensorcnt" : "s_wait_asynccnt");
            mends.report(Rule.LDS_LOAD, Evidence.UNDECIDED, message, read, copy);
        }
    }

    private boolean mayAwait(int index, int counter) {
        if (code.is(index, Facts.COUNTER_WAIT)) {
            mends.counters().decode(code.instruction(index), counts);
            return counts[counter] != Counters.NO_WAIT;
        }
        return code.is(index, Facts.CALL)
                || code.is(index, Key.DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64)
                || code.is(index, Key.DS_ATOMIC_BARRIER_ARRIVE_RTN_B64);
    }
}
