package dev.wavesmith.ir;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.bitcode.BitcodeReader;
import dev.wavesmith.ir.support.Upgrader;
import dev.wavesmith.ir.text.ModuleParser;

/** Reads LLVM IR, as text or as bitcode. */
public final class IrReader {
    private IrReader() {}

    /**
     * Reads a module, upgrades what older versions of LLVM wrote differently, and verifies it.
     *
     * @throws InputException if the input is malformed, breaks a rule of the language, or is not supported
     */
    public static IrModule read(Source source) {
        IrModule module = new IrModule(source);
        if (BitcodeReader.isBitcode(source)) {
            BitcodeReader reader = new BitcodeReader(module);
            for (IrFunction function : module.functions()) {
                reader.readBody(function);
            }
        } else {
            ModuleParser.parse(module);
        }
        DataLayout.check(module);
        Upgrader.upgrade(module);
        IrVerifier.verify(module);
        return module;
    }
}
