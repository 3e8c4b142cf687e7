package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Merges blocks, skips empty ones, and turns short branches into selects, which cost a GPU far less. */
final class BranchSimplification {
    /** The cost of the instructions that may run needlessly to spare one branch. */
    private static final int SPECULATION_BUDGET = 6;

    private static final int MOST_SELECTS = 6;

    /** A bound on all the instructions of an arm, the free ones included. */
    private static final int LONGEST_ARM = 256;

    /** Each sweep folds at least one level of nested branches. */
    private static final int MOST_SWEEPS = 16;

    private static final String LOOP_HINTS = "llvm.loop";

    /** By block id: the source of each incoming edge, kept up to date. */
    private final List<List<IrBlock>> sources = new ArrayList<>();

    private final boolean[] removed;

    /** By block id: whether an edge leads back to it. */
    private final boolean[] startsCycle;

    private final boolean speculates;

    private BranchSimplification(IrFunction function, IrBlock[] order, boolean speculates) {
        this.speculates = speculates;
        for (IrBlock[] predecessors : ControlFlow.findPredecessors(function)) {
            sources.add(new ArrayList<>(Arrays.asList(predecessors)));
        }
        removed = new boolean[function.blockCount()];
        startsCycle = new boolean[removed.length];
        boolean[] seen = new boolean[removed.length];
        for (IrBlock block : order) {
            seen[block.id()] = true;
            for (int i = 0; i < block.successorCount(); i++) {
                startsCycle[block.successor(i).id()] |= seen[block.successor(i).id()];
            }
        }
    }

    /**
     * Returns whether anything changed.
     *
     * @param speculates whether to make selects, which hide from {@link JumpThreading} the constants that it looks for
     */
    static boolean run(IrFunction function, boolean speculates) {
        boolean changed = UnreachableBlocks.run(function);
        if (function.blocks().size() == 1
                || function.mayContain(IrOpcode.CALLBR)
                || function.mayContain(IrOpcode.INDIRECTBR)) {
            return changed;
        }
        IrBlock[] order = ControlFlow.reversePostorder(function);
        BranchSimplification pass = new BranchSimplification(function, order, speculates);
        boolean simplified = false;
        boolean progress = true;
        for (int sweep = 0; progress && sweep < MOST_SWEEPS; sweep++, simplified |= progress) {
            progress = false;
            // Forwards, so that a chain of blocks moves into its first in one step each.
            for (IrBlock block : order) {
                while (!pass.removed[block.id()] && pass.simplify(block)) {
                    progress = true;
                }
            }
        }
        if (simplified) {
            function.blocks().clear();
            for (IrBlock block : order) {
                if (!pass.removed[block.id()]) {
                    function.blocks().add(block);
                }
            }
            UnreachableBlocks.run(function);
        }
        return changed || simplified;
    }

    private List<IrBlock> sourcesOf(IrBlock block) {
        return sources.get(block.id());
    }

    private boolean simplify(IrBlock block) {
        IrInstruction last = block.terminator();
        if (leadsToCrowd(block)) {
            return false;
        }
        if (Edges.isJump(last)) {
            return mergeSuccessor(block, last) || bypass(block, last);
        }
        if (last.opcode() == IrOpcode.SWITCH) {
            return switchToBranch(last);
        }
        if (!Edges.isConditional(last)) {
            return false;
        }
        if (last.block(0) == last.block(1)) {
            sourcesOf(last.block(0)).remove(block);
            UnreachableBlocks.jumpTo(last, 0);
            return true;
        }
        return speculates && (absorbArm(last, 0) || absorbArm(last, 1) || absorbBothArms(last));
    }

    private boolean leadsToCrowd(IrBlock block) {
        for (int i = 0; i < block.successorCount(); i++) {
            if (i == Edges.CROWD || sourcesOf(block.successor(i)).size() > Edges.CROWD) {
                return true;
            }
        }
        return false;
    }

    private boolean mergeSuccessor(IrBlock block, IrInstruction jump) {
        IrBlock next = jump.block(0);
        if (next == block || sourcesOf(next).size() != 1 || leadsToCrowd(next)) {
            return false;
        }
        jump.remove();
        for (IrInstruction phi = next.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            phi.replaceAndRemove(phi.operand(0));
        }
        next.moveTail(requireNonNull(next.first()), block);
        for (int i = 0; i < block.successorCount(); i++) {
            Collections.replaceAll(sourcesOf(block.successor(i)), next, block);
        }
        removed[next.id()] = true;
        return true;
    }

    /** Sends the predecessors of a block that only jumps straight on. */
    private boolean bypass(IrBlock block, IrInstruction jump) {
        IrBlock target = jump.block(0);
        List<IrBlock> from = sourcesOf(block);
        if (block.first() != jump || target == block || from.isEmpty() || jump.metadata(LOOP_HINTS) != null) {
            return false;
        }
        // Two loops with one header would be one loop, in which lanes no longer wait for each other at the inner exit.
        if (startsCycle[block.id()] || from.size() > Edges.CROWD) {
            return false;
        }
        for (IrBlock source : from) {
            if (source.successorCount() > Edges.CROWD) {
                return false;
            }
        }
        if (requireNonNull(target.first()).opcode() == IrOpcode.PHI) {
            for (IrBlock source : from) {
                if (sourcesOf(target).contains(source) && differences(target, source, block) > 0) {
                    return false;
                }
            }
            // The block is where the paths meet again, and it keeps the copies for the target's phis in one place.
            if (from.size() > 1) {
                return false;
            }
        }
        for (IrBlock source : from) {
            Edges.retarget(source.terminator(), block, target);
            Edges.addEntries(target, source, block, null);
            sourcesOf(target).add(source);
        }
        drop(block);
        return true;
    }

    /** Removes a block that nothing leads to any more. */
    private void drop(IrBlock block) {
        for (int i = 0; i < block.successorCount(); i++) {
            block.successor(i).removeIncoming(block);
            sourcesOf(block.successor(i)).remove(block);
        }
        removed[block.id()] = true;
    }

    /** A switch with one case, or with two and an unreachable default, is a branch. */
    private boolean switchToBranch(IrInstruction choice) {
        boolean exhaustive =
                choice.block(0).firstNonPhi().opcode() == IrOpcode.UNREACHABLE && choice.operandCount() == 3;
        if (choice.operandCount() != 2 && !exhaustive
                || exhaustive
                        && sourcesOf(choice.block(0)).size() == 1
                        && choice.block(0).first() != choice.block(0).last()) {
            return false;
        }
        IrBuilder builder = new IrBuilder(choice);
        builder.branch(
                builder.compare(ComparePredicate.EQ, choice.operand(0), choice.operand(1)),
                choice.block(1),
                choice.block(exhaustive ? 2 : 0));
        if (exhaustive) {
            choice.block(0).removeIncoming(choice.parent());
            sourcesOf(choice.block(0)).remove(choice.parent());
        }
        choice.remove();
        return true;
    }

    /** The number of a block's phis that tell two of its predecessors apart. */
    private static int differences(IrBlock block, IrBlock first, IrBlock second) {
        int count = 0;
        for (IrInstruction phi = block.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            count += phi.incoming(first).equals(phi.incoming(second))
                    ? 0
                    : Math.max(1, phi.type().count());
        }
        return count;
    }

    /** The cost of running a block's instructions whether or not they are needed; huge if they must not be. */
    private int speculationCost(IrBlock block) {
        int cost = sourcesOf(block).size() == 1 ? 0 : Short.MAX_VALUE;
        int count = 0;
        for (IrInstruction instruction = block.first();
                instruction != null && instruction != block.last() && cost <= 2 * SPECULATION_BUDGET;
                instruction = instruction.next()) {
            cost += Effects.isSpeculatable(instruction) && ++count <= LONGEST_ARM
                    ? Costs.of(instruction)
                    : Short.MAX_VALUE;
        }
        return cost;
    }

    private static void speculate(IrBlock block, IrInstruction position) {
        for (IrInstruction instruction = block.first();
                instruction != null && instruction != block.last();
                instruction = block.first()) {
            instruction.remove();
            Promises.dropOnMoving(instruction);
            position.parent().insert(instruction, position);
        }
    }

    /**
     * Folds a branch's arm into it, when the arm jumps or branches to where the other edge leads. That makes a select of
     * {@code if (a) x = y}, and one branch of {@code if (a && b)}.
     */
    private boolean absorbArm(IrInstruction branch, int side) {
        IrBlock head = branch.parent();
        IrBlock arm = branch.block(side);
        IrBlock join = branch.block(1 - side);
        IrInstruction inner = arm.terminator();
        if (arm == head
                || inner.opcode() != IrOpcode.BR
                || Edges.count(arm, join) != 1
                || leadsToCrowd(arm)
                || branch.metadata(LOOP_HINTS) != null
                || speculationCost(arm) > SPECULATION_BUDGET
                || differences(join, head, arm) > (Edges.isJump(inner) ? MOST_SELECTS : 1)) {
            return false;
        }
        speculate(arm, branch);
        IrBuilder builder = new IrBuilder(branch);
        IrValue condition = branch.operand(0);
        mergeEntries(builder, condition, join, side == 0 ? arm : head, side == 0 ? head : arm, head);
        join.removeIncoming(arm);
        sourcesOf(join).remove(arm);
        if (Edges.isConditional(inner)) {
            IrValue toJoin = IntConstant.of(inner.block(0) == join);
            inner.setOperand(
                    0,
                    builder.select(
                            condition, side == 0 ? inner.operand(0) : toJoin, side == 0 ? toJoin : inner.operand(0)));
            IrBlock other = inner.block(inner.block(0) == join ? 1 : 0);
            other.renameIncoming(arm, head);
            Collections.replaceAll(sourcesOf(other), arm, head);
        }
        branch.remove();
        inner.remove();
        head.append(inner);
        removed[arm.id()] = true;
        return true;
    }

    /** Makes the phis' entries for {@code kept} choose between the values that they have for two blocks. */
    private static void mergeEntries(
            IrBuilder builder, IrValue condition, IrBlock join, IrBlock ifTrue, IrBlock ifFalse, IrBlock kept) {
        for (IrInstruction phi = join.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            if (!phi.incoming(ifTrue).equals(phi.incoming(ifFalse))) {
                phi.setOperand(
                        phi.indexOfBlock(kept), builder.select(condition, phi.incoming(ifTrue), phi.incoming(ifFalse)));
            }
        }
    }

    private boolean absorbBothArms(IrInstruction branch) {
        IrBlock first = branch.block(0);
        IrBlock second = branch.block(1);
        if (!Edges.isJump(first.terminator())
                || !Edges.isJump(second.terminator())
                || first.successor(0) != second.successor(0)
                || leadsToCrowd(first)) {
            return false;
        }
        IrBlock join = first.successor(0);
        if (speculationCost(first) + speculationCost(second) > 2 * SPECULATION_BUDGET
                || differences(join, first, second) > MOST_SELECTS) {
            return false;
        }
        speculate(first, branch);
        speculate(second, branch);
        IrBuilder builder = new IrBuilder(branch);
        mergeEntries(builder, branch.operand(0), join, first, second, first);
        builder.jump(first);
        branch.remove();
        drop(second);
        return true;
    }
}
