package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.ForwardFlow;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Operands;

/**
 * Before gfx10, only an ALU write of the whole of VCC updates VCCZ. On gfx6 and gfx7 any scalar load may also corrupt
 * it, until VCC is written with no such load outstanding.
 */
final class StaleVccz extends ForwardFlow implements Runnable {
    private static final int STALE = 1;
    private static final int LOAD_OUTSTANDING = 2;
    private static final long[][] STATES = {{0}, {1}, {2}, {3}};

    private final boolean loadsCorrupt;
    private final int[] counts = new int[Counters.COUNT];

    StaleVccz(Code code, Mends mends) {
        super(code, mends);
        loadsCorrupt = code.target().generation().isBefore(Generation.GFX8);
    }

    @Override
    public void run() {
        if (code.contains(Facts.VCCZ_BRANCH)) {
            solveAndMend();
        }
    }

    @Override
    protected long[] emptyState() {
        return STATES[0];
    }

    @Override
    protected long[] visit(int block, long[] entry) {
        int state = (int) entry[0];
        for (int index = code.start(block); index < code.end(block); index++) {
            if (code.is(index, Facts.VCCZ_BRANCH) && state != 0) {
                mend(index, state);
                state = 0;
            } else if (code.is(index, Facts.SMEM) && loadsCorrupt) {
                state = STALE | LOAD_OUTSTANDING;
            } else if (code.is(index, Facts.CALL) || (state > STALE && waitsForLoads(index))) {
                state &= ~LOAD_OUTSTANDING;
            } else if (code.is(index, Facts.WRITES_SCALAR) && code.touches(index, Access.WRITE, Access.VCC)) {
                state = updatesVccz(index) && (state & LOAD_OUTSTANDING) == 0 ? 0 : state | STALE;
            }
        }
        return STATES[state];
    }

    private boolean updatesVccz(int index) {
        return !code.is(index, Facts.SMEM)
                && code.touches(index, Access.WRITE, Access.of(Operands.VCC, 1, 0, null))
                && code.touches(index, Access.WRITE, Access.of(Operands.VCC_HI, 1, 0, null));
    }

    private boolean waitsForLoads(int index) {
        if (!code.is(index, Facts.COUNTER_WAIT)) {
            return false;
        }
        mends.counters().decode(code.instruction(index), counts);
        return counts[Counters.LDS] == 0;
    }

    private void mend(int index, int state) {
        int cause = new Lookback(code)
                .cause(
                        index,
                        earlier -> (loadsCorrupt && code.is(earlier, Facts.SMEM))
                                || (code.touches(earlier, Access.WRITE, Access.VCC) && !updatesVccz(earlier)));
        if ((state & LOAD_OUTSTANDING) != 0) {
            mends.addWait(index, Rule.STALE_VCCZ, cause, Counters.LDS, 0);
        }
        mends.add(index, Rule.STALE_VCCZ, cause, Remedy.REFRESH_VCCZ, 0);
    }
}
