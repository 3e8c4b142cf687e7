package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.CallingConvention;
import dev.wavesmith.ir.ComparePredicate;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.GlobalAlias;
import dev.wavesmith.ir.IrArgument;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrValue;

/**
 * A wave has one program counter, so a call through a pointer loops until each lane has been to its own target. A call through
 * an alias becomes a direct one.
 */
public final class IndirectCalls {
    private IndirectCalls() {}

    public static void run(IrFunction function) {
        for (IrInstruction call : function.callsLastFirst()) {
            if (call.callee() instanceof GlobalAlias alias
                    && !alias.linkage().isInterposable()
                    && alias.aliasee() instanceof IrFunction named
                    && !named.linkage().isInterposable()) {
                call.setOperand(call.operandCount() - 1, named);
            } else if (mayDiffer(call.callee())
                    && call.convention().number() <= CallingConvention.AMDGPU_GFX.number()) {
                loopOverTargets(call);
            }
        }
    }

    private static boolean mayDiffer(IrValue callee) {
        return callee instanceof IrInstruction
                || callee instanceof IrArgument argument
                        && !argument.function().convention().isKernel();
    }

    /** The call is in the loop, not on its way out: lanes that leave a loop wait for each other, and would call together. */
    private static void loopOverTargets(IrInstruction call) {
        IrBlock head = call.parent();
        IrFunction function = head.function();
        IrBlock choose = function.addBlock();
        IrBlock calling = function.addBlock();
        IrBlock latch = function.addBlock();
        IrBlock rest = function.addBlock();
        head.moveTail(call, rest);
        IrBuilder builder = new IrBuilder(call);
        builder.atEnd(head).jump(choose);
        IrValue target = builder.atEnd(choose).overloaded("llvm.amdgcn.readfirstlane", call.callee());
        IrValue chosen = builder.compare(ComparePredicate.EQ, call.callee(), target);
        builder.branch(chosen, calling, latch);
        IrInstruction uniform = builder.atEnd(calling).insert(call.copy());
        uniform.setOperand(uniform.operandCount() - 1, target);
        builder.jump(latch);
        builder.atEnd(latch);
        if (!call.type().isVoid()) {
            IrInstruction result = builder.phi(call.type());
            result.addIncoming(uniform, calling);
            result.addIncoming(Constant.undef(call.type()), choose);
            call.replaceWith(result);
        }
        builder.branch(chosen, rest, choose);
        call.remove();
    }
}
