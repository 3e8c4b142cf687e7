package dev.wavesmith.analysis.code;

import java.util.Arrays;
import java.util.BitSet;

/**
 * A pass that carries a state forward through the graph, mending as it goes.
 *
 * <p>The state on entry to a block only grows, and a block is visited again whenever it does. Only the mends of a
 * block's last visit are kept, so code without loops is walked once. Taking the earliest block first settles an inner
 * loop before anything after it is seen. A block that keeps changing is left for the next sweep, so that loops which
 * overlap are not walked again for each other; every other sweep goes backward, as news travels through those.
 */
public abstract class ForwardFlow {
    private static final int EAGER_VISITS = 3;

    protected final Code code;
    protected final Mends mends;

    protected ForwardFlow(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
    }

    /** The state in which nothing is pending. States are never changed once made. */
    protected abstract long[] emptyState();

    protected long[] entryState() {
        return emptyState();
    }

    /** Walks a block, asks for its mends, and returns the state at its end. */
    protected abstract long[] visit(int block, long[] state);

    /** The union of two states, which must be {@code old} itself if nothing is new. By default they are bit sets. */
    protected long[] merge(long[] old, long[] incoming) {
        long[] merged = old;
        for (int i = 0; i < old.length; i++) {
            if ((incoming[i] & ~old[i]) != 0) {
                merged = merged == old ? old.clone() : merged;
                merged[i] |= incoming[i];
            }
        }
        return merged;
    }

    /** Whether the state at the end of a block is carried along an edge. */
    protected boolean reaches(int block, int successor) {
        return true;
    }

    protected final void solveAndMend() {
        int blocks = code.blockCount();
        if (blocks == 0) {
            return;
        }
        long[][] states = new long[blocks][];
        Arrays.fill(states, emptyState());
        states[0] = entryState();
        int[] marks = new int[2 * blocks];
        int[] visits = new int[blocks];
        boolean backward = false;
        BitSet waiting = new BitSet(blocks);
        waiting.set(0, blocks);
        for (int block = 0; block >= 0; ) {
            waiting.clear(block);
            visits[block]++;
            marks[2 * block] = mends.mark();
            long[] exit = visit(block, states[block]);
            marks[2 * block + 1] = mends.mark();
            int earliest = block + 1;
            for (int successor : code.graph().successors(block)) {
                long[] merged = merge(states[successor], reaches(block, successor) ? exit : emptyState());
                if (merged != states[successor]) {
                    states[successor] = merged;
                    waiting.set(successor);
                    earliest = visits[successor] < EAGER_VISITS ? Math.min(earliest, successor) : earliest;
                }
            }
            block = backward ? waiting.previousSetBit(block - 1) : waiting.nextSetBit(earliest);
            if (block < 0) {
                backward = !backward;
                block = backward ? waiting.length() - 1 : waiting.nextSetBit(0);
            }
        }
        for (int block = 0; block < blocks; block++) {
            mends.queue(marks[2 * block], marks[2 * block + 1]);
        }
        mends.commit();
    }
}
