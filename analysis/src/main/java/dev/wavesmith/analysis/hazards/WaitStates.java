package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.analysis.code.Replay;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;

/**
 * Keeps pairs of instructions the required number of wait states apart. Each instruction looks back over every path for
 * as far as a rule can reach, which for most instructions is nowhere.
 */
final class WaitStates implements Runnable, Lookback.Visitor {
    // The state of a walk: the wait states so far; one more than those since the earliest instruction that needs the
    // matrix core, if there is one; and whether EXEC has been replaced.
    private static final int DISTANCE_MASK = 0xff;
    private static final int STALL_SHIFT = 8;
    private static final int EXEC_REPLACED = 1 << 16;

    private static final long NEEDS_MATRIX_CORE = Facts.MATRIX | Facts.PACKED_FLOATS;

    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final Shortfall shortfall;
    private final PairRules rules;
    private final Replay replay;
    /** The kinds of memory instruction whose runs are replayed. */
    private final long replayed;

    /** The wait states that this pass has put in front of each index. */
    private byte[] inserted = new byte[0];
    /** For each index, how many wait states after it a rule can reach. */
    private byte[] reach = new byte[0];

    private int current;
    private int window;
    private boolean checksEveryWriter;
    private long runKind;
    private boolean countsStalls;

    WaitStates(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        shortfall = new Shortfall(code);
        lookback = new Lookback(code);
        replay = new Replay(code);
        boolean gcn = code.target().generation().isBefore(Generation.GFX10);
        rules = gcn ? new GcnRules(code, shortfall) : new RdnaRules(code, shortfall);
        replayed = !Replay.isPossible(code.target()) ? 0 : gcn ? Facts.SMEM | Facts.VMEM : Facts.SMEM;
    }

    @Override
    public void run() {
        inserted = new byte[code.size()];
        reach = new byte[code.size()];
        int longest = 0;
        for (int index = 0; index < code.size(); index++) {
            reach[index] = (byte) rules.reach(index);
            longest = Math.max(longest, reach[index]);
        }
        runKind = 0;
        countsStalls = !code.heeds(Evidence.CAUTION) && code.target().has(Feature.MAI);
        for (int block = 0; block < code.blockCount(); block++) {
            mendBlock(block, longest);
        }
        mends.apply();
    }

    private void mendBlock(int block, int longest) {
        // Once this many wait states have passed, only an instruction that minds every writer has to look back.
        int horizon = longest;
        for (int index = code.start(block); index < code.end(block); index++) {
            shortfall.missing = 0;
            int ownWindow = rules.window(index);
            if (horizon > 0 || ownWindow > 0) {
                current = index;
                checksEveryWriter = ownWindow > 0;
                window = horizon > 0 ? Math.max(longest, ownWindow) : ownWindow;
                lookback.walk(block, index, countsStalls && code.is(index, Facts.MATRIX) ? 1 << STALL_SHIFT : 0, this);
            }
            if (code.is(index, replayed) && mayReplay()) {
                extendRun(index);
            } else {
                runKind = 0;
            }
            if (shortfall.missing > 0) {
                inserted[index] = (byte) shortfall.missing;
                mends.add(index, shortfall.rule, shortfall.cause, Remedy.WAIT_STATES, shortfall.missing);
            }
            horizon = Math.max(horizon - shortfall.missing - code.waitStates(index), reach[index]);
        }
    }

    @Override
    public int step(int earlier, int state) {
        if (!code.heeds(Evidence.CAUTION)) {
            return stepInTime(earlier, state);
        }
        check(earlier, state, false);
        return pass(earlier, state + code.waitStates(earlier) + inserted[earlier], 0);
    }

    /**
     * Counts time rather than instructions, as AMD's hand-written kernels do: a matrix instruction keeps the next one,
     * and packed arithmetic, from starting until its passes are over.
     */
    private int stepInTime(int earlier, int state) {
        int distance = state & DISTANCE_MASK;
        int sinceStall = (state >> STALL_SHIFT & DISTANCE_MASK) - 1;
        if (sinceStall >= 0 && code.is(earlier, Facts.MATRIX)) {
            distance = Math.max(distance, sinceStall + MatrixRules.passes(code, earlier) - 1);
        }
        check(earlier, distance, (state & EXEC_REPLACED) != 0);
        boolean stalls = countsStalls && code.is(earlier, NEEDS_MATRIX_CORE);
        distance += stalls && code.is(earlier, Facts.PACKED_FLOATS) ? 2 : code.waitStates(earlier);
        boolean replaces = code.isAll(earlier, Facts.SALU | Facts.WRITES_EXEC)
                && !code.touches(earlier, Access.READ, Access.EXEC)
                && Access.sameRange(code.operand(earlier, Role.DST), Access.EXEC);
        int rest = (stalls ? distance + 1 : sinceStall + 1) << STALL_SHIFT
                | state & EXEC_REPLACED
                | (replaces ? EXEC_REPLACED : 0);
        return pass(earlier, distance + inserted[earlier], rest);
    }

    private void check(int earlier, int distance, boolean execReplaced) {
        if (distance < reach[earlier] || (checksEveryWriter && !code.is(earlier, Facts.BLOCK_END))) {
            shortfall.measureFrom(earlier, distance, execReplaced);
            rules.check(earlier, current);
        }
    }

    private int pass(int earlier, int distance, int rest) {
        return distance >= window || code.is(earlier, Facts.CALL) ? Lookback.STOP : distance | rest;
    }

    /** Code for any setting of XNACK is wrong only where the driver turns that on. */
    private boolean mayReplay() {
        return code.heeds(Evidence.UNDECIDED) || code.target().xnack() == Target.Setting.ON;
    }

    private void extendRun(int index) {
        long kind = code.is(index, Facts.SMEM) ? Facts.SMEM : Facts.VMEM;
        if (kind != runKind || shortfall.missing > 0) {
            replay.clear();
            runKind = kind;
        }
        if (!replay.extend(index)) {
            int cause = code.linting() ? lookback.cause(index, earlier -> conflicts(earlier, index)) : Mends.NO_CAUSE;
            shortfall.measureFrom(cause, 0, false);
            shortfall.require(1, Rule.XNACK_REPLAY);
        }
    }

    private boolean conflicts(int earlier, int index) {
        boolean vector = code.is(index, Facts.VMEM);
        if (code.is(index, Facts.STORE | Facts.ATOMIC) || code.touchesResult(index, Access.READ, index, vector)) {
            return code.is(earlier, Facts.WRITES_VECTOR | Facts.WRITES_SCALAR);
        }
        return code.touchesResult(earlier, Access.READ, index, vector)
                || code.touchesResult(earlier, Access.READ, earlier, vector)
                || code.touchesResult(index, Access.READ, earlier, vector);
    }
}
