package dev.wavesmith.cli.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CallTest {
    private static final String GPUS = "dev.wavesmith.cli.kernels.Gpu#all";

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
}
