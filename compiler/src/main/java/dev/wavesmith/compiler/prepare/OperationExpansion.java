package dev.wavesmith.compiler.prepare;

import dev.wavesmith.ir.IrBlock;
import dev.wavesmith.ir.IrBuilder;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.IrVerifier;
import java.util.ArrayList;
import java.util.List;

/** Rewrites the rarer operations and intrinsics in terms of the common ones. {@link Inliner} must run afterwards. */
public final class OperationExpansion {
    private OperationExpansion() {}

    public static void run(IrModule module) {
        List<IrFunction> functions = new ArrayList<>(module.functions());
        boolean changed = false;
        for (IrFunction function : functions) {
            for (IrBlock block : function.blocks()) {
                for (IrInstruction call = block.first(); call != null; call = call.next()) {
                    String name = call.intrinsic();
                    IrValue result = name == null ? null : IntrinsicExpansion.expand(call, name);
                    if (result != null) {
                        call.replaceAndRemove(result);
                        changed = true;
                    }
                }
            }
        }
        if (changed) {
            // The operands of a constrained operation have not been checked yet.
            IrVerifier.verify(module);
        }
        Routines routines = new Routines(module);
        for (IrFunction function : functions) {
            for (IrBlock block : function.blocks()) {
                for (IrInstruction instruction = block.first(); instruction != null; instruction = instruction.next()) {
                    if (ArithmeticExpansion.isNeeded(instruction)) {
                        instruction.replaceAndRemove(
                                new ArithmeticExpansion(routines, new IrBuilder(instruction), instruction).expand());
                    }
                }
            }
        }
        routines.link();
    }
}
