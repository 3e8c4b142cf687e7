package dev.wavesmith.compiler.llvm.optimize;

import dev.wavesmith.compiler.llvm.Cloner;
import dev.wavesmith.compiler.llvm.DeadCode;
import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrOpcode;
import java.util.ArrayList;
import java.util.List;

/** Moves a loop's test from its top to its bottom, and copies it in front of the loop, so an iteration has one branch. */
final class LoopRotation {
    private static final int COSTLIEST_HEADER = 16;

    private LoopRotation() {}

    static void run(IrFunction function) {
        if (function.blocks().size() == 1) {
            return;
        }
        List<Loop> chosen = new ArrayList<>();
        for (Loop loop : LoopForest.find(function).shallowLoops()) {
            if (isWorthwhile(loop)) {
                moveStepsToLatch(loop);
                chosen.add(loop);
            }
        }
        if (chosen.isEmpty()) {
            return;
        }
        DeadCode.run(function);
        Demotion demotion = new Demotion(function);
        for (Loop loop : chosen) {
            demotion.demoteEscaping(List.of(loop.header));
        }
        Cloner cloner = new Cloner(function, function);
        for (Loop loop : chosen) {
            rotate(loop, cloner);
            cloner.forget(List.of(loop.header));
        }
        demotion.restore();
    }

    private static boolean isWorthwhile(Loop loop) {
        if (!Edges.isConditional(loop.header.terminator())
                || !loop.isExiting(loop.header)
                || !Edges.isJump(loop.latch.terminator())) {
            return false;
        }
        int cost = 0;
        for (IrInstruction instruction : loop.header) {
            cost += Effects.isConvergent(instruction) || instruction.opcode() == IrOpcode.ALLOCA
                    ? COSTLIEST_HEADER + 1
                    : Costs.of(instruction);
        }
        return cost <= COSTLIEST_HEADER && Demotion.isPossible(loop.header);
    }

    /** Some front ends step a counter in the header. Once rotated, that would carry its old and its new value. */
    private static void moveStepsToLatch(Loop loop) {
        for (IrInstruction phi : loop.phis()) {
            if (phi.incoming(loop.latch) instanceof IrInstruction step
                    && step.parent() == loop.header
                    && step.opcode() == IrOpcode.ADD
                    && step.operand(0) == phi) {
                phi.setOperand(phi.indexOfBlock(loop.latch), loop.latch.insert(step.copy(), loop.latch.terminator()));
            }
        }
    }

    private static void rotate(Loop loop, Cloner cloner) {
        IrBlock header = loop.header;
        IrBlock guard = header.function().addBlock();
        cloner.copyBodyAsEnteredFrom(header, loop.preheader, guard);
        guard.append(cloner.copy(header.terminator()));
        for (int i = 0; i < header.successorCount(); i++) {
            Edges.addEntries(header.successor(i), guard, header, cloner);
        }
        Edges.retarget(loop.preheader.terminator(), header, guard);
        header.removeIncoming(loop.preheader);
        Loop.moveHints(loop.latch.terminator(), header.terminator());
    }
}
