package dev.wavesmith.ir;

import dev.wavesmith.ir.verify.FunctionVerifier;
import dev.wavesmith.ir.verify.ModuleVerifier;

/** Checks the rules of the language, and throws {@link InputException} at the first that is broken. */
public final class IrVerifier {
    private IrVerifier() {}

    public static void verify(IrModule module) {
        ModuleVerifier.verify(module);
    }

    public static void verify(IrFunction function) {
        FunctionVerifier.verify(function);
    }
}
