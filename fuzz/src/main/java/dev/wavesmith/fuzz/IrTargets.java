package dev.wavesmith.fuzz;

import dev.wavesmith.base.Source;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;

/** Reads, upgrades and verifies a module, then prints it, which visits all that the reader built. */
final class IrTargets {
    private IrTargets() {}

    static void text(byte[] input) {
        IrPrinter.toText(IrReader.read(Source.ofText("input.ll", input)));
    }

    static void bitcode(byte[] input) {
        IrPrinter.toText(IrReader.read(new Source("input.bc", input)));
    }
}
