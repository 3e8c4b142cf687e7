package dev.wavesmith.compiler.llvm;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IntConstant;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import java.util.List;

/** Folds branches on constants and removes the blocks that no path reaches, where definitions may even be cyclic. */
public final class UnreachableBlocks {
    private UnreachableBlocks() {}

    /** Returns whether anything changed. */
    public static boolean run(IrFunction function) {
        List<IrBlock> blocks = function.blocks();
        if (blocks.size() < 2) {
            return false;
        }
        boolean changed = false;
        for (IrBlock block : blocks) {
            changed |= foldBranch(block.terminator());
        }
        IrBlock[] order = ControlFlow.reversePostorder(function);
        if (order.length < blocks.size()) {
            boolean[] reachable = new boolean[function.blockCount()];
            for (IrBlock block : order) {
                reachable[block.id()] = true;
            }
            int kept = 0;
            for (int i = 0; i < blocks.size(); i++) {
                IrBlock block = blocks.get(i);
                if (reachable[block.id()]) {
                    dropDeadEntries(block, reachable);
                    blocks.set(kept++, block);
                }
            }
            blocks.subList(kept, blocks.size()).clear();
            changed = true;
        }
        if (changed) {
            Phis.removeTrivial(order);
        }
        return changed;
    }

    /** Turns a branch or switch on a constant into a jump. */
    public static boolean foldBranch(IrInstruction branch) {
        IrOpcode opcode = branch.opcode();
        if (opcode != IrOpcode.BR && opcode != IrOpcode.SWITCH
                || branch.operandCount() == 0
                || !(branch.operand(0) instanceof IntConstant value)) {
            return false;
        }
        jumpTo(branch, takenEdge(branch, value));
        return true;
    }

    /** The index of the successor that a conditional branch or a switch takes for this value. */
    public static int takenEdge(IrInstruction branch, IntConstant value) {
        if (branch.opcode() == IrOpcode.BR) {
            return value.isZero() ? 1 : 0;
        }
        for (int i = 1; i < branch.operandCount(); i++) {
            if (value.equals(branch.operand(i))) {
                return i;
            }
        }
        return 0;
    }

    /** Replaces a terminator with a jump along one of its edges. */
    public static void jumpTo(IrInstruction branch, int edge) {
        for (int i = 0; i < branch.blockCount(); i++) {
            if (i != edge) {
                branch.block(i).removeIncoming(branch.parent());
            }
        }
        new IrBuilder(branch).jump(branch.block(edge)).setAttachments(branch.attachments());
        requireNonNull(branch.previous()).setMetadata("prof", null);
        branch.remove();
    }

    private static void dropDeadEntries(IrBlock block, boolean[] reachable) {
        for (IrInstruction phi = block.first(); phi != null && phi.opcode() == IrOpcode.PHI; phi = phi.next()) {
            for (int i = phi.blockCount() - 1; i >= 0; i--) {
                if (!reachable[phi.block(i).id()]) {
                    phi.removeIncoming(i);
                }
            }
        }
    }
}
