package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.code.Access;
import dev.wavesmith.analysis.code.Code;
import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.analysis.code.Facts;
import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Target;

/** Knows which queues each instruction enters, and records that on the scoreboard. */
final class Issuer {
    /** The instructions that use a counter. */
    static final long COUNTED = Facts.VMEM | Facts.DS | Facts.SMEM | Facts.MESSAGE | Facts.EXPORT | Facts.LDS_DIRECT;

    private static final int LAST_COLOR_TARGET = 9;
    private static final int FIRST_POSITION_TARGET = 12;
    private static final int LAST_POSITION_TARGET = 16;

    private final Code code;
    private final Scoreboard board;
    private final MemoryOrder order;
    private final boolean split;
    private final boolean countsStoresApart;
    private final boolean readsStoreDataLate;
    private final boolean mayAnswerSamplesEarly;

    Issuer(Code code, Scoreboard board, MemoryOrder order) {
        this.order = order;
        this.code = code;
        this.board = board;
        Target target = code.target();
        split = target.has(Feature.SPLIT_COUNTERS);
        countsStoresApart = split || target.has(Feature.STORE_COUNTER);
        readsStoreDataLate = target.generation() == Generation.GFX6;
        mayAnswerSamplesEarly = target.generation() == Generation.GFX11 && !code.linting();
    }

    /** The queue through which a counted instruction's result arrives. */
    Queue resultQueue(int index) {
        if (code.is(index, Facts.SMEM | Facts.MESSAGE)) {
            return Queue.SCALAR;
        }
        if (code.is(index, Facts.DS)) {
            return code.instruction(index).get(Modifier.GDS) != 0 ? Queue.GDS : Queue.LDS;
        }
        if (code.is(index, Facts.LDS_DIRECT)) {
            return Queue.PARAMETER;
        }
        if (code.is(index, Facts.IMAGE)) {
            Instruction image = code.instruction(index);
            return image.uses(Counter.BVH) ? Queue.BVH : image.uses(Counter.SAMPLE) ? Queue.SAMPLE : Queue.VECTOR;
        }
        return mayReachLds(index) && !countsStoresApart ? Queue.FLAT_VECTOR : Queue.VECTOR;
    }

    /** The queues whose earlier writes to a register are sure to land before this instruction's. */
    int writesAfter(int index) {
        if (!code.is(index, Facts.VMEM | Facts.DS) || mayReachLds(index)) {
            return 0;
        }
        Queue queue = resultQueue(index);
        boolean overtakes = (split && code.is(index, Facts.VMEM)) || (queue == Queue.SAMPLE && mayAnswerSamplesEarly);
        return overtakes ? 0 : queue.bit | (queue == Queue.VECTOR ? Queue.FLAT_VECTOR.bit : 0);
    }

    boolean mayReachLds(int index) {
        return (code.facts(index) & (Facts.FLAT | Facts.AVOIDS_LDS)) == Facts.FLAT;
    }

    void issue(int index) {
        if (code.is(index, Facts.COPY | Facts.PREFETCH)) {
            issueCopy(index);
        } else if (code.is(index, Facts.VMEM)) {
            issueVectorMemory(index);
        } else if (code.is(index, Facts.EXPORT)) {
            int target = code.instruction(index).get(Modifier.EXPORT_TARGET);
            boolean position = target >= FIRST_POSITION_TARGET && target <= LAST_POSITION_TARGET;
            Queue queue = position ? Queue.POSITION_EXPORT : Queue.OTHER_EXPORT;
            holdSources(index, target <= LAST_COLOR_TARGET ? Queue.COLOR_EXPORT : queue);
        } else {
            Queue queue = resultQueue(index);
            board.advance(queue.bit);
            occupyResults(index, queue, Scoreboard.ANY_LOAD);
            order.issue(index, queue);
            if (queue == Queue.GDS) {
                holdSources(index, Queue.GDS_DATA);
            }
        }
    }

    /** Nothing counts a prefetch. Asynchronous stores complete in an order of their own, and prove nothing of loads. */
    private void issueCopy(int index) {
        Queue queue = code.is(index, Facts.IMAGE) ? Queue.TENSOR : Queue.ASYNC_LOAD;
        if (code.isAll(index, Facts.COPY | Facts.DS)) {
            // From here on a barrier in LDS tells when the loads have arrived.
            board.retire(Counters.ASYNC, 0);
        } else if (code.is(index, Facts.TO_LDS | Facts.IMAGE)) {
            board.advance(queue.bit);
        }
        if (code.is(index, Facts.TO_LDS)) {
            order.issue(index, queue);
        }
    }

    private void issueVectorMemory(int index) {
        boolean returns = code.is(index, Facts.WRITES_VECTOR | Facts.TO_LDS);
        if (!returns && !code.is(index, Facts.STORE | Facts.ATOMIC | Facts.WRITE_BACK)) {
            // Invalidations count only from gfx12 on, and nothing has to wait for one.
            board.advance(split && code.linting() ? Queue.VECTOR.bit : 0);
            return;
        }
        if (code.is(index, Facts.WRITE_BACK) && !countsStoresApart && !code.linting()) {
            // llc takes cache operations to complete in order with loads. No manual says so, so our own code does not.
            board.advance(Queue.FLAT_VECTOR.bit);
            board.occupy(Scoreboard.ANY_STORE, Queue.FLAT_VECTOR, index);
            return;
        }

        Queue queue = !returns && countsStoresApart ? Queue.STORE : resultQueue(index);
        boolean sharesOrder = !split && (queue.bit & Queue.VECTOR_READS) != 0;
        board.advance(sharesOrder ? Queue.VECTOR_READS : queue.bit);
        occupyResults(index, queue, returns ? Scoreboard.ANY_LOAD : Scoreboard.ANY_STORE);
        if (code.is(index, Facts.TO_LDS)) {
            order.issue(index, queue);
        }
        if (mayReachLds(index)) {
            Queue lds = countsStoresApart ? Queue.LDS : Queue.FLAT_LDS;
            board.advance(lds.bit);
            occupyResults(index, lds, Scoreboard.ANY_LOAD);
            order.issue(index, lds);
        }
        if (readsStoreDataLate && code.is(index, Facts.STORE | Facts.ATOMIC)) {
            board.advance(Queue.STORE_DATA.bit);
            occupy(code.operand(index, Role.DATA0), Queue.STORE_DATA, index);
        }
    }

    private void occupyResults(int index, Queue queue, int summarySlot) {
        board.occupy(summarySlot, queue, index);
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.writes(access)) {
                occupy(access, queue, index);
            }
        }
    }

    private void holdSources(int index, Queue queue) {
        board.advance(queue.bit);
        board.occupy(Operands.EXEC, queue, index);
        board.occupy(Operands.EXEC_HI, queue, index);
        int access;
        for (int at = code.firstAccess(index); (access = code.access(at)) != 0; at++) {
            if (Access.reads(access) && Access.isVector(access)) {
                occupy(access, queue, index);
            }
        }
    }

    private void occupy(int range, Queue queue, int index) {
        for (int slot = Access.first(range); slot < Access.end(range); slot++) {
            board.occupy(slot, queue, index);
        }
    }

    /** LLVM's convention leaves stores outstanding across calls where they have a counter of their own. */
    void assumeStoresOutstanding(int origin) {
        if (countsStoresApart) {
            board.advance(Queue.STORE.bit);
            board.occupy(Scoreboard.ANY_STORE, Queue.STORE, origin);
        }
    }
}
