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
import dev.wavesmith.isa.Target;

/**
 * Keeps pairs of instructions the required number of wait states apart. Each instruction looks back over every path for
 * as far as a rule can reach, which for most instructions is nowhere.
 */
final class WaitStates implements Runnable, Lookback.Visitor {
    // The state of a walk: the wait states so far, and one more than those since the earliest instruction that needs
    // the matrix core, if there is one.
    private static final int DISTANCE_MASK = 0xff;
    private static final int STALL_SHIFT = 8;

    /** What a taken branch or a barrier is likely to take beyond its one wait state. No manual promises it. */
    private static final int LIKELY_DELAY = 4;

    private static final long NEEDS_MATRIX_CORE = Facts.MATRIX | Facts.PACKED_FLOATS;

    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final Shortfall shortfall;
    private final PairRules rules;
    private final Replay replay;
    private final Fillers fillers;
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
    private boolean sizesMend;
    private boolean fills;
    private boolean hasMoved;

    WaitStates(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        shortfall = new Shortfall(code);
        lookback = new Lookback(code);
        replay = new Replay(code);
        fillers = new Fillers(code);
        boolean gcn = code.target().generation().isBefore(Generation.GFX10);
        rules = gcn ? new GcnRules(code, shortfall) : new RdnaRules(code, shortfall);
        replayed = !Replay.isPossible(code.target()) ? 0 : gcn ? Facts.SMEM | Facts.VMEM : Facts.SMEM;
    }

    /** Returns how far the furthest rule reaches. */
    private int prepare() {
        inserted = new byte[code.size()];
        reach = new byte[code.size()];
        int longest = 0;
        for (int index = 0; index < code.size(); index++) {
            reach[index] = (byte) rules.reach(index);
            longest = Math.max(longest, reach[index]);
        }
        return longest;
    }

    @Override
    public void run() {
        fills = !code.linting()
                && !code.function().knowledge().keepsOrder()
                && code.target().generation().isBefore(Generation.GFX10);
        if (mendAll(prepare()) && code.graph().hasLoops()) {
            // The top of a loop was measured against its end before anything there had moved.
            fills = false;
            mendAll(prepare());
        }
    }

    /** Returns whether it moved an instruction. */
    private boolean mendAll(int longest) {
        hasMoved = false;
        runKind = 0;
        countsStalls = !code.heeds(Evidence.CAUTION) && code.target().has(Feature.MAI);
        for (int block = 0; block < code.blockCount(); block++) {
            mendBlock(block, longest);
        }
        mends.apply();
        return hasMoved;
    }

    private void mendBlock(int block, int longest) {
        // Once this many wait states have passed, only an instruction that minds every writer has to look back.
        int horizon = longest;
        for (int index = code.start(block); index < code.end(block); index++) {
            measure(block, index, index, horizon > 0 ? longest : 0);
            if (fills && shortfall.missing > 0) {
                fill(block, index, longest);
            } else if (shortfall.missing > 0 && !code.heeds(Evidence.CAUTION)) {
                // A mend counts on no delay that is only likely, and runs while the instruction would have stalled.
                sizesMend = true;
                measure(block, index, index, longest);
                sizesMend = false;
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

    /** Finds how many wait states an instruction would lack in front of a place. */
    private void measure(int block, int place, int instruction, int furthest) {
        shortfall.missing = 0;
        int ownWindow = rules.window(instruction);
        if (furthest > 0 || ownWindow > 0) {
            current = instruction;
            checksEveryWriter = ownWindow > 0;
            window = Math.max(furthest, ownWindow);
            lookback.walk(
                    block,
                    place,
                    countsStalls && !sizesMend && code.is(instruction, Facts.MATRIX) ? 1 << STALL_SHIFT : 0,
                    this);
        }
    }

    /** Brings later arithmetic forward to an index, where it does the work of {@code s_nop}. */
    private void fill(int block, int index, int longest) {
        fillers.start(index);
        for (int filler = fillers.next(); filler >= 0; filler = fillers.next()) {
            measure(block, index, filler, longest);
            if (shortfall.missing == 0) {
                byte own = reach[filler];
                System.arraycopy(reach, index, reach, index + 1, filler - index);
                reach[index] = own;
                code.moveUp(filler, index);
                hasMoved = true;
                return;
            }
        }
        measure(block, index, index, longest);
    }

    @Override
    public int step(int earlier, int state) {
        if (!code.heeds(Evidence.CAUTION)) {
            return stepInTime(earlier, state);
        }
        check(earlier, state);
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
        check(earlier, distance);
        boolean stalls = countsStalls && code.is(earlier, NEEDS_MATRIX_CORE);
        distance += stalls && code.is(earlier, Facts.PACKED_FLOATS) ? 2 : code.waitStates(earlier);
        distance += code.is(earlier, Facts.BARRIER) ? likelyDelay() : 0;
        return pass(earlier, distance + inserted[earlier], (stalls ? distance + 1 : sinceStall + 1) << STALL_SHIFT);
    }

    @Override
    public int jump(int state) {
        return (state & DISTANCE_MASK) + likelyDelay() >= window ? Lookback.STOP : state + likelyDelay();
    }

    private int likelyDelay() {
        return sizesMend || code.heeds(Evidence.UNDECIDED) ? 0 : LIKELY_DELAY;
    }

    private void check(int earlier, int distance) {
        if (distance < reach[earlier] || (checksEveryWriter && !code.is(earlier, Facts.BLOCK_END))) {
            shortfall.measureFrom(earlier, distance);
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
