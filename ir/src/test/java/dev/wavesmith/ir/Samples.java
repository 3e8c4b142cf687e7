package dev.wavesmith.ir;

import dev.wavesmith.base.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Inputs for the tests. Each {@code .bc} resource is what LLVM 22's llvm-as makes of the {@code .ll} beside it. */
final class Samples {
    private Samples() {}

    static Source resource(String name) {
        try (InputStream in = Samples.class.getResourceAsStream(name)) {
            return new Source(name, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static IrModule read(String text) {
        return IrReader.read(Source.of("test.ll", text));
    }

    static IrFunction function(IrModule module, String name) {
        return (IrFunction) module.find(name);
    }

    static IrInstruction first(IrFunction function, IrOpcode opcode) {
        for (IrBlock block : function.blocks()) {
            for (IrInstruction instruction : block) {
                if (instruction.opcode() == opcode) {
                    return instruction;
                }
            }
        }
        throw new AssertionError("no " + opcode);
    }
}
