package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Role;

/** Finds the scalar load that a global store may overtake, where nothing is known of them but their registers. */
final class SameBase implements Lookback.Visitor {
    private static final int FURTHEST = 64;

    private final Code code;
    private final Counters counters;
    private final Lookback lookback;
    private final int[] counts = new int[Counters.COUNT];
    private int base;
    private int found;

    SameBase(Code code, Counters counters) {
        this.code = code;
        this.counters = counters;
        lookback = new Lookback(code);
    }

    /** A scalar load from the store's base that the code as it stands has not waited for, or {@link Mends#NO_CAUSE}. */
    int scalarLoad(int block, int store) {
        base = code.operand(store, Role.SADDR);
        found = Mends.NO_CAUSE;
        if (Access.count(base) == 2) {
            lookback.walk(block, store, 0, this);
        }
        return found;
    }

    @Override
    public int step(int index, int passed) {
        if (found != Mends.NO_CAUSE
                || passed == FURTHEST
                || code.touches(index, Access.WRITE, base)
                || waitsForScalars(index)) {
            return Lookback.STOP;
        }
        if (code.isAll(index, Facts.SMEM | Facts.LOAD) && Access.sameRange(code.operand(index, Role.SBASE), base)) {
            found = index;
        }
        return passed + 1;
    }

    private boolean waitsForScalars(int index) {
        if (!code.is(index, Facts.COUNTER_WAIT) || code.requestedKinds(index) != 0) {
            return code.is(index, Facts.CALL);
        }
        counters.decode(code.instruction(index), counts);
        return counts[counters.of(Counter.SCALAR)] == 0;
    }
}
