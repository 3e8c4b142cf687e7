package dev.wavesmith.compiler.llvm.optimize;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets an edge skip a block that only branches on a phi whose value on that edge is a constant. Front ends write such
 * blocks for {@code &&}, {@code ||}, and for leaving scopes.
 */
final class JumpThreading {
    /** The cost of the instructions, beside phis and the branch, that are copied onto an edge. */
    private static final int MOST_COPIED = 6;

    /** A bound on all those instructions, the free ones included. */
    private static final int LONGEST_COPY = 32;

    private JumpThreading() {}

    /** Returns whether anything changed. Every block must be reachable. */
    static boolean run(IrFunction function) {
        List<IrBlock> candidates = new ArrayList<>();
        for (IrBlock block : function.blocks()) {
            if (isCandidate(block)) {
                candidates.add(block);
            }
        }
        if (candidates.isEmpty()) {
            return false;
        }
        ControlFlow flow = new ControlFlow(function);
        List<IrBlock> chosen = new ArrayList<>();
        // The neighbours of a threaded block get new edges, so they wait for the next run.
        boolean[] disturbed = new boolean[function.blockCount()];
        for (IrBlock block : candidates) {
            if (!disturbed[block.id()] && hasOnlyForwardEdges(block, flow)) {
                chosen.add(block);
                for (IrBlock source : flow.predecessors(block)) {
                    disturbed[source.id()] = true;
                }
                for (int i = 0; i < block.successorCount(); i++) {
                    disturbed[block.successor(i).id()] = true;
                }
            }
        }
        if (chosen.isEmpty()) {
            return false;
        }
        Demotion demotion = new Demotion(function);
        for (IrBlock block : chosen) {
            demotion.demoteEscaping(List.of(block));
        }
        Cloner cloner = new Cloner(function, function);
        for (IrBlock block : chosen) {
            for (IrBlock source : flow.predecessors(block)) {
                IntConstant value = Edges.count(source, block) > 0 ? valueFrom(block, source) : null;
                if (value != null) {
                    thread(source, block, value, cloner);
                    cloner.forget(List.of(block));
                }
            }
        }
        demotion.restore();
        return true;
    }

    private static boolean isCandidate(IrBlock block) {
        IrInstruction phi = requireNonNull(block.first());
        if (phi.opcode() != IrOpcode.PHI
                || phi.blockCount() > Edges.CROWD
                || block.successorCount() > Edges.CROWD
                || !Edges.isConditional(block.terminator())
                        && block.terminator().opcode() != IrOpcode.SWITCH
                || deciding(block) == null) {
            return false;
        }
        int size = 0;
        int count = 0;
        for (IrInstruction instruction = block.firstNonPhi();
                instruction != null && instruction != block.last();
                instruction = instruction.next()) {
            size += Effects.isConvergent(instruction)
                            || instruction.opcode() == IrOpcode.ALLOCA
                            || ++count > LONGEST_COPY
                    ? MOST_COPIED + 1
                    : Costs.of(instruction);
        }
        for (int i = 0; size <= MOST_COPIED && i < phi.blockCount(); i++) {
            if (valueFrom(block, phi.block(i)) != null) {
                return Demotion.isPossible(block);
            }
        }
        return false;
    }

    /** The block's phi that its terminator tests, directly or by comparing it with a constant. */
    private static @Nullable IrInstruction deciding(IrBlock block) {
        IrValue tested = block.terminator().operand(0);
        IrInstruction comparison = Rules.as(tested, IrOpcode.ICMP);
        IrInstruction phi = Rules.as(
                comparison != null && comparison.operand(1) instanceof IntConstant ? comparison.operand(0) : tested,
                IrOpcode.PHI);
        return phi != null && phi.parent() == block && Bounds.applies(phi.type()) ? phi : null;
    }

    private static @Nullable IntConstant valueFrom(IrBlock block, IrBlock source) {
        IrInstruction phi = deciding(block);
        if (phi == null || !(phi.incoming(source) instanceof IntConstant value)) {
            return null;
        }
        IrInstruction tested = (IrInstruction) block.terminator().operand(0);
        return tested == phi
                ? value
                : IntConstant.of(ConstantFolder.compare(
                        tested.predicate(), value.value(), ((IntConstant) tested.operand(1)).value()));
    }

    /** Threading through the head of a loop would give the loop a second entry. */
    private static boolean hasOnlyForwardEdges(IrBlock block, ControlFlow flow) {
        for (IrBlock source : flow.predecessors(block)) {
            if (flow.position(source) >= flow.position(block)
                    || source.terminator().opcode() == IrOpcode.CALLBR
                    || source.terminator().opcode() == IrOpcode.INDIRECTBR) {
                return false;
            }
        }
        return true;
    }

    private static void thread(IrBlock source, IrBlock block, IntConstant value, Cloner cloner) {
        IrInstruction branch = block.terminator();
        IrBlock target = branch.block(UnreachableBlocks.takenEdge(branch, value));
        IrBlock copy = block.function().addBlock();
        cloner.copyBodyAsEnteredFrom(block, source, copy);
        new IrBuilder(branch).atEnd(copy).jump(target).setMetadata("llvm.loop", branch.metadata("llvm.loop"));
        Edges.addEntries(target, copy, block, cloner);
        for (int edges = Edges.count(source, block); edges > 0; edges--) {
            block.removeIncoming(source);
        }
        Edges.retarget(source.terminator(), block, copy);
    }
}
