package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.numeric.FloatFormat;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A is in v16, B in v32, C and D in v48, and scales or indexes in v64 and v66. All sums are exact. */
class DeepWmmaTest {
    private static final String SATURATE = "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1 / ";

    private final Random random = new Random(1);
    private final Registers registers = new Registers();

    /** Small integers, of which the halves of the wave take {@code run} in turn. */
    private double[][] source(int register, FloatFormat format, int rows, int depth, int run) {
        double[][] values = new double[rows][depth];
        for (int row = 0; row < rows; row++) {
            int[] filled = {row / 16 * depth / 2, row / 16 * depth / 2};
            for (int k = 0; k < depth; k++) {
                int half = k / run % 2;
                values[row][k] = random.nextInt(7) - 3;
                registers.put(
                        register, 16 * half + row % 16, filled[half]++, format.width, format.encode(values[row][k]));
            }
        }
        return values;
    }

    private void multiply(
            String instruction,
            double[][] a,
            double[][] b,
            FloatFormat c,
            FloatFormat d,
            DoubleUnaryOperator modifier) {
        double[][] sums = new double[a.length][16];
        for (int row = 0; row < a.length; row++) {
            for (int column = 0; column < 16; column++) {
                double addend = random.nextInt(21) - 10;
                registers.put(48, row / 8 % 2 * 16 + column, row / 16 * 8 + row % 8, c.width, c.encode(addend));
                sums[row][column] = modifier.applyAsDouble(addend);
                for (int k = 0; k < b[0].length; k++) {
                    sums[row][column] += a[row][k] * b[column][k];
                }
            }
        }
        registers.execute(instruction);
        for (int row = 0; row < a.length; row++) {
            for (int column = 0; column < 16; column++) {
                long bits = registers.get(48, row / 8 % 2 * 16 + column, row / 16 * 8 + row % 8, d.width);
                assertThat(d.decode(bits) + 0.0).isEqualTo(d.decode(d.encode(sums[row][column])) + 0.0);
            }
        }
    }

    private static String tuple(int first, int bits) {
        return "v[" + first + ":" + (first + bits / 32 - 1) + "]";
    }

    private static int run(FloatFormat format) {
        return format.width < 8 ? 32 : format.width == 8 ? 16 : format.width == 16 ? 8 : 2;
    }

    @ParameterizedTest
    @CsvSource({
        "f32_16x16x4_f32, 4, F32, F32, F32, F32",
        "f32_16x16x32_f16, 32, F16, F16, F32, F32",
        "f16_16x16x32_f16, 32, F16, F16, F16, F16",
        "bf16_16x16x32_bf16, 32, BF16, BF16, BF16, BF16",
        "bf16f32_16x16x32_bf16, 32, BF16, BF16, F32, BF16",
        "f32_16x16x64_fp8_bf8, 64, FP8, BF8, F32, F32",
        "f16_16x16x128_bf8_fp8, 128, BF8, FP8, F16, F16"
    })
    void dense(String name, int depth, FloatFormat a, FloatFormat b, FloatFormat c, FloatFormat d) {
        String instruction = "v_wmma_%s %s, %s, %s, %s neg_lo:[0,0,1] neg_hi:[0,0,1]"
                .formatted(
                        name,
                        tuple(48, 8 * d.width),
                        tuple(16, depth / 2 * a.width),
                        tuple(32, depth / 2 * b.width),
                        tuple(48, 8 * c.width));
        multiply(
                instruction,
                source(16, a, 16, depth, run(a)),
                source(32, b, 16, depth, run(b)),
                c,
                d,
                x -> -Math.abs(x));
    }

    @ParameterizedTest
    @CsvSource({
        "scale, 16, FP8, FP4, E8",
        "scale, 16, BF6, BF8, E8",
        "scale16, 16, FP4, FP6, E8",
        "scale16, 16, FP4, FP4, E4M3",
        "scale, 32, FP4, FP4, E5M3",
        "scale16, 32, FP4, FP4, E8"
    })
    void scaled(String kind, int rows, FloatFormat a, FloatFormat b, String scale) {
        int runs = kind.equals("scale") ? 4 : 8;
        double[][] left = source(16, a, rows, 128, run(a));
        double[][] right = source(32, b, 16, 128, run(b));
        scale(left, 64, 0, runs, scale);
        scale(right, 66, 16, runs, scale);
        String sums = tuple(48, 16 * rows);
        String instruction = "v_wmma_%s_f32_%s %s, %s, %s, %s, %s %s matrix_b_scale:MATRIX_SCALE_ROW1"
                        .formatted(
                                kind,
                                rows == 16 ? "16x16x128_f8f6f4" : "32x16x128_f4",
                                sums,
                                tuple(16, 4 * rows * a.width),
                                tuple(32, 64 * b.width),
                                sums,
                                runs == 4 ? "v64, v66" : "v[64:65], v[66:67]",
                                rows == 16 ? "matrix_a_fmt:MATRIX_FMT_" + a + " matrix_b_fmt:MATRIX_FMT_" + b : "")
                + " matrix_a_scale_fmt:MATRIX_SCALE_FMT_" + scale + " matrix_b_scale_fmt:MATRIX_SCALE_FMT_" + scale;
        multiply(instruction, left, right, FloatFormat.F32, FloatFormat.F32, x -> x);
    }

    private void scale(double[][] values, int register, int firstLane, int runs, String format) {
        for (int row = 0; row < values.length; row++) {
            for (int run = 0; run < runs; run++) {
                int exponent = random.nextInt(5) - 2;
                int eighths = format.equals("E8") ? 0 : random.nextInt(8);
                int bits = format.equals("E8") ? 127 + exponent : (exponent + (format.equals("E4M3") ? 7 : 15)) * 8;
                registers.put(register, firstLane + row, run, 8, bits + eighths);
                for (int k = 128 / runs * run; k < 128 / runs * (run + 1); k++) {
                    values[row][k] *= Math.scalb(1 + eighths / 8.0, exponent);
                }
            }
        }
    }

    @Test
    void aScalarScaleIsOneByteAndTheConstantZeroIsOne() {
        double[][] left = source(16, FloatFormat.FP8, 16, 128, 16);
        for (double[] row : left) {
            for (int k = 0; k < row.length; k++) {
                row[k] *= 4;
            }
        }
        multiply(
                "s_mov_b32 s8, 0x10203081 / v_wmma_scale_f32_16x16x128_f8f6f4 v[48:55], v[16:31], v[32:47], v[48:55], s8, 0",
                left,
                source(32, FloatFormat.FP8, 16, 128, 16),
                FloatFormat.F32,
                FloatFormat.F32,
                x -> x);
    }

    @ParameterizedTest
    @CsvSource({
        "f32_16x16x64_f16, 64, F16, F32, F32",
        "bf16f32_16x16x64_bf16, 64, BF16, F32, BF16",
        "f16_16x16x128_fp8_fp8, 128, FP8, F16, F16"
    })
    void sparse(String name, int depth, FloatFormat type, FloatFormat c, FloatFormat d) {
        double[][] stored = source(16, type, 16, depth / 2, run(type));
        double[][] left = new double[16][depth];
        for (int row = 0; row < 16; row++) {
            for (int i = 0; i < depth / 2; i += 2) {
                int first = random.nextInt(3);
                int second = first + 1 + random.nextInt(3 - first);
                registers.put(64, row + i / (depth / 4) * 16, i % (depth / 4) / 2, 4, first | second << 2);
                left[row][2 * i + first] = stored[row][i];
                left[row][2 * i + second] = stored[row][i + 1];
            }
        }
        String instruction = "v_swmmac_%s %s, v[16:23], v[32:47], %s"
                .formatted(name, tuple(48, 8 * c.width), depth == 64 ? "v64" : "v[64:65]");
        multiply(instruction, left, source(32, type, 16, depth, 2 * run(type)), c, d, x -> x);
    }

    private long uniformProduct(String instruction, int a, int b, int c) {
        for (int lane = 0; lane < 32; lane++) {
            for (int i = 0; i < 8; i++) {
                registers.put(16, lane, i, 32, a);
                registers.put(32, lane, i, 32, b);
                registers.put(48, lane, i, 32, c);
            }
        }
        registers.execute(instruction);
        return registers.get(48, 5, 0, 32);
    }

    @Test
    void integersAreSignedOrNotAndWrapOrClamp() {
        String product = "v_wmma_i32_16x16x64_iu8 v[48:55], v[16:23], v[32:39], v[48:55]";
        assertThat(uniformProduct(product, -1, 0x02020202, 1)).isEqualTo(64 * 255 * 2 + 1);
        assertThat((int) uniformProduct(product + " neg_lo:[1,0,0]", -1, 0x02020202, 1))
                .isEqualTo(-127);
        assertThat(uniformProduct(product, 0x01010101, 0x01010101, Integer.MAX_VALUE))
                .isEqualTo(0x8000003fL);
        assertThat(uniformProduct(product + " clamp", -1, -1, Integer.MAX_VALUE))
                .isEqualTo(Integer.MAX_VALUE);
        assertThat(uniformProduct(SATURATE + product, -1, -1, Integer.MAX_VALUE))
                .isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void halvesOverflowAsTheModeSays() {
        String product = "v_wmma_f16_16x16x32_f16 v[48:51], v[16:23], v[32:39], 1.0";
        assertThat(uniformProduct(product, 0, 0, 0)).isEqualTo(0x3c003c00);
        assertThat(uniformProduct(product, 0x70007000, 0x3c003c00, 0)).isEqualTo(0x7c007c00);
        assertThat(uniformProduct(SATURATE + product, 0x70007000, 0x3c003c00, 0))
                .isEqualTo(0x7bff7bff);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "v_wmma_f32_16x16x32_f16 v[48:55], v[16:23], v[32:39], 0 neg_lo:[1,0,0]",
                "v_wmma_scale_f32_16x16x128_f8f6f4 v[48:55], v[16:31], v[32:47], 0, v64, v66"
                        + " matrix_a_scale_fmt:MATRIX_SCALE_FMT_E4M3"
            })
    void whatTheManualForbidsIsIllegal(String instruction) {
        assertThat(new TileKernel(instruction).run().kinds()).containsExactly(Finding.Kind.ILLEGAL_INSTRUCTION);
    }
}
