package dev.wavesmith.compiler.llvm.lower;

import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;

/** Rewrites the rarer operations and intrinsics in terms of the common ones. {@link Inliner} must run afterwards. */
public final class OperationExpansion {
    private OperationExpansion() {}

    public static void run(IrModule module, Target target) {
        boolean fusesBfloats = target.instructions().find(Key.V_PK_FMA_BF16) != null;
        List<IrFunction> functions = new ArrayList<>(module.functions());
        for (IrFunction function : functions) {
            expandIntrinsics(function);
        }
        Routines routines = new Routines(module);
        for (IrFunction function : functions) {
            for (IrBlock block : function.blocks()) {
                for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                    if (ArithmeticExpansion.isNeeded(instruction, fusesBfloats)) {
                        instruction.replaceAndRemove(
                                new ArithmeticExpansion(routines, new IrBuilder(instruction), instruction).expand());
                    }
                }
            }
        }
        routines.link();
    }

    private static void expandIntrinsics(IrFunction function) {
        List<IrInstruction> branching = new ArrayList<>(0);
        List<IrInstruction> calls = function.callsLastFirst();
        for (int i = calls.size() - 1; i >= 0; i--) {
            IrInstruction call = calls.get(i);
            String name = call.intrinsic();
            if (name == null) {
                continue;
            }
            IrValue result = IntrinsicExpansion.expand(call, name);
            if (result != null) {
                call.replaceAndRemove(result);
            } else if (name.startsWith("llvm.masked.") || name.equals(PatternFill.NAME)) {
                branching.add(call);
            }
        }
        // Backwards, so that splitting a block never moves an instruction twice.
        for (int i = branching.size() - 1; i >= 0; i--) {
            IrInstruction call = branching.get(i);
            if (PatternFill.NAME.equals(call.intrinsic())) {
                PatternFill.expand(call);
            } else {
                VectorIntrinsics.expandMasked(call);
            }
        }
    }
}
