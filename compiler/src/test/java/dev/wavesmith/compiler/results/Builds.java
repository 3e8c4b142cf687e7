package dev.wavesmith.compiler.results;

import dev.wavesmith.base.Source;
import dev.wavesmith.codeobject.CodeObject;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.TargetRequest;
import dev.wavesmith.emulator.Device;
import java.util.Arrays;

/** Compiles with every verifier on. A result test runs both builds, the plain and the optimised. */
final class Builds {
    private static final PassObserver VERIFIER = new PassObserver() {
        @Override
        public boolean wantsVerification() {
            return true;
        }
    };

    private Builds() {}

    static Device load(String module, String processor, String attributes, boolean optimizes, String... libraries) {
        CompileOptions options = CompileOptions.of(new TargetRequest("", processor, attributes), OutputKind.CODE_OBJECT)
                .withObserver(VERIFIER)
                .withOptimization(optimizes)
                .withLibraries(Arrays.stream(libraries)
                        .map(text -> Source.of("library.ll", text))
                        .toList());
        return new Device(CodeObject.read("test.hsaco", IrCompiler.compile(Source.of("test.ll", module), options)));
    }
}
