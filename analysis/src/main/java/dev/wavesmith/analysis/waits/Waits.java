package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.Rule;
import dev.wavesmith.analysis.WaitRequest;
import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Evidence;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.analysis.code.ForwardFlow;
import dev.wavesmith.analysis.code.Mends;
import dev.wavesmith.analysis.code.RegisterSet;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;

/** Finds where a counter must be waited for, and the loosest count that is safe there. */
public final class Waits extends ForwardFlow {
    /** How far into a loop to look for waits that could stand before it. It keeps deep nests linear. */
    private static final int LOOP_LOOKAHEAD = 256;

    private static final int RETURN_ADDRESS = Operands.sgpr(30);
    private static final int SYSTEM_SCOPE = 3;
    private static final int WORKGROUP_BARRIER = -1;

    private final Counters counters;
    private final Scoreboard board;
    private final Needs needs;
    private final MemoryOrder order;
    private final SameBase sameBase;
    private final Issuer issuer;
    private final boolean systemStoresOvertake;
    private final boolean barrierNeedsIdle;
    private final boolean barrierBringsScc;
    private final boolean hasInterpolationWaits;
    private final int[] decoded = new int[Counters.COUNT];
    private final RegisterSet[] loadedInLoop = new RegisterSet[Counters.COUNT];

    private final Doubts doubts = new Doubts();
    private final WaitMerging merging;

    private boolean waitsByItself;

    public Waits(Code code, Mends mends) {
        super(code, mends);
        counters = mends.counters();
        board = new Scoreboard(counters, Operands.limit(code.target()));
        needs = new Needs(code, board);
        order = new MemoryOrder(code, board, needs);
        merging = new WaitMerging(code, board, needs);
        sameBase = new SameBase(code, counters);
        issuer = new Issuer(code, board, order);
        systemStoresOvertake = code.target().has(Feature.SYSTEM_STORE_HAZARD);
        barrierNeedsIdle = !code.target().has(Feature.BACK_OFF_BARRIER);
        barrierBringsScc = code.target().has(Feature.CLUSTERS);
        hasInterpolationWaits = code.target().instructions().find(Key.V_INTERP_P10_F32) != null;
        for (int counter = 0; counter < Counters.COUNT; counter++) {
            loadedInLoop[counter] = new RegisterSet();
        }
    }

    public void run() {
        board.stallsWhenFull = !code.heeds(Evidence.CAUTION);
        doubts.clear();
        if (!code.heeds(Evidence.UNDECIDED)) {
            doubts.find(code);
        }
        merging.reset();
        order.prepare();
        waitsByItself = false;
        for (int index = 0; code.contains(Facts.TO_LDS) && index < code.size(); index++) {
            waitsByItself |= code.is(index, Facts.COUNTER_WAIT) && code.requestedKinds(index) == 0;
        }
        boolean hasWaits = code.contains(Facts.COUNTER_WAIT) && !code.linting();
        solveAndMend();
        if (hasWaits) {
            code.removeIf(index -> isServed(code.requestedKinds(index)) || joinsNextWait(index));
        }
    }

    /** Whether these are the kinds of a request that leaves nothing for {@link Translations}. */
    private boolean isServed(int kinds) {
        return kinds != 0
                && ((kinds & WaitRequest.TRANSLATIONS) == 0 || !code.target().has(Feature.REPLAY_MODE));
    }

    /** Moves the counts of one {@code s_waitcnt} into another that follows it. */
    private boolean joinsNextWait(int index) {
        if (!code.is(index, Facts.COUNTER_WAIT) || !isOwnWait(index) || !isOwnWait(index + 1)) {
            return false;
        }
        counters.decode(code.instruction(index), decoded);
        counters.tighten(code.instruction(index + 1), decoded);
        return true;
    }

    private boolean isOwnWait(int index) {
        return code.is(index, Key.S_WAITCNT)
                && !code.is(index, Facts.INSERTED)
                && code.target().generation().isBefore(Generation.GFX12)
                && code.requestedKinds(index) == 0
                && code.function().knowledge().mayEdit(code.instruction(index));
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
    protected boolean reaches(int block, int successor) {
        return !doubts.skipsWait(block, successor);
    }

    @Override
    protected long[] visit(int block, long[] state) {
        board.restore(state);
        if (block == 0 && code.isCallable() && !code.linting()) {
            waitForCaller();
        }
        int end = code.end(block);
        int exit = code.exit(block);
        int requested = 0;
        for (int index = code.start(block); index <= end; index++) {
            if (code.is(index, Facts.COUNTER_WAIT)) {
                requested |= noteWait(index);
                continue;
            }
            if (!board.isIdle()) {
                needRequested(requested);
                needFor(block, index);
                if (index == exit && !code.linting()) {
                    needBeforeLoops(block);
                }
                if (!needs.isEmpty() && !code.linting()) {
                    merging.addLaterNeeds(block, index);
                }
                needs.insert(index, mends);
            }
            requested = 0;
            if (code.is(index, Issuer.COUNTED)) {
                issuer.issue(index);
            } else if (code.is(index, Facts.CALL)) {
                board.restore(Scoreboard.EMPTY);
                issuer.assumeStoresOutstanding(index);
            }
        }
        return board.save(doubts.endsInOne(block));
    }

    /** By LLVM's convention a caller waits for nothing, not even for the arguments. */
    private void waitForCaller() {
        for (Queue queue : Queue.ALL) {
            int counter = board.counterOf(queue.ordinal());
            if ((queue.bit & Queue.COPIES) == 0 && counters.exists(counter)) {
                needs.count(counter, 0, Rule.READ_BEFORE_LOAD, Mends.NO_CAUSE);
            }
        }
        needs.drop(Counters.STORE);
        for (int index = 0; code.is(index, Facts.COUNTER_WAIT) && code.requestedKinds(index) == 0; index++) {
            counters.decode(code.instruction(index), decoded);
            for (int counter = 0; counter < Counters.COUNT; counter++) {
                if (decoded[counter] == 0) {
                    needs.drop(counter);
                }
            }
        }
        needs.insert(0, mends);
        issuer.assumeStoresOutstanding(Mends.NO_CAUSE);
    }

    /** Applies a real wait; for a request, returns its kinds. */
    private int noteWait(int index) {
        int kinds = code.requestedKinds(index);
        if (kinds != 0) {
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
        if ((kinds & WaitRequest.WRITABLE_SCALAR) != 0) {
            order.needScalarLoads();
        }
        if ((kinds & WaitRequest.LOADS_TO_LDS) != 0) {
            order.needLoadsToLds();
        }
        int lds = WaitRequest.LDS | (code.contains(Facts.TO_LDS) ? WaitRequest.LDS_IF_PASSED : 0);
        int loads = ((kinds & WaitRequest.VECTOR_LOADS) != 0 ? Queue.VECTOR_READS | Queue.FLAT_VECTOR.bit : 0)
                | ((kinds & lds) != 0 ? Queue.LDS.bit | Queue.GDS.bit | Queue.FLAT_LDS.bit : 0)
                | ((kinds & WaitRequest.SCALAR) != 0 ? Queue.SCALAR.bit : 0);
        needs.slot(Scoreboard.ANY_LOAD, loads, Rule.READ_BEFORE_LOAD);
        needs.slot(
                Scoreboard.ANY_STORE,
                (kinds & WaitRequest.VECTOR_STORES) != 0 ? Needs.EVERY_QUEUE : 0,
                Rule.READ_BEFORE_LOAD);
    }

    private void needFor(int block, int index) {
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
        if (code.is(index, Facts.VMEM | Facts.DS | Facts.LDS_DIRECT | Facts.BARRIER)) {
            order.needBefore(index);
        }
        if (code.is(index, Facts.BARRIER)) {
            needAtBarrier();
        } else if (barrierBringsScc && code.is(index, Key.S_BARRIER_WAIT)) {
            noteBarrierWait(index);
        } else if (code.is(index, Facts.RETURN)) {
            needAtReturn(index);
        } else if (code.is(index, Facts.VMEM)
                && code.is(index, Facts.STORE | Facts.ATOMIC)
                && code.heeds(Evidence.UNDECIDED)) {
            needAtStore(block, index);
        }
    }

    /** Once a barrier is complete, the wave has been told whether it signalled first. */
    private void noteBarrierWait(int index) {
        if (board.pending(Operands.SCC) != 0) {
            Instruction signal = code.instruction(board.origin(Operands.SCC, Queue.SCALAR.ordinal()));
            if (signal.opcode().is(Key.S_BARRIER_SIGNAL_ISFIRST)
                    && signal.get(Role.SRC0) == Operands.integer(WORKGROUP_BARRIER)
                    && (short) code.immediate(index) == WORKGROUP_BARRIER) {
                board.release(Operands.SCC);
            }
        }
    }

    private void needAtBarrier() {
        // A program with waits of its own decides which loads stay in flight.
        if (!code.linting() && !waitsByItself) {
            order.needLoadsToLds();
        }
        if (barrierNeedsIdle && code.heeds(Evidence.CAUTION)) {
            needs.everything(Needs.EVERY_QUEUE, Rule.BARRIER_WAIT, true);
        }
    }

    private void needAtReturn(int index) {
        if (!code.linting()) {
            needs.everything(Needs.EVERY_QUEUE & ~Queue.STORE.bit, Rule.RETURN_WAIT, true);
            return;
        }
        // A function that does not open as the convention asks may have callers that do not expect it either.
        boolean isBound = code.is(0, Facts.COUNTER_WAIT) || code.heeds(Evidence.UNDECIDED);
        if (isBound && code.instruction(index).get(Role.SRC0) == RETURN_ADDRESS) {
            needs.everything(Needs.EVERY_QUEUE & ~Queue.SENDING & ~Queue.COPIES, Rule.RETURN_WAIT, false);
        }
    }

    private void needAtStore(int block, int index) {
        if (systemStoresOvertake
                && code.is(index, Facts.STORE)
                && code.instruction(index).get(Modifier.SCOPE) == SYSTEM_SCOPE) {
            needs.everything(Queue.VECTOR_READS | Queue.STORE.bit | Queue.SCALAR.bit, Rule.SYSTEM_STORE, true);
        }
        if ((board.pending(Scoreboard.ANY_LOAD) & Queue.SCALAR.bit) != 0) {
            int load = sameBase.scalarLoad(block, index);
            if (load != Mends.NO_CAUSE) {
                needs.slot(Access.first(code.operand(load, Role.DST)), Queue.SCALAR.bit, Rule.STORE_OVER_LOAD);
            }
        }
    }

    private void needRegister(int index, int access, int slot) {
        // A load that keeps half of its destination merges when its data arrives, so it does not read it now.
        boolean merges = code.is(index, Facts.LOAD) && Access.hasRole(access, Role.DST);
        if (Access.reads(access) && !merges) {
            needs.slot(slot, Needs.EVERY_QUEUE & ~Queue.SENDING, Rule.READ_BEFORE_LOAD);
        }
        if (Access.writes(access)) {
            needs.slot(slot, Needs.EVERY_QUEUE & ~Queue.SENDING & ~issuer.writesAfter(index), Rule.WRITE_BEFORE_LOAD);
            needs.slot(slot, Queue.SENDING, Rule.WRITE_BEFORE_SEND);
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
        int uncovered = Needs.EVERY_QUEUE & ~Queue.SENDING;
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
                    needs.slot(slot, uncovered, Rule.READ_BEFORE_LOAD);
                }
            }
            if (code.is(index, Issuer.COUNTED)) {
                loadedInLoop[board.counterOf(issuer.resultQueue(index).ordinal())].add(code, index, Access.WRITE);
            }
        }
    }
}
