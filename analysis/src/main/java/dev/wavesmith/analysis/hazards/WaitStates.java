package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.analysis.code.Replay;
import dev.wavesmith.isa.Generation;

/**
 * Keeps pairs of instructions the required number of wait states apart. Each instruction looks back over every path for
 * as far as a rule can reach, which for most instructions is nowhere.
 */
final class WaitStates implements Runnable, Lookback.Visitor {
    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final Shortfall shortfall = new Shortfall();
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

    WaitStates(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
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
                lookback.walk(block, index, 0, this);
            }
            if (code.is(index, replayed)) {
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
    public int step(int earlier, int distance) {
        if (distance < reach[earlier] || (checksEveryWriter && !code.is(earlier, Facts.BLOCK_END))) {
            shortfall.measureFrom(earlier, distance);
            rules.check(earlier, current);
        }
        int passed = distance + code.waitStates(earlier) + inserted[earlier];
        return passed >= window || code.is(earlier, Facts.CALL) ? Lookback.STOP : passed;
    }

    private void extendRun(int index) {
        long kind = code.is(index, Facts.SMEM) ? Facts.SMEM : Facts.VMEM;
        if (kind != runKind || shortfall.missing > 0) {
            replay.clear();
            runKind = kind;
        }
        if (!replay.extend(index)) {
            int cause = code.linting() ? lookback.cause(index, earlier -> conflicts(earlier, index)) : Mends.NO_CAUSE;
            shortfall.measureFrom(cause, 0);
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
