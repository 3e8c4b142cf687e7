package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.compiler.Contraction;
import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFlags;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.List;

/** Writes what {@code -fp-contract} says into the instructions, so that the rest of the compiler only reads their flags. */
public final class FloatContraction {
    private FloatContraction() {}

    public static void run(IrModule module, Contraction contraction) {
        for (IrFunction function : contraction == Contraction.ON ? List.<IrFunction>of() : module.functions()) {
            for (IrBlock block : function.blocks()) {
                for (IrInstruction instruction : block) {
                    IrOpcode opcode = instruction.opcode();
                    if (contraction == Contraction.OFF && "llvm.fmuladd".equals(instruction.intrinsic())) {
                        split(instruction);
                    } else if (contraction == Contraction.FAST
                            && (opcode == IrOpcode.FMUL || opcode == IrOpcode.FADD || opcode == IrOpcode.FSUB)) {
                        instruction.setFlags(instruction.flags() | IrFlags.CONTRACT);
                    }
                }
            }
        }
    }

    private static void split(IrInstruction call) {
        IrBuilder builder = new IrBuilder(call);
        int flags = call.flags() & IrFlags.FAST;
        IrValue product =
                builder.binary(IrOpcode.FMUL, call.operand(0), call.operand(1)).setFlags(flags);
        call.replaceAndRemove(
                builder.binary(IrOpcode.FADD, product, call.operand(2)).setFlags(flags));
    }
}
