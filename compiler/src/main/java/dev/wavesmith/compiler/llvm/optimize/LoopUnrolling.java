package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.compiler.llvm.analysis.Address;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces loops of a known length with their iterations: short ones, those whose hints ask for it, and longer ones
 * that index an alloca or a vector, which can then live in registers.
 */
final class LoopUnrolling {
    // What the unrolled code may cost, once all that depends only on the counter has folded.
    private static final int BUDGET = 300;
    private static final int BUDGET_FOR_LDS = 1000;
    private static final int BUDGET_FOR_ALLOCAS = 2700;
    private static final int BUDGET_WHEN_ASKED = 1 << 16;

    /** A larger array would not fit in registers anyway. */
    private static final int LARGEST_ALLOCA = 960;

    private static final int MOST_ITERATIONS = 4096;
    private static final int MOST_INSTRUCTIONS = 1 << 19;

    private LoopUnrolling() {}

    /** Unrolls loops of which none holds another, and returns whether there were any. */
    static boolean run(IrFunction function) {
        if (function.blocks().size() == 1) {
            return false;
        }
        LoopForest forest = LoopForest.find(function);
        Map<Loop, TripCount> chosen = new LinkedHashMap<>();
        Set<Loop> taken = new HashSet<>();
        long total = 0;
        long room = Math.max(MOST_INSTRUCTIONS - function.valueCount(), function.valueCount() / 8);
        for (Loop loop : forest.shallowLoops()) {
            TripCount trips = taken.contains(loop) ? null : plan(loop, forest.flow);
            long growth = trips == null ? 0 : (long) trips.count() * loop.size();
            if (trips != null && total + growth <= room) {
                chosen.put(loop, trips);
                LoopForest.addWithAncestors(loop, taken);
                total += growth;
            }
        }
        return Loop.copyEach(
                function, chosen.keySet(), (loop, cloner) -> unroll(loop, requireNonNull(chosen.get(loop)), cloner));
    }

    private static @Nullable TripCount plan(Loop loop, ControlFlow flow) {
        if (loop.forbidsUnrolling()) {
            return null;
        }
        CounterRebasing.run(loop);
        Set<IrValue> constants = TripCount.constantPart(loop);
        if (constants.isEmpty() || !loop.isCopyable()) {
            return null;
        }
        long count = loop.unrollCount();
        int budget = count > 0 || loop.asksForUnrolling() ? BUDGET_WHEN_ASKED : budgetFor(loop, constants);
        long limit = Math.min(count > 0 ? count : MOST_ITERATIONS, budget / Costs.ofCopy(loop, constants));
        // A test at the top runs once more than the body.
        int extra = loop.isExiting(loop.latch) ? 0 : 1;
        return TripCount.of(loop, flow, constants, (int) Math.min(MOST_ITERATIONS, limit) + extra);
    }

    private static int budgetFor(Loop loop, Set<IrValue> constants) {
        int budget = BUDGET;
        for (IrBlock block : loop.blocks) {
            for (IrInstruction instruction : block) {
                IrOpcode opcode = instruction.opcode();
                if ((opcode == IrOpcode.INSERTELEMENT || opcode == IrOpcode.EXTRACTELEMENT)
                        && constants.contains(instruction.operand(instruction.operandCount() - 1))) {
                    return BUDGET_FOR_ALLOCAS;
                }
                if (opcode == IrOpcode.GETELEMENTPTR) {
                    budget = Math.max(budget, budgetFor(instruction, constants, loop));
                }
            }
        }
        return budget;
    }

    private static int budgetFor(IrInstruction address, Set<IrValue> constants, Loop loop) {
        boolean indexed = false;
        for (int i = 1; i < address.operandCount(); i++) {
            indexed |= constants.contains(address.operand(i))
                    || address.operand(i) instanceof IrInstruction index && dependsOnCounter(index, constants, 0);
        }
        IrValue base = Address.of(address).base();
        IrInstruction alloca = Rules.as(base, IrOpcode.ALLOCA);
        if (indexed && alloca != null) {
            return alloca.elementType().size() <= LARGEST_ALLOCA && becomesConstant(address, constants)
                    ? BUDGET_FOR_ALLOCAS
                    : BUDGET;
        }
        return indexed && loop.isInnermost() && base.type().addressSpace() == AddressSpace.LOCAL
                ? BUDGET_FOR_LDS
                : BUDGET;
    }

    private static boolean dependsOnCounter(IrInstruction index, Set<IrValue> constants, int depth) {
        for (int i = 0; depth < 3 && Effects.isPure(index) && i < index.operandCount(); i++) {
            if (constants.contains(index.operand(i))
                    || index.operand(i) instanceof IrInstruction inner
                            && dependsOnCounter(inner, constants, depth + 1)) {
                return true;
            }
        }
        return false;
    }

    /** Whether no index depends on anything but counters, of this loop or of others that may be unrolled later. */
    private static boolean becomesConstant(IrInstruction address, Set<IrValue> constants) {
        for (Address.Term term = Address.of(address).terms(); term != null; term = term.next()) {
            if (!isOfCounters(term.index(), constants, 0)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isOfCounters(IrValue value, Set<IrValue> constants, int depth) {
        if (!(value instanceof IrInstruction instruction) || constants.contains(value)) {
            return !(value instanceof IrArgument);
        }
        if (instruction.opcode() == IrOpcode.PHI) {
            return true;
        }
        boolean all = depth < 5 && instruction.opcode() != IrOpcode.CALL && Effects.isPure(instruction);
        for (int i = 0; all && i < instruction.operandCount(); i++) {
            all = isOfCounters(instruction.operand(i), constants, depth + 1);
        }
        return all;
    }

    /** Leaves the loop itself unreachable. */
    private static void unroll(Loop loop, TripCount trips, Cloner cloner) {
        IrValue[] carried = loop.initialValues();
        IrInstruction entering = loop.preheader.terminator();
        IrBlock entered = loop.header;
        boolean leavesIfTrue = !loop.contains(trips.exiting().successor(0));
        for (int run = 1; run <= trips.count(); run++) {
            loop.copyIteration(cloner, carried);
            cloner.block(trips.exiting())
                    .terminator()
                    .setOperand(0, IntConstant.of(leavesIfTrue == (run == trips.count())));
            Edges.retarget(entering, entered, cloner.block(loop.header));
            entering = cloner.block(loop.latch).terminator();
            entered = cloner.block(loop.header);
        }
        loop.header.removeIncoming(loop.preheader);
    }
}
