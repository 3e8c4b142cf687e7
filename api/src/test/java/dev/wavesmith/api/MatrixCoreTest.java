package dev.wavesmith.api;

import static dev.wavesmith.api.ir.Type.BF16;
import static dev.wavesmith.api.ir.Type.F16;
import static dev.wavesmith.api.ir.Type.F32;
import static dev.wavesmith.api.ir.Type.F64;
import static dev.wavesmith.api.ir.Type.I32;
import static dev.wavesmith.api.ir.Type.I8;
import static dev.wavesmith.api.ir.Type.U8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.wavesmith.api.ir.Axis;
import dev.wavesmith.api.ir.FloatValue;
import dev.wavesmith.api.ir.FunctionBuilder;
import dev.wavesmith.api.ir.IntValue;
import dev.wavesmith.api.ir.MatrixCore;
import dev.wavesmith.api.ir.MatrixView;
import dev.wavesmith.api.ir.ModuleBuilder;
import dev.wavesmith.api.ir.NumberValue;
import dev.wavesmith.api.ir.Pointer;
import dev.wavesmith.api.ir.Space;
import dev.wavesmith.api.ir.Type;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each matrix instruction and each layout, against Java's arithmetic. */
class MatrixCoreTest {
    private static final int SIDE = 64;

    @ParameterizedTest
    @CsvSource({
        "gfx908,64",
        "gfx90a,64",
        "gfx942,64",
        "gfx950,64",
        "gfx1100,32",
        "gfx1100,64",
        "gfx1201,32",
        "gfx1201,64",
        "gfx1250,32"
    })
    void productsAreRight(String processor, int waveSize) {
        GpuTarget target = GpuTarget.of(processor).withWaveSize(waveSize);
        boolean isCdna = processor.startsWith("gfx9");
        for (int size = 16; size <= (isCdna ? 32 : 16); size *= 2) {
            multiply(target, F16, F32, size, true);
            multiply(target, BF16, F32, size, false);
            multiply(target, I8, I32, size, size == 16);
            if (isCdna || processor.equals("gfx1250")) {
                multiply(target, F32, F32, size, size == 32);
            }
            if (!isCdna) {
                multiply(target, U8, I32, size, false);
            }
        }
        if (isCdna && !processor.equals("gfx908")) {
            multiply(target, F64, F64, 16, true);
        }
    }

    /** One kernel converts integers to the source type. The other computes {@code C = 2 (C + A B)} for one tile. */
    private static <V extends NumberValue<V>> void multiply(
            GpuTarget target, Type<V> source, Type<V> result, int size, boolean byRows) {
        ModuleBuilder module = new ModuleBuilder("product", target);
        FunctionBuilder convert = module.kernel("convert");
        IntValue given = convert.parameter("in", I32.pointer(Space.GLOBAL))
                .at(convert.globalId(Axis.X))
                .load();
        convert.globalArray("factors", source, 2 * SIDE * SIDE)
                .at(convert.globalId(Axis.X))
                .store(given.to(source));

        FunctionBuilder f = module.kernel("product");
        Pointer<IntValue> out = f.parameter("c", I32.pointer(Space.GLOBAL));
        Pointer<V> factors = f.globalArray("factors", source, 2 * SIDE * SIDE);
        MatrixCore<V> core = f.matrixCore(source, result, size);
        MatrixCore.Accumulator<V> sums = core.accumulator();
        sums.load(view(out, f, byRows));
        f.forLoop(
                0,
                f.i32(SIDE),
                core.depth(),
                k -> sums.addProduct(
                        core.loadA(view(factors, f, byRows).at(f.i32(0), k)),
                        core.loadB(view(factors.at(SIDE * SIDE), f, byRows).at(k, f.i32(0)))));
        sums.update(all -> all.mul(2));
        sums.store(view(out, f, byRows));

        int least = source.equals(U8) ? 125 : -8;
        int[] in = new Random(1).ints(2 * SIDE * SIDE, least, least + 16).toArray();
        int[] c = new Random(2).ints(SIDE * SIDE, -9, 9).toArray();
        int[] expected = c.clone();
        int down = byRows ? SIDE : 1;
        int across = byRows ? 1 : SIDE;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                for (int k = 0; k < SIDE; k++) {
                    expected[row * down + column * across] +=
                            in[row * down + k * across] * in[SIDE * SIDE + k * down + column * across];
                }
                expected[row * down + column * across] *= 2;
            }
        }
        GpuEmulator gpu =
                GpuEmulator.load(GpuCompiler.of(target).withOptimization(byRows).compile(module.build()));
        gpu.run(KernelLaunch.of("convert", in.length, 256), in);
        assertThat(gpu.check(KernelLaunch.of("product", target.waveSize(), target.waveSize()), c))
                .hasToString("");
        assertThat(c).as("%s at %d", source, size).isEqualTo(expected);
    }

    private static <V extends NumberValue<V>> MatrixView<V> view(Pointer<V> start, FunctionBuilder f, boolean byRows) {
        return byRows ? MatrixView.rowMajor(start, f.i32(SIDE)) : MatrixView.columnMajor(start, f.i32(SIDE));
    }

    @Test
    void whatTheTargetLacksIsRefused() {
        assertThatIllegalStateException()
                .isThrownBy(() -> new ModuleBuilder("m").kernel("k").matrixCore(F16, F32));
        FunctionBuilder f = new ModuleBuilder("m", Samples.GFX1100).kernel("k");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> f.matrixCore(F32, F32))
                .withMessageStartingWith("gfx1100 has no matrix instruction for f32 into 16x16 f32; it has f16 into");
        MatrixCore<FloatValue> core = f.matrixCore(F16, F32);
        MatrixView<FloatValue> halves = view(f.dynamicLds(F16), f, true);
        assertThatIllegalArgumentException().isThrownBy(() -> core.loadA(view(f.dynamicLds(BF16), f, true)));
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> f.matrixCore(BF16, F32).accumulator().addProduct(core.loadA(halves), core.loadB(halves)));
    }
}
