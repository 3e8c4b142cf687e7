package dev.wavesmith.ir;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.support.Upgrader;
import dev.wavesmith.ir.text.ModuleParser;

/** Reads LLVM IR. */
public final class IrReader {
    private IrReader() {}

    /**
     * Reads a module, upgrades what older versions of LLVM wrote differently, and verifies it.
     *
     * @throws InputException if the input is malformed, breaks a rule of the language, or is not supported
     */
    public static IrModule read(Source source) {
        IrModule module = ModuleParser.parse(source);
        Upgrader.upgrade(module);
        IrVerifier.verify(module);
        return module;
    }
}
