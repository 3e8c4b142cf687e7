package dev.wavesmith.analysis.hazards;

import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.Lookback;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.Remedy;
import dev.wavesmith.isa.Key;

/**
 * Keeps vector instructions apart where they would run beside a longer one that they depend on. Only other vector
 * instructions make a distance, so the compiler moves independent ones up, and {@code v_nop} fills the rest.
 */
final class CoExecution implements Runnable, Lookback.Visitor {
    private final Code code;
    private final Mends mends;
    private final Lookback lookback;
    private final Shortfall shortfall;
    private final CoExecutionRules rules;
    private final Fillers fillers;

    /** The {@code v_nop}s that this pass has put in front of each index. */
    private byte[] inserted = new byte[0];

    private int window;
    private int current;

    CoExecution(Code code, Mends mends) {
        this.code = code;
        this.mends = mends;
        lookback = new Lookback(code);
        shortfall = new Shortfall(code);
        rules = new CoExecutionRules(code, shortfall);
        fillers = new Fillers(code);
    }

    @Override
    public void run() {
        window = 0;
        for (int index = 0; index < code.size(); index++) {
            window = Math.max(window, rules.reach(index));
        }
        boolean fills = !code.linting() && !code.function().knowledge().keepsOrder();
        if (window > 0 && mendAll(fills) && code.graph().hasLoops()) {
            // The top of a loop was measured against its end before anything there had moved.
            mendAll(false);
        }
    }

    /** Returns whether it moved an instruction. */
    private boolean mendAll(boolean fills) {
        inserted = new byte[code.size()];
        boolean hasMoved = false;
        for (int block = 0; block < code.blockCount(); block++) {
            // Once this many vector instructions have passed, there is nothing to look back for.
            int horizon = window;
            for (int index = code.start(block); index <= code.end(block); index++) {
                if (horizon > 0 && (isSecond(index) || rules.leavesFunction(index))) {
                    measure(block, index, index);
                    hasMoved |= fills && shortfall.missing > 0 && fill(block, index);
                    if (shortfall.missing > 0) {
                        inserted[index] = (byte) shortfall.missing;
                        mends.add(index, shortfall.rule, shortfall.cause, Remedy.VECTOR_NOP, shortfall.missing);
                    }
                }
                if (code.is(index, Facts.VALU)) {
                    horizon = Math.max(horizon - 1, rules.reach(index));
                }
            }
        }
        mends.apply();
        return hasMoved;
    }

    private boolean isSecond(int index) {
        return code.is(index, Facts.VALU) && !code.is(index, Key.V_NOP);
    }

    private void measure(int block, int place, int instruction) {
        shortfall.missing = 0;
        current = instruction;
        lookback.walk(block, place, 0, this);
    }

    private boolean fill(int block, int index) {
        fillers.start(index);
        for (int filler = fillers.next(); filler >= 0; filler = fillers.next()) {
            if (code.is(filler, Facts.VALU) && !code.is(filler, Facts.PERMLANE)) {
                measure(block, index, filler);
                if (shortfall.missing == 0) {
                    code.moveUp(filler, index);
                    return true;
                }
            }
        }
        measure(block, index, index);
        return false;
    }

    @Override
    public int step(int earlier, int distance) {
        if (code.is(earlier, Facts.CALL)) {
            return Lookback.STOP;
        }
        int passed = distance + inserted[earlier];
        if (code.is(earlier, Facts.VALU)) {
            if (distance < rules.reach(earlier)) {
                shortfall.measureFrom(earlier, distance);
                rules.check(earlier, current);
            }
            // A product starts when the one before it is over. llc 22 counts it as any other instruction.
            if (code.is(earlier, Facts.XDL) && !code.heeds(Evidence.CAUTION)) {
                return Lookback.STOP;
            }
            passed++;
        }
        return passed >= window ? Lookback.STOP : passed;
    }
}
