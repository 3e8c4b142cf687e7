package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Mends;

/** The waits that one instruction needs, by counter. */
final class Needs {
    static final int EVERY_QUEUE = (1 << Queue.ALL.length) - 1;

    private final Code code;
    private final Scoreboard board;
    private final int[] counts = new int[Counters.COUNT];
    private final int[] causes = new int[Counters.COUNT];
    private final Rule[] rules = new Rule[Counters.COUNT];
    private int counters;

    Needs(Code code, Scoreboard board) {
        this.code = code;
        this.board = board;
    }

    boolean isEmpty() {
        return counters == 0;
    }

    /** The instruction that a counter is waited for, or {@link Mends#NO_CAUSE}. */
    int cause(int counter) {
        return (counters & 1 << counter) == 0 ? Mends.NO_CAUSE : causes[counter];
    }

    /** Needs what these queues have outstanding on a slot. */
    void slot(int slot, int queues, Rule rule) {
        for (int left = board.pending(slot) & queues; left != 0; left &= left - 1) {
            int queue = Integer.numberOfTrailingZeros(left);
            count(board.counterOf(queue), board.safeCount(slot, queue), rule, board.origin(slot, queue));
        }
    }

    void everything(int queues, Rule rule, boolean evenWithoutResult) {
        for (int slot = board.nextSlot(0); slot >= 0; slot = board.nextSlot(slot + 1)) {
            if (evenWithoutResult || (slot != Scoreboard.ANY_LOAD && slot != Scoreboard.ANY_STORE)) {
                slot(slot, queues, rule);
            }
        }
    }

    void count(int counter, int count, Rule rule, int cause) {
        if (((counters & 1 << counter) == 0 || count < counts[counter]) && code.checks(rule)) {
            counters |= 1 << counter;
            counts[counter] = count;
            rules[counter] = rule;
            causes[counter] = cause;
        }
    }

    void drop(int counter) {
        counters &= ~(1 << counter);
    }

    /** Asks for the waits in front of an index, and takes them as done. */
    void insert(int index, Mends mends) {
        for (; counters != 0; counters &= counters - 1) {
            int counter = Integer.numberOfTrailingZeros(counters);
            mends.addWait(index, rules[counter], causes[counter], counter, counts[counter]);
            board.retire(counter, counts[counter]);
        }
    }
}
