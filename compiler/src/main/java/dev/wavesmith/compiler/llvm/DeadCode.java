package dev.wavesmith.compiler.llvm;

import dev.wavesmith.compiler.llvm.analysis.Effects;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;

/** Removes the instructions that no effect depends on, cycles of phis included. */
public final class DeadCode {
    private DeadCode() {}

    public static void run(IrFunction function) {
        boolean[] live = new boolean[function.valueCount()];
        IrInstruction[] stack = new IrInstruction[live.length];
        int top = 0;
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (!Effects.isRemovable(instruction)) {
                    live[instruction.id()] = true;
                    stack[top++] = instruction;
                }
            }
        }
        while (top > 0) {
            IrInstruction user = stack[--top];
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) instanceof IrInstruction used && !live[used.id()]) {
                    live[used.id()] = true;
                    stack[top++] = used;
                }
            }
        }
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                if (!live[instruction.id()]) {
                    instruction.remove();
                }
            }
        }
    }
}
