package dev.wavesmith.compiler.llvm.optimize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.llvm.UnreachableBlocks;
import dev.wavesmith.compiler.llvm.allocas.AllocaPromotion;
import dev.wavesmith.compiler.llvm.lower.AtomicExpansion;
import dev.wavesmith.compiler.llvm.lower.MemoryIntrinsics;
import dev.wavesmith.compiler.llvm.lower.SwitchLowering;
import dev.wavesmith.ir.IrFunction;
import dev.wavesmith.ir.IrModule;
import dev.wavesmith.ir.IrPrinter;
import dev.wavesmith.ir.IrReader;
import dev.wavesmith.ir.IrVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random functions give the same results in LLVM's JIT before and after our passes. */
class DifferentialTest {
    private static final int FUNCTIONS = Integer.getInteger("functions", 25);
    private static final String[] ARGUMENTS = {
        "0, i64 -1", "81985529216486895, i64 7", "-9223372034707292033, i64 2147483648", "3, i64 -6148914691236517206"
    };

    @TempDir
    Path folder;

    @Test
    void preparationKeepsResults() throws Exception {
        compare(DifferentialTest::prepare, RandomFunction::write);
    }

    @Test
    void optimisationKeepsResults() throws Exception {
        compare(module -> Optimized.run(module, "gfx942"), RandomFunction::write);
    }

    @Test
    void optimisationKeepsTheResultsOfLoops() throws Exception {
        compare(module -> Optimized.run(module, "gfx942"), RandomLoops::write);
    }

    private static void prepare(IrModule module) {
        for (IrFunction function : List.copyOf(module.functions())) {
            if (!function.isDeclaration()) {
                UnreachableBlocks.run(function);
                AllocaPromotion.run(function, 32);
                MemoryIntrinsics.run(function);
                AtomicExpansion.run(function, atomic -> false);
                SwitchLowering.run(function);
            }
        }
    }

    private void compare(Consumer<IrModule> passes, BiFunction<String, Long, String> writer) throws Exception {
        String original = program(writer);
        IrModule module = IrReader.read(Source.of("random.ll", original));
        passes.accept(module);
        IrVerifier.verify(module);
        List<String> expected = interpret(original);
        assertThat(expected).hasSize(FUNCTIONS * ARGUMENTS.length);
        assertThat(interpret(forHost(IrPrinter.toText(module)))).containsExactlyElementsOf(expected);
    }

    /** An expanded atomic asks whether its pointer is private, which the host cannot answer by itself. */
    private static String forHost(String program) {
        return program.replace("@llvm.amdgcn.is.private", "@isPrivate")
                .replace("declare i1 @isPrivate(ptr)", "define i1 @isPrivate(ptr %pointer) { ret i1 false }");
    }

    private static String program(BiFunction<String, Long, String> writer) {
        StringBuilder text = new StringBuilder("""
                @format = constant [10 x i8] c"%lld %llx\\00"
                @buffer = global [4 x i64] [i64 1, i64 -2, i64 1234567890123456789, i64 255], align 16
                declare i32 @printf(ptr, ...)
                declare i32 @putchar(i32)
                !0 = distinct !{!0, !1}
                !1 = !{!"llvm.loop.unroll.count", i32 3}
                !2 = distinct !{!2, !3}
                !3 = !{!"llvm.loop.unroll.disable"}
                !4 = distinct !{!4, !5}
                !5 = !{!"llvm.loop.unroll.enable"}
                """);
        StringBuilder main = new StringBuilder("define i32 @main() noinline optnone {\n");
        for (long seed = 0; seed < FUNCTIONS; seed++) {
            text.append(writer.apply("f" + seed, seed));
            for (int i = 0; i < ARGUMENTS.length; i++) {
                String result = "%r" + seed + "." + i;
                main.append(result + " = call i64 @f" + seed + "(i64 " + ARGUMENTS[i] + ", ptr @buffer)\n");
                main.append("call i32 (ptr, ...) @printf(ptr @format, i64 " + seed + ", i64 " + result
                        + ")\ncall i32 @putchar(i32 10)\n");
            }
        }
        return text.append(main).append("ret i32 0\n}\n").toString();
    }

    private List<String> interpret(String program) throws IOException, InterruptedException {
        Path tool = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "lli");
        assumeTrue(
                Files.isExecutable(tool) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "LLVM 22 is not installed");
        Path input = Files.writeString(folder.resolve("program.ll"), program);
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(tool.toString(), "-O0", input.toString())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        boolean finished = process.waitFor(2, TimeUnit.MINUTES);
        process.destroyForcibly();
        assertThat(finished).as("the program ends").isTrue();
        return Files.readAllLines(output);
    }
}
