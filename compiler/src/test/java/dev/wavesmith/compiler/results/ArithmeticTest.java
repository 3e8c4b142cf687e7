package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Expansions of what the hardware lacks, against Java's arithmetic, at the edges of their ranges. */
class ArithmeticTest {
    private static final String GPUS = "dev.wavesmith.compiler.results.Gpu#all";
    private static final String HALVES =
            "%a = trunc i64 %in to i32\n%top = lshr i64 %in, 32\n%b = trunc i64 %top to i32\n";

    private static void check(Gpu gpu, String body, long[] inputs, LongUnaryOperator expected) {
        assertThat(gpu.run(Gpu.elementwise(body + "\n"), inputs.length, inputs))
                .as(body)
                .isEqualTo(Arrays.stream(inputs).map(expected).toArray());
    }

    private static long[] edgesAndRandom() {
        Random random = new Random(1);
        long[] values = new long[256];
        for (int i = 0; i < values.length; i++) {
            values[i] = i < 192 ? (1L << i / 3) + i % 3 - 1 : random.nextLong() >> random.nextInt(64);
        }
        values[1] = -1;
        return values;
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void dividesByConstants(Gpu gpu) {
        for (int divisor : new int[] {3, 7, 8, 641, 1000, Integer.MAX_VALUE, -5}) {
            check(
                    gpu,
                    HALVES + "%r = sdiv i32 %a, " + divisor + "\n%out = sext i32 %r to i64",
                    edgesAndRandom(),
                    x -> (int) x / divisor);
            check(
                    gpu,
                    HALVES + "%r = urem i32 %a, " + divisor + "\n%out = sext i32 %r to i64",
                    edgesAndRandom(),
                    x -> Integer.remainderUnsigned((int) x, divisor));
            check(gpu, "%out = udiv i64 %in, " + divisor, edgesAndRandom(), x -> Long.divideUnsigned(x, divisor));
            check(gpu, "%out = srem i64 %in, " + divisor, edgesAndRandom(), x -> x % divisor);
        }
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void dividesByVariables(Gpu gpu) {
        check(gpu, "%d = or i64 %in, 1\n%out = udiv i64 -1, %d", edgesAndRandom(), x -> Long.divideUnsigned(-1, x | 1));
        check(
                gpu,
                HALVES + "%d = or i32 %a, 1\n%r = urem i32 -2, %d\n%out = sext i32 %r to i64",
                edgesAndRandom(),
                x -> Integer.remainderUnsigned(-2, (int) x | 1));
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void narrowOperandsDivideExactly(Gpu gpu) {
        String bytes =
                "%x = trunc i32 %a to i8\n%y = trunc i32 %b to i8\n%n = sext i8 %x to i32\n%d = sext i8 %y to i32\n";
        check(
                gpu,
                HALVES + bytes + "%r = sdiv i32 %n, %d\n%out = sext i32 %r to i64",
                new long[] {0xff00000080L},
                x -> 128);
        String masked = "%n = and i32 %a, 16777215\n%d = and i32 %b, 16777215\n";
        check(
                gpu,
                HALVES + masked + "%r = udiv i32 %n, %d\n%out = zext i32 %r to i64",
                new long[] {3L << 32 | 16777214},
                x -> 5592404);
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void roundsDoubles(Gpu gpu) {
        long[] inputs = DoubleStream.of(
                        -0.29, -2e-80, 0.5, 1.5, 2.5, -0.0, 0x1p52 - 0.5, -0x1p60, Double.NEGATIVE_INFINITY)
                .mapToLong(Double::doubleToRawLongBits)
                .toArray();
        String body =
                "%x = bitcast i64 %in to double\n%r = call double @llvm.#(double %x)\n%out = bitcast double %r to i64";
        check(
                gpu,
                body.replace("#", "ceil"),
                inputs,
                x -> Double.doubleToRawLongBits(Math.ceil(Double.longBitsToDouble(x))));
        check(
                gpu,
                body.replace("#", "floor"),
                inputs,
                x -> Double.doubleToRawLongBits(Math.floor(Double.longBitsToDouble(x))));
        check(
                gpu,
                body.replace("#", "rint"),
                inputs,
                x -> Double.doubleToRawLongBits(Math.rint(Double.longBitsToDouble(x))));
    }

    @ParameterizedTest
    @MethodSource(GPUS)
    void convertsWideIntegersWithOneRounding(Gpu gpu) {
        check(
                gpu,
                "%f = sitofp i64 %in to float\n%r = bitcast float %f to i32\n%out = sext i32 %r to i64",
                edgesAndRandom(),
                x -> Float.floatToRawIntBits((float) x));
    }
}
