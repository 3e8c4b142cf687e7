package dev.wavesmith.analysis.code;

import dev.wavesmith.base.IntList;
import java.util.function.IntPredicate;

/** Walks backward from an instruction along every path, carrying a small state, and enters a block once per state. */
public final class Lookback {
    /** Ends the walk along one path. */
    public static final int STOP = -1;

    /** Sees each earlier index, the marks that close blocks included. */
    public interface Visitor {
        /** Returns the state to carry past this index, which is not negative, or {@link #STOP}. */
        int step(int index, int state);

        /** The same for a branch that is taken, before the block that it ends is entered. */
        default int jump(int state) {
            return state;
        }
    }

    private final Code code;
    /** Triples of a block, a state, and the previous triple for that block plus one. */
    private final IntList visits = new IntList();
    /** For each block, its latest triple plus one. All zero between walks. */
    private int[] latestVisit = new int[0];

    public Lookback(Code code) {
        this.code = code;
    }

    public void walk(int block, int index, int state, Visitor visitor) {
        walkBlock(block, index - 1, state, visitor);
        for (int visit = 0; visit < visits.size(); visit += 3) {
            int earlier = visits.get(visit);
            walkBlock(earlier, code.end(earlier), visits.get(visit + 1), visitor);
        }
        for (int visit = 0; visit < visits.size(); visit += 3) {
            latestVisit[visits.get(visit)] = 0;
        }
        visits.clear();
    }

    /** When linting, a nearby earlier instruction that passes a test; otherwise {@link Mends#NO_CAUSE}. */
    public int cause(int index, IntPredicate test) {
        int[] found = {Mends.NO_CAUSE};
        if (code.linting()) {
            walk(code.blockOf(index), index, 0, (earlier, state) -> {
                if (found[0] == Mends.NO_CAUSE && !code.is(earlier, Facts.BLOCK_END) && test.test(earlier)) {
                    found[0] = earlier;
                }
                return found[0] == Mends.NO_CAUSE ? state : STOP;
            });
        }
        return found[0];
    }

    private void walkBlock(int block, int from, int state, Visitor visitor) {
        for (int index = from, start = code.start(block); index >= start; index--) {
            state = visitor.step(index, state);
            if (state == STOP) {
                return;
            }
        }
        if (latestVisit.length < code.blockCount()) {
            latestVisit = new int[code.blockCount()];
        }
        Graph graph = code.graph();
        for (int i = 0; i < graph.predecessorCount(block); i++) {
            int earlier = graph.predecessor(block, i);
            int carried = earlier == block - 1 ? state : visitor.jump(state);
            if (carried != STOP) {
                enqueue(earlier, carried);
            }
        }
    }

    private void enqueue(int block, int state) {
        for (int visit = latestVisit[block] - 1; visit >= 0; visit = visits.get(visit + 2) - 1) {
            if (visits.get(visit + 1) == state) {
                return;
            }
        }
        visits.add(block);
        visits.add(state);
        visits.add(latestVisit[block]);
        latestVisit[block] = visits.size() - 2;
    }
}
