package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.ControlFlow;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import org.jspecify.annotations.Nullable;

/** Moves in front of a branch what both of its arms compute or load first. A wave whose lanes part runs both. */
final class ArmHoisting {
    /** How many instructions of an arm a search passes. */
    private static final int LONGEST_SEARCH = 16;

    private ArmHoisting() {}

    /** Every block must be reachable. */
    static void run(IrFunction function) {
        if (function.blocks().size() < 3) {
            return;
        }
        IrBlock[][] predecessors = ControlFlow.findPredecessors(function);
        IrBlock[] order = ControlFlow.reversePostorder(function);
        // Inner branches first, so that what leaves them can leave the outer ones too.
        for (int place = order.length - 1; place >= 0; place--) {
            IrInstruction branch = order[place].terminator();
            if (Edges.isConditional(branch)
                    && predecessors[branch.block(0).id()].length == 1
                    && predecessors[branch.block(1).id()].length == 1) {
                hoist(branch);
            }
        }
    }

    private static void hoist(IrInstruction branch) {
        IrInstruction next = branch.block(0).first();
        for (int steps = 0; next != null && steps < LONGEST_SEARCH && isPassable(next); steps++) {
            IrInstruction candidate = next;
            next = candidate.next();
            // Operands that both arms use come from above the branch.
            IrInstruction twin = twinIn(branch.block(1), candidate);
            if (twin != null) {
                Promises.keepShared(candidate, twin);
                if (candidate.opcode() == IrOpcode.LOAD) {
                    Promises.keepSharedOfAccess(candidate, twin);
                }
                twin.replaceAndRemove(candidate);
                candidate.remove();
                branch.parent().insert(candidate, branch);
            }
        }
    }

    private static @Nullable IrInstruction twinIn(IrBlock arm, IrInstruction instruction) {
        IrInstruction other = arm.first();
        for (int steps = 0;
                other != null && steps < LONGEST_SEARCH && isPassable(other);
                steps++, other = other.next()) {
            if (other.computesSameAs(instruction) && other.metadata("fpmath") == instruction.metadata("fpmath")) {
                return other;
            }
        }
        return null;
    }

    private static boolean isPassable(IrInstruction instruction) {
        return Effects.isPure(instruction) || instruction.opcode() == IrOpcode.LOAD && instruction.isSimple();
    }
}
