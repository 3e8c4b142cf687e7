package dev.wavesmith.api;

import static dev.wavesmith.api.ir.Type.F16;
import static dev.wavesmith.api.ir.Type.F32;
import static dev.wavesmith.api.ir.Type.F64;
import static dev.wavesmith.api.ir.Type.I64;
import static dev.wavesmith.api.ir.Type.I8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.api.ir.Axis;
import dev.wavesmith.api.ir.BoolValue;
import dev.wavesmith.api.ir.FastMath;
import dev.wavesmith.api.ir.FunctionBuilder;
import dev.wavesmith.api.ir.IntValue;
import dev.wavesmith.api.ir.ModuleBuilder;
import dev.wavesmith.api.ir.Pointer;
import dev.wavesmith.api.ir.Space;
import dev.wavesmith.api.ir.Wave;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shuffles, votes and reductions, in waves that are not full and have lanes that sit out. */
class WaveTest {
    private static final int ITEMS = 100;
    private static final int RESULTS = 9;

    private static long input(int item) {
        return item * 37L % 101 - 50;
    }

    private static Input kernel(ModuleBuilder module) {
        FunctionBuilder f = module.kernel("waves");
        Pointer<IntValue> out = f.parameter("out", I64.pointer(Space.GLOBAL))
                .at(f.workItemId(Axis.X).mul(RESULTS));
        Wave wave = f.wave();
        IntValue me = f.workItemId(Axis.X);
        IntValue x = me.mul(37).rem(101).sub(50);
        out.at(0).store(wave.shuffle(x.to(I64).shl(30), wave.laneId().xor(3)));
        out.at(1).store(wave.shuffleXor(x.to(F16), 2).to(I64));
        f.setFastMath(FastMath.values());
        f.ifThen(me.rem(3).ne(0), () -> {
            out.at(2).store(wave.sum(x.to(F32)).to(I64));
            out.at(3).store(wave.sum(x.to(I64).shl(31)));
            out.at(4).store(wave.min(x.add(60).to(I8)).to(I64));
            out.at(5).store(wave.max(x.sub(60).to(F64)).to(I64));
            out.at(6).store(wave.ballot(x.gt(0)).to(I64));
            out.at(7).store(wave.first(x).to(I64));
            BoolValue votes = wave.all(me.rem(3).gt(0))
                    .and(wave.any(me.rem(3).eq(0)).not())
                    .and(wave.any(me.rem(3).eq(1)));
            out.at(8).store(votes.select(wave.size(), f.i32(0)).to(I64));
        });
        return module.build();
    }

    private static long[] expected(int size) {
        long[] all = new long[ITEMS * RESULTS];
        for (int item = 0; item < ITEMS; item++) {
            int start = item / size * size;
            int[] active = IntStream.range(start, Math.min(ITEMS, start + size))
                    .filter(i -> i % 3 != 0)
                    .toArray();
            LongSummaryStatistics values =
                    Arrays.stream(active).mapToLong(WaveTest::input).summaryStatistics();
            long ballot = Arrays.stream(active)
                    .filter(i -> input(i) > 0)
                    .mapToLong(i -> 1L << (i - start))
                    .sum();
            long[] mine = {
                input(item ^ 3) << 30,
                input(item ^ 2),
                values.getSum(),
                values.getSum() << 31,
                values.getMin() + 60,
                values.getMax() - 60,
                ballot,
                input(active[0]),
                size
            };
            System.arraycopy(mine, 0, all, item * RESULTS, item % 3 == 0 ? 2 : RESULTS);
        }
        return all;
    }

    @ParameterizedTest
    @CsvSource({"gfx700,64", "gfx942,64", "gfx1030,32", "gfx1100,64", "gfx1201,32", "gfx1251,32"})
    void onlyActiveLanesCount(String processor, int size) {
        GpuTarget target = GpuTarget.of(processor).withWaveSize(size);
        for (boolean tuned : new boolean[] {false, true}) {
            Input ir = kernel(tuned ? new ModuleBuilder("waves", target) : new ModuleBuilder("waves"));
            long[] out = new long[ITEMS * RESULTS];
            GpuCode code = GpuCompiler.of(target).withOptimization(tuned).compile(ir);
            assertThat(GpuEmulator.load(code).check(KernelLaunch.of("waves", ITEMS, ITEMS), out))
                    .hasToString("");
            assertThat(out).isEqualTo(expected(size));
        }
    }
}
