package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.ForwardFlow;
import dev.wavesmith.analysis.code.Mends;

/** Keeps a wave from having more tensor copies outstanding than the unit can take without a deadlock. */
public final class TensorLimit extends ForwardFlow implements Runnable {
    private static final int MOST = 11;

    /** A state has a bit for each copy that may be outstanding. */
    private static final long[] NONE = {0};

    private static final long[] FULL = {(1 << MOST) - 1};

    private final int[] counts = new int[Counters.COUNT];

    public TensorLimit(Code code, Mends mends) {
        super(code, mends);
    }

    @Override
    public void run() {
        if (code.contains(Facts.COPY) && code.heeds(Evidence.UNDECIDED)) {
            solveAndMend();
        }
    }

    @Override
    protected long[] emptyState() {
        return NONE;
    }

    @Override
    protected long[] entryState() {
        return code.isCallable() && !code.linting() ? FULL : NONE;
    }

    @Override
    protected long[] visit(int block, long[] state) {
        int outstanding = Long.bitCount(state[0]);
        int previous = Mends.NO_CAUSE;
        for (int index = code.start(block); index < code.end(block); index++) {
            if (code.is(index, Facts.COUNTER_WAIT)) {
                mends.counters().decode(code.instruction(index), counts);
                outstanding = Math.min(outstanding, counts[Counters.TENSOR]);
            } else if (code.isAll(index, Facts.COPY | Facts.IMAGE)) {
                if (outstanding == MOST) {
                    mends.addWait(index, Rule.TENSOR_LIMIT, previous, Counters.TENSOR, MOST - 1);
                }
                outstanding = Math.min(outstanding + 1, MOST);
                previous = index;
            } else if (code.is(index, Facts.CALL) && !code.linting()) {
                outstanding = MOST;
            }
        }
        return new long[] {(1L << outstanding) - 1};
    }
}
