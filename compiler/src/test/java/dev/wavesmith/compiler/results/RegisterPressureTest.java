package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** More live values than registers, in both banks, round a loop and across a call. */
class RegisterPressureTest {
    private static final int VALUES = 150;
    private static final int ROUNDS = 3;
    private static final int DEPTH = 170;
    private static final int WORK_ITEMS = 70;

    /** Each round, every value takes its neighbour's place, and the first goes through the function. */
    private static String rotation(String seed, boolean calls) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < VALUES; i++) {
            text.append("%start" + i + " = mul i64 " + seed + ", " + (2 * i + 3) + "\n");
        }
        text.append("br label %loop\nloop:\n%round = phi i32 [0, %entry], [%nextRound, %loop]\n");
        for (int i = 0; i < VALUES; i++) {
            text.append("%v" + i + " = phi i64 [%start" + i + ", %entry], ["
                    + (i == VALUES - 1 ? "%mixed" : "%v" + (i + 1)) + ", %loop]\n");
        }
        text.append(calls ? "%extra = call i64 @mix(i64 %v0)\nstore i64 %extra, ptr addrspace(1) %at\n" : "");
        text.append(
                "%mixed = xor i64 %v0, 85\n%nextRound = add i32 %round, 1\n%more = icmp ult i32 %nextRound, " + ROUNDS);
        text.append("\nbr i1 %more, label %loop, label %done\ndone:\n%sum0 = add i64 " + (calls ? "%extra" : "0")
                + ", 0\n");
        for (int i = 0; i < VALUES; i++) {
            text.append("%scaled" + i + " = mul i64 %sum" + i + ", 3\n");
            text.append((i == VALUES - 1 ? "%out" : "%sum" + (i + 1)) + " = add i64 %scaled" + i + ", %v" + i + "\n");
        }
        return text.toString();
    }

    private static long expected(long seed, boolean calls) {
        long[] values = LongStream.range(0, VALUES).map(i -> seed * (2 * i + 3)).toArray();
        for (int round = 1; round < ROUNDS; round++) {
            long first = values[0];
            System.arraycopy(values, 1, values, 0, VALUES - 1);
            values[VALUES - 1] = first ^ 85;
        }
        long sum = calls ? values[0] + 1 : 0;
        for (long value : values) {
            sum = sum * 3 + value;
        }
        return sum;
    }

    @ParameterizedTest
    @MethodSource("dev.wavesmith.compiler.results.Gpu#all")
    void spilledValuesComeBack(Gpu gpu) {
        long[] inputs = LongStream.range(0, WORK_ITEMS)
                .map(i -> i * 0x9e3779b97f4a7c15L)
                .toArray();
        String callee = "define weak i64 @mix(i64 %x) {\n%r = add i64 %x, 1\nret i64 %r\n}\n";
        String uniformSeed = "%id = zext i32 %group to i64\n%seed = xor i64 %id, 81985529216486895\n";
        for (boolean calls : new boolean[] {false, true}) {
            assertThat(gpu.run(callee + Gpu.elementwise(rotation("%in", calls)), WORK_ITEMS, inputs))
                    .isEqualTo(LongStream.of(inputs)
                            .map(seed -> expected(seed, calls))
                            .toArray());
            assertThat(gpu.run(callee + Gpu.elementwise(uniformSeed + rotation("%seed", calls)), WORK_ITEMS, inputs))
                    .containsOnly(expected(81985529216486895L, calls));
        }
    }

    /** Each level keeps a value and a lane mask for all those within it. The odd lanes go round one of them twice. */
    @ParameterizedTest
    @MethodSource("dev.wavesmith.compiler.results.Gpu#all")
    void valuesSurviveAVeryDeepNest(Gpu gpu) {
        StringBuilder text =
                new StringBuilder("%odd = trunc i32 %item to i1\nbr label %head0\nhead0:\n%v0 = add i64 %in, 0\n");
        for (int level = 1; level <= DEPTH; level++) {
            text.append(numbered("""
                    br label %head#
                    head#:
                    %again# = phi i1 [%odd, %head^], [false, %tail#]
                    %v# = add i64 %v^, #
                    """, level));
        }
        text.append("%sum" + DEPTH + " = add i64 0, 0\n");
        for (int level = DEPTH; level > 0; level--) {
            text.append(numbered("""
                    br label %tail#
                    tail#:
                    %sum^ = xor i64 %sum#, %v#
                    %here# = icmp eq i64 %in, #
                    %repeats# = and i1 %again#, %here#
                    br i1 %repeats#, label %head#, label %after#
                    after#:
                    """, level));
        }
        long[] inputs = LongStream.range(0, WORK_ITEMS).toArray();
        long[] expected = LongStream.of(inputs)
                .map(in -> LongStream.rangeClosed(1, DEPTH)
                        .map(level -> in + level * (level + 1) / 2)
                        .reduce(0, (a, b) -> a ^ b))
                .toArray();
        assertThat(gpu.run(Gpu.elementwise(text + "%out = add i64 %sum0, 0\n"), WORK_ITEMS, inputs))
                .isEqualTo(expected);
    }

    private static String numbered(String template, int level) {
        return template.replace("#", Integer.toString(level)).replace("^", Integer.toString(level - 1));
    }

    /** Barriers keep every accumulator live between the products that add to it. Each product adds its depth. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            gfx908; 140; 4; 4; mfma.f32.16x16x4f32(float 1.0, float 1.0, #, i32 0, i32 0, i32 0)
            gfx942; 140; 4; 4; mfma.f32.16x16x4f32(float 1.0, float 1.0, #, i32 0, i32 0, i32 0)
            gfx942; 10; 4; 4; mfma.f32.16x16x4f32(float 1.0, float 1.0, #, i32 0, i32 0, i32 0)
            gfx1100; 40; 8; 16; wmma.f32.16x16x16.f16.v8f32.v16f16(<16 x half> splat (half 1.0), <16 x half> splat (half 1.0), #)
            """)
    void chainsOfProductsSurviveSpilling(String processor, int sums, int width, int depth, String product) {
        String type = "<" + width + " x float>";
        StringBuilder text = new StringBuilder("%seed = uitofp i64 %in to float\n%total0 = add i64 0, 0\n");
        for (int i = 0; i < sums; i++) {
            text.append("%own" + i + " = fadd float %seed, " + i + ".0\n");
            text.append("%sum0." + i + " = insertelement " + type + " zeroinitializer, float %own" + i + ", i32 1\n");
        }
        for (int round = 1; round <= ROUNDS; round++) {
            for (int i = 0; i < sums; i++) {
                text.append("%sum" + round + "." + i + " = call " + type + " @llvm.amdgcn."
                        + product.replace("#", type + " %sum" + (round - 1) + "." + i) + "\n");
            }
            text.append("call void @llvm.amdgcn.sched.barrier(i32 0)\n");
        }
        for (int i = 0; i < sums; i++) {
            text.append("%last" + i + " = extractelement " + type + " %sum" + ROUNDS + "." + i + ", i32 1\n");
            text.append("%whole" + i + " = fptoui float %last" + i + " to i64\n%scaled" + i + " = mul i64 %total" + i
                    + ", 3\n");
            text.append(
                    (i == sums - 1 ? "%out" : "%total" + (i + 1)) + " = add i64 %scaled" + i + ", %whole" + i + "\n");
        }
        long[] seeds = LongStream.range(0, 64).toArray();
        assertThat(new Gpu(processor, "").run(Gpu.elementwise(text.toString()), seeds.length, seeds))
                .isEqualTo(LongStream.of(seeds)
                        .map(seed -> LongStream.range(0, sums)
                                .reduce(0, (total, i) -> 3 * total + seed + i + (long) ROUNDS * depth))
                        .toArray());
    }
}
