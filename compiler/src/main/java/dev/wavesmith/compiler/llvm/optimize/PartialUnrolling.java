package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrValue;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Repeats the body of a rotated loop: as often as its hints ask, or to fill a budget if it is small and its length is known.
 * The copies drop the tests that a known length decides. A counted loop of unknown length runs them untested while enough
 * iterations remain, and leaves the rest to the original. Otherwise each copy keeps its exits, so that the lanes that
 * share a convergent operation stay together.
 */
final class PartialUnrolling {
    /** What the copies of a loop without hints may cost. */
    private static final int BUDGET = 150;

    private static final int BUDGET_WHEN_ASKED = 400;
    private static final int LARGEST_OWN_FACTOR = 32;
    private static final int FACTOR_FOR_UNKNOWN_LENGTH = 8;
    private static final int LARGEST_FACTOR = 64;
    private static final int MOST_NEW_INSTRUCTIONS = 1 << 16;

    /** How one loop is unrolled. It has a known length, or a remainder, or neither. */
    private record Plan(
            int factor, @Nullable TripCount trips, @Nullable Remainder remainder) {}

    private PartialUnrolling() {}

    /**
     * Unrolls loops of which none holds another, and returns whether there were any.
     *
     * @param unasked whether to take loops without hints too
     */
    static boolean run(IrFunction function, boolean unasked) {
        if (function.blocks().size() == 1) {
            return false;
        }
        LoopForest forest = LoopForest.find(function);
        Map<Loop, Plan> chosen = new LinkedHashMap<>();
        Set<Loop> taken = new HashSet<>();
        long room = (long) MOST_NEW_INSTRUCTIONS + function.valueCount();
        for (Loop loop : forest.shallowLoops()) {
            Plan plan = taken.contains(loop) ? null : plan(loop, forest.flow, unasked);
            long growth = plan == null ? 0 : (long) plan.factor * loop.size();
            if (plan != null && growth <= room) {
                chosen.put(loop, plan);
                LoopForest.addWithAncestors(loop, taken);
                room -= growth;
            }
        }
        return Loop.copyEach(
                function, chosen.keySet(), (loop, cloner) -> unroll(loop, requireNonNull(chosen.get(loop)), cloner));
    }

    private static @Nullable Plan plan(Loop loop, ControlFlow flow, boolean unasked) {
        long count = loop.unrollCount();
        boolean asked = count > 0 || loop.asksForUnrolling();
        if (loop.forbidsUnrolling() || count == 0 && !loop.isInnermost() || !(asked || unasked) || !loop.isCopyable()) {
            return null;
        }
        Set<IrValue> constants = TripCount.constantPart(loop);
        TripCount trips = TripCount.of(loop, flow, constants, Integer.MAX_VALUE);
        Remainder remainder = trips == null && asked ? Remainder.of(loop) : null;
        int factor = (int) Math.min(LARGEST_FACTOR, count);
        if (count == 0 && trips != null) {
            int most = (asked ? BUDGET_WHEN_ASKED : BUDGET) / Costs.ofCopy(loop, constants);
            factor = factorFor(trips.count(), Math.min(most, LARGEST_OWN_FACTOR));
        } else if (count == 0 && remainder != null) {
            factor = Integer.highestOneBit(
                    Math.min(FACTOR_FOR_UNKNOWN_LENGTH, BUDGET_WHEN_ASKED / Costs.ofCopy(loop, constants)));
        }
        return factor > 1 ? new Plan(factor, trips, remainder) : null;
    }

    /** A power of two that divides the length keeps wide accesses whole; any divisor spares the exit in the middle. */
    private static int factorFor(int length, int most) {
        int power = Math.min(Integer.highestOneBit(most), Integer.lowestOneBit(length));
        for (int factor = most; factor >= 2 * power && factor > 1; factor--) {
            if (length % factor == 0) {
                return factor;
            }
        }
        return power > 1 ? power : Math.min(length, Integer.highestOneBit(Math.min(most, FACTOR_FOR_UNKNOWN_LENGTH)));
    }

    /** Builds a new loop from a new header and the copies. The old one runs the remainder, or is left unreachable. */
    private static void unroll(Loop loop, Plan plan, Cloner cloner) {
        IrBlock header = loop.header.function().addBlock();
        IrBuilder builder = new IrBuilder(loop.header.terminator()).atEnd(header);
        IrValue[] carried = loop.initialValues();
        IrInstruction[] phis = new IrInstruction[carried.length];
        for (int i = 0; i < phis.length; i++) {
            phis[i] = builder.phi(carried[i].type());
            phis[i].addIncoming(carried[i], loop.preheader);
            carried[i] = phis[i];
        }
        IrInstruction entering = builder.jump(header);
        IrBlock entered = header;
        for (int copy = 0; copy < plan.factor; copy++) {
            loop.copyIteration(cloner, carried);
            if (plan.trips != null && (plan.trips.count() - 1) % plan.factor != copy) {
                stayIn(loop, plan.trips.exiting(), cloner);
            } else if (plan.remainder != null && copy < plan.factor - 1) {
                stayIn(loop, loop.latch, cloner);
            }
            Edges.retarget(entering, entered, cloner.block(loop.header));
            entering = cloner.block(loop.latch).terminator();
            entered = cloner.block(loop.header);
        }
        Edges.retarget(entering, entered, header);
        for (int i = 0; i < phis.length; i++) {
            phis[i].addIncoming(carried[i], entering.parent());
        }
        if (plan.remainder != null) {
            plan.remainder.attach(plan.factor, header, entering, carried, cloner);
        } else {
            Edges.retarget(loop.preheader.terminator(), loop.header, header);
            loop.header.removeIncoming(loop.preheader);
        }
    }

    private static void stayIn(Loop loop, IrBlock exiting, Cloner cloner) {
        cloner.block(exiting).terminator().setOperand(0, IntConstant.of(loop.contains(exiting.successor(0))));
    }
}
