package dev.wavesmith.ir;

import dev.wavesmith.base.ByteSink;
import dev.wavesmith.ir.text.ModulePrinter;

/** Prints IR as text. */
public final class IrPrinter {
    private IrPrinter() {}

    /** Prints a whole file, which LLVM 22 can read. */
    public static void print(IrModule module, ByteSink out) {
        new ModulePrinter(out).module(module);
    }

    /** Prints a function without the types, globals and metadata that it refers to. */
    public static void print(IrFunction function, ByteSink out) {
        new ModulePrinter(out).function(function);
    }

    public static String toText(IrModule module) {
        ByteSink out = new ByteSink();
        print(module, out);
        return out.toString();
    }

    public static String toText(IrInstruction instruction) {
        ByteSink out = new ByteSink();
        new ModulePrinter(out).instruction(instruction);
        return out.toString();
    }
}
