package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.ForwardFlow;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.RegisterSet;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/** Finds where a counter must be waited for, and the loosest count that is safe there. */
public final class Waits extends ForwardFlow {
    /** How far into a loop to look for waits that could stand before it. It keeps deep nests linear. */
    private static final int LOOP_LOOKAHEAD = 256;

    private static final int RETURN_ADDRESS = Operands.sgpr(30);
    private static final int EVERY_QUEUE = (1 << Queue.ALL.length) - 1;

    private final Counters counters;
    private final Scoreboard board;
    private final Issuer issuer;
    private final boolean barrierNeedsIdle;
    private final boolean hasInterpolationWaits;
    private final int[] decoded = new int[Counters.COUNT];
    private final RegisterSet[] loadedInLoop = new RegisterSet[Counters.COUNT];

    // What the current instruction needs, by counter.
    private int neededCounters;
    private final int[] counts = new int[Counters.COUNT];
    private final int[] causes = new int[Counters.COUNT];
    private final Rule[] rules = new Rule[Counters.COUNT];
    private boolean sawRequest;

    public Waits(Code code, Mends mends) {
        super(code, mends);
        counters = mends.counters();
        board = new Scoreboard(counters);
        issuer = new Issuer(code, board);
        barrierNeedsIdle = !code.target().has(Feature.BACK_OFF_BARRIER);
        hasInterpolationWaits = code.target().instructions().find("v_interp_p10_f32", Encoding.VINTERP) != null;
        for (int counter = 0; counter < Counters.COUNT; counter++) {
            loadedInLoop[counter] = new RegisterSet();
        }
    }

    public void run() {
        sawRequest = false;
        solveAndMend();
        if (sawRequest) {
            code.removeRequests();
        }
    }

    @Override
    protected long[] emptyState() {
        return Scoreboard.EMPTY;
    }

    @Override
    protected long[] merge(long[] old, long[] incoming) {
        return board.merge(old, incoming);
    }

    @Override
    protected long[] visit(int block, long[] state) {
        board.restore(state);
        if (block == 0 && code.isCallable() && !code.linting()) {
            waitForCaller();
        }
        int end = code.end(block);
        int exit = end;
        while (exit > code.start(block) && code.is(exit - 1, Facts.BRANCH)) {
            exit--;
        }
        int requested = 0;
        for (int index = code.start(block); index <= end; index++) {
            if (code.is(index, Facts.COUNTER_WAIT)) {
                requested |= noteWait(index);
                continue;
            }
            if (!board.isIdle()) {
                needRequested(requested);
                needFor(index);
                if (index == exit && !code.linting()) {
                    needBeforeLoops(block);
                }
                insertNeeded(index);
            }
            requested = 0;
            if (code.is(index, Issuer.COUNTED)) {
                issuer.issue(index);
            } else if (code.is(index, Facts.CALL)) {
                board.restore(Scoreboard.EMPTY);
                issuer.assumeStoresOutstanding(index);
            }
        }
        return board.save();
    }

    /** By LLVM's convention a caller waits for nothing, not even for the arguments. */
    private void waitForCaller() {
        for (Queue queue : Queue.ALL) {
            need(board.counterOf(queue.ordinal()), 0, Rule.READ_BEFORE_LOAD, Mends.NO_CAUSE);
        }
        neededCounters &= ~(1 << Counters.STORE);
        for (int index = 0; code.is(index, Facts.COUNTER_WAIT) && code.requestedKinds(index) == 0; index++) {
            counters.decode(code.instruction(index), decoded);
            for (int counter = 0; counter < Counters.COUNT; counter++) {
                neededCounters &= decoded[counter] == 0 ? ~(1 << counter) : -1;
            }
        }
        insertNeeded(0);
        issuer.assumeStoresOutstanding(Mends.NO_CAUSE);
    }

    /** Applies a real wait; for a request, returns its kinds. */
    private int noteWait(int index) {
        int kinds = code.requestedKinds(index);
        if (kinds != 0) {
            sawRequest = true;
            return kinds;
        }
        counters.decode(code.instruction(index), decoded);
        for (int counter = 0; counter < Counters.COUNT; counter++) {
            board.retire(counter, decoded[counter]);
        }
        return 0;
    }

    private void needRequested(int kinds) {
        if (kinds == 0) {
            return;
        }
        int loads = ((kinds & WaitRequest.VECTOR_LOADS) != 0 ? Queue.VECTOR_READS | Queue.FLAT_VECTOR.bit : 0)
                | ((kinds & WaitRequest.LDS) != 0 ? Queue.LDS.bit | Queue.GDS.bit | Queue.FLAT_LDS.bit : 0)
                | ((kinds & WaitRequest.SCALAR) != 0 ? Queue.SCALAR.bit : 0);
        needSlot(Scoreboard.ANY_LOAD, loads, Rule.READ_BEFORE_LOAD);
        needSlot(
                Scoreboard.ANY_STORE,
                (kinds & WaitRequest.VECTOR_STORES) != 0 ? EVERY_QUEUE : 0,
                Rule.READ_BEFORE_LOAD);
    }

    private void needFor(int index) {
        if (hasInterpolationWaits
                && code.is(index, Facts.VALU)
                && code.instruction(index).opcode().has(Modifier.WAIT_EXP)) {
            board.retire(Counters.EXPORT, code.instruction(index).get(Modifier.WAIT_EXP));
        }
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            for (int slot = Access.first(access); slot < Access.end(access); slot++) {
                if (board.pending(slot) != 0) {
                    needRegister(index, access, slot);
                }
            }
        }
        if (code.is(index, Facts.DS | Facts.LDS_DIRECT | Facts.FLAT) && readsLds(index)) {
            needSlot(Scoreboard.LDS_MEMORY, EVERY_QUEUE, Rule.LDS_LOAD);
        } else if (code.is(index, Facts.BARRIER)) {
            needSlot(Scoreboard.LDS_MEMORY, EVERY_QUEUE, Rule.LDS_LOAD);
            if (barrierNeedsIdle) {
                needEverything(Rule.BARRIER_WAIT, EVERY_QUEUE, true);
            }
        } else if (code.is(index, Facts.RETURN)) {
            if (!code.linting()) {
                needEverything(Rule.RETURN_WAIT, EVERY_QUEUE & ~Queue.STORE.bit, true);
            } else if (code.instruction(index).get(Role.SRC0) == RETURN_ADDRESS) {
                needEverything(Rule.RETURN_WAIT, EVERY_QUEUE & ~Queue.SENDING, false);
            }
        }
    }

    private boolean readsLds(int index) {
        if (code.is(index, Facts.FLAT) && !issuer.mayReachLds(index)) {
            return false;
        }
        return !code.linting() || code.is(index, Facts.LOAD | Facts.ATOMIC | Facts.LDS_DIRECT);
    }

    private void needRegister(int index, int access, int slot) {
        // A load that keeps half of its destination merges when its data arrives, so it does not read it now.
        boolean merges = code.is(index, Facts.LOAD) && Access.hasRole(access, Role.DST);
        if (Access.reads(access) && !(merges && code.linting())) {
            needSlot(slot, EVERY_QUEUE & ~Queue.SENDING, Rule.READ_BEFORE_LOAD);
        }
        if (Access.writes(access)) {
            needSlot(slot, EVERY_QUEUE & ~Queue.SENDING & ~issuer.writesAfter(index), Rule.WRITE_BEFORE_LOAD);
            needSlot(slot, Queue.SENDING, Rule.WRITE_BEFORE_SEND);
        }
    }

    private void needEverything(Rule rule, int queues, boolean evenWithoutResult) {
        for (int slot = board.nextSlot(0); slot >= 0; slot = board.nextSlot(slot + 1)) {
            if (evenWithoutResult || (slot != Scoreboard.ANY_LOAD && slot != Scoreboard.ANY_STORE)) {
                needSlot(slot, queues, rule);
            }
        }
    }

    /** Moves a wait that only the first trip would need out of each loop that this block enters. */
    private void needBeforeLoops(int block) {
        for (int header : code.graph().successors(block)) {
            int latch = code.graph().latch(header);
            if (header > block && latch >= 0) {
                needBeforeLoop(code.start(header), Math.min(code.end(latch), code.start(header) + LOOP_LOOKAHEAD));
            }
        }
    }

    private void needBeforeLoop(int from, int to) {
        for (RegisterSet set : loadedInLoop) {
            set.clear();
        }
        // Once the loop waits for a load of its own, that wait covers all older ones on the same counter.
        int uncovered = EVERY_QUEUE & ~Queue.SENDING;
        for (int index = from; index < to && !code.is(index, Facts.CALL); index++) {
            for (int counter = 0; counter < Counters.COUNT; counter++) {
                if (loadedInLoop[counter].isTouchedBy(code, index, Access.READ)) {
                    uncovered &= ~board.queuesOf(counter);
                    loadedInLoop[counter].clear();
                }
            }
            int access;
            for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
                for (int slot = Access.first(access); slot < Access.end(access); slot++) {
                    needSlot(slot, uncovered, Rule.READ_BEFORE_LOAD);
                }
            }
            if (code.is(index, Issuer.COUNTED)) {
                loadedInLoop[board.counterOf(issuer.resultQueue(index).ordinal())].add(code, index, Access.WRITE);
            }
        }
    }

    private void needSlot(int slot, int queues, Rule rule) {
        for (int left = board.pending(slot) & queues; left != 0; left &= left - 1) {
            int queue = Integer.numberOfTrailingZeros(left);
            need(board.counterOf(queue), board.safeCount(slot, queue), rule, board.origin(slot, queue));
        }
    }

    private void need(int counter, int count, Rule rule, int cause) {
        if ((neededCounters & 1 << counter) == 0 || count < counts[counter]) {
            neededCounters |= 1 << counter;
            counts[counter] = count;
            rules[counter] = rule;
            causes[counter] = cause;
        }
    }

    private void insertNeeded(int index) {
        for (; neededCounters != 0; neededCounters &= neededCounters - 1) {
            int counter = Integer.numberOfTrailingZeros(neededCounters);
            mends.addWait(index, rules[counter], causes[counter], counter, counts[counter]);
            board.retire(counter, counts[counter]);
        }
    }
}
