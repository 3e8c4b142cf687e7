package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Source;
import dev.wavesmith.compiler.CompileOptions;
import dev.wavesmith.compiler.IrCompiler;
import dev.wavesmith.compiler.OutputKind;
import dev.wavesmith.compiler.PassObserver;
import dev.wavesmith.compiler.TargetRequest;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CallTest {
    private static final String GPUS = "dev.wavesmith.compiler.results.Gpu#all";

    @ParameterizedTest
    @MethodSource(GPUS)
    void recursionGoesAsDeepAsEachLaneNeeds(Gpu gpu) {
        String fibonacci = """
                define internal i64 @fibonacci(i64 %n) {
                  %small = icmp ult i64 %n, 2
                  br i1 %small, label %base, label %step
                base:
                  ret i64 %n
                step:
                  %n1 = sub i64 %n, 1
                  %n2 = sub i64 %n, 2
                  %a = call i64 @fibonacci(i64 %n1)
                  %b = call i64 @fibonacci(i64 %n2)
                  %sum = add i64 %a, %b
                  ret i64 %sum
                }
                """;
        String kernel = Gpu.elementwise("%out = call i64 @fibonacci(i64 %in)\n");
        assertThat(gpu.run(fibonacci + kernel, 10, LongStream.range(0, 10).toArray()))
                .containsExactly(0, 1, 1, 2, 3, 5, 8, 13, 21, 34);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void argumentsAndResultsOverflowToTheStack(Gpu gpu) {
        String module = """
                define internal <20 x i64> @scale(<20 x i64> %values, i32 inreg %factor) {
                  %item = call i32 @llvm.amdgcn.workitem.id.x()
                  %own = add i32 %factor, %item
                  %wide = zext i32 %own to i64
                  %one = insertelement <20 x i64> poison, i64 %wide, i32 0
                  %all = shufflevector <20 x i64> %one, <20 x i64> poison, <20 x i32> zeroinitializer
                  %result = mul <20 x i64> %values, %all
                  ret <20 x i64> %result
                }
                """ + Gpu.elementwise("""
                %values = insertelement <20 x i64> splat (i64 1), i64 %in, i32 19
                %factor = add i32 %group, 3
                %scaled = call <20 x i64> @scale(<20 x i64> %values, i32 inreg %factor)
                %out = call i64 @llvm.vector.reduce.add(<20 x i64> %scaled)
                """);
        assertThat(gpu.run(module, 2, new long[] {1L << 40, -19})).containsExactly(3 * ((1L << 40) + 19), 0);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void aTailCallReturnsToTheFirstCaller(Gpu gpu) {
        String module =
                """
                define weak i64 @last(i64 %a, i64 %b) {
                  %difference = sub i64 %a, %b
                  ret i64 %difference
                }
                define weak i64 @middle(i64 %a, i64 %b) {
                  %first = call i64 @last(i64 %a, i64 1)
                  %result = musttail call i64 @last(i64 %b, i64 %first)
                  ret i64 %result
                }
                """ + Gpu.elementwise("%inner = call i64 @middle(i64 %in, i64 100)\n%out = add i64 %inner, %in\n");
        assertThat(gpu.run(module, 2, new long[] {5, 1L << 40})).containsOnly(101);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void stackAllocatedAtRunTimeSurvivesACall(Gpu gpu) {
        String body = """
                  %last = trunc i64 %in to i32
                  %count = add i32 %last, 1
                  %array = alloca i64, i32 %count, addrspace(5)
                  %end = getelementptr i64, ptr addrspace(5) %array, i32 %last
                  store volatile i64 %in, ptr addrspace(5) %end
                  %inner = call i64 @CALLEE(i64 %in)
                  %kept = load volatile i64, ptr addrspace(5) %end
                  %out = add i64 %inner, %kept
                """;
        String module = """
                define internal i64 @leaf(i64 %in) {
                  %own = alloca [16 x i64], addrspace(5)
                  call void @llvm.memset(ptr addrspace(5) %own, i8 -1, i32 128, i1 true)
                  ret i64 1000
                }
                define internal i64 @middle(i64 %in) {
                """ + body.replace("CALLEE", "leaf") + "ret i64 %out\n}\n"
                + Gpu.elementwise(body.replace("CALLEE", "middle"));
        assertThat(gpu.run(module, 3, new long[] {0, 9, 3})).containsExactly(1000, 1018, 1006);
    }

    @Test
    @SuppressWarnings("OrphanedFormatString") // The percent signs are IR's.
    void manyFunctionsCompileAlikeInParallelAndInOrder() {
        StringBuilder module = new StringBuilder("define i32 @f0(i32 %x) {\nret i32 %x\n}\n");
        for (int i = 1; i < 100; i++) {
            module.append("define i32 @f" + i + "(i32 %x) {\n%a = call i32 @f" + i / 2 + "(i32 %x)\n%b = call i32 @f"
                    + i * 7 % 100 + "(i32 %a)\n%c = mul i32 %b, %x\nret i32 %c\n}\n");
        }
        Source source = Source.of("many.ll", module.toString());
        CompileOptions options = CompileOptions.of(new TargetRequest("", "gfx1100", ""), OutputKind.OBJECT);
        // Being observed keeps the compiler on one thread.
        assertThat(IrCompiler.compile(source, options))
                .isEqualTo(IrCompiler.compile(source, options.withObserver(new PassObserver() {})));
    }
}
