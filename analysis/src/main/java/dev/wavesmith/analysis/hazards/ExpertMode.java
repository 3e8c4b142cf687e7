package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Dependency;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.analysis.modes.ModeFlow;
import dev.wavesmith.analysis.modes.WaveMode;
import dev.wavesmith.isa.Role;

/**
 * In the expert scheduling mode, which the compiler never selects, memory instructions and vector arithmetic do not wait
 * for each other's VGPRs. No manual describes it, so these are llc's rules.
 */
final class ExpertMode implements Runnable {
    private static final long MEMORY = Facts.VMEM | Facts.DS;

    // The most that va_vdst and vm_vsrc count.
    private static final int MOST_RESULTS = 15;
    private static final int MOST_READERS = 7;

    /** A walk back to a reader gives up after this many instructions. */
    private static final int FURTHEST = 64;

    // Its state: the instructions passed, and how many more accesses may be unfinished, of all, of LDS and of the rest.
    private static final int ALL = 8;
    private static final int LDS = 12;
    private static final int LOADS = 16;
    private static final int STORES = 20;

    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final int[] counts = new int[Counters.COUNT];

    /** The {@link Dependency} fields that this pass drains in front of each index. */
    private int[] drained = new int[0];

    private int current;
    private int found;

    ExpertMode(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        lookback = new Lookback(code);
    }

    @Override
    public void run() {
        if (!code.contains(Facts.SETREG) || !code.heeds(Evidence.CAUTION)) {
            return;
        }
        ModeFlow flow = new ModeFlow(code.function());
        drained = new int[code.size()];
        for (int block = 0; block < code.blockCount(); block++) {
            int mode = flow.atStartOf(block);
            for (current = code.start(block); current < code.end(block); current++) {
                if ((mode & WaveMode.EXPERT) != 0) {
                    check(block);
                }
                mode = flow.after(mode, block, code.instruction(current));
            }
        }
        mends.apply();
    }

    private void check(int block) {
        if (code.is(current, MEMORY)) {
            mendIfFound(block, MOST_RESULTS, this::stepToWriter, Dependency.VALU_VGPRS);
        } else if (code.isAll(current, Facts.VALU | Facts.WRITES_VECTOR)) {
            int everything = MOST_READERS * (1 << ALL | 1 << LDS | 1 << LOADS | 1 << STORES);
            mendIfFound(block, everything, this::stepToReader, Dependency.MEMORY_SOURCES);
        }
    }

    private void mendIfFound(int block, int state, Lookback.Visitor visitor, int field) {
        found = Mends.NO_CAUSE;
        lookback.walk(block, current, state, visitor);
        if (found != Mends.NO_CAUSE) {
            mends.add(current, Rule.EXPERT_MODE, found, Remedy.DEPENDENCY_WAIT, field);
            drained[current] |= field;
        }
    }

    /** The state is how many more vector instructions may be unfinished. */
    private int stepToWriter(int index, int unfinished) {
        int left = Math.min(unfinished, Dependency.count(code, index, Dependency.VALU_VGPRS));
        if (code.isAll(index, Facts.VALU | Facts.WRITES_VECTOR)) {
            found = code.touchesResult(current, Access.ANY, index, true) ? index : found;
            left--;
        }
        return left == 0 || stops(index, Dependency.VALU_VGPRS) ? Lookback.STOP : left;
    }

    private int stepToReader(int index, int before) {
        int state = limit(before + 1, ALL, Dependency.count(code, index, Dependency.MEMORY_SOURCES));
        if (code.is(index, Facts.COUNTER_WAIT)) {
            mends.counters().decode(code.instruction(index), counts);
            state = limit(state, LDS, counts[Counters.LDS]);
            state = limit(state, LOADS, Math.min(counts[Counters.LOAD], counts[Counters.ASYNC]));
            state = limit(state, STORES, Math.min(counts[Counters.STORE], counts[Counters.ASYNC]));
        } else if (code.is(index, MEMORY) && !code.is(index, Facts.IMAGE)) {
            int kind = code.is(index, Facts.DS) ? LDS : code.is(index, Facts.WRITES_VECTOR) ? LOADS : STORES;
            if (left(state, kind) > 0) {
                found = overwritesSource(index) ? index : found;
                state -= 1 << kind;
            }
            state -= 1 << ALL;
        }
        boolean isOver = left(state, ALL) == 0 || (state & (1 << ALL) - 1) == FURTHEST;
        return isOver || stops(index, Dependency.MEMORY_SOURCES) ? Lookback.STOP : state;
    }

    private boolean overwritesSource(int access) {
        return code.touches(current, Access.WRITE, code.operand(access, Role.ADDR))
                || code.touches(current, Access.WRITE, code.operand(access, Role.DATA0))
                || code.touches(current, Access.WRITE, code.operand(access, Role.DATA1));
    }

    private static int left(int state, int kind) {
        return state >> kind & MOST_READERS;
    }

    private static int limit(int state, int kind, int most) {
        return state - (Math.max(0, left(state, kind) - most) << kind);
    }

    private boolean stops(int index, int field) {
        return found != Mends.NO_CAUSE || (drained[index] & field) != 0 || code.is(index, Facts.CALL);
    }
}
