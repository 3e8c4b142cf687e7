package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs of matrix products against the same products one step at a time. */
class ProductChainsTest {
    private static final int PROGRAMS = Integer.getInteger("programs", 12);
    private static final int FIRST_SUM = 8;
    private static final int SUMS = 16;
    private static final int FIRST_FACTOR = FIRST_SUM + SUMS;
    private static final int FACTORS = 16;

    /** Masks for two halves: any finite, few bits (which make ties), denormals, zeros of both signs, and anything. */
    private static final int[] FACTOR_MASKS = {0xbfffbfff, 0xfbc0fbc0, 0x83ff83ff, 0x80008000, -1};

    private static final int[] SUM_MASKS = {0xbfffffff, 0xcbffffff, 0x807fffff, 0x80000000, 0xff7fffff, 0xff800000};

    @ParameterizedTest
    @CsvSource({
        "gfx942, v_mfma_f32_32x32x8_f16, 16, 2",
        "gfx942, v_mfma_f32_16x16x16_f16, 4, 2",
        "gfx90a, v_mfma_f32_4x4x4f16, 4, 2",
        "gfx942, v_mfma_i32_16x16x32_i8, 4, 2",
        "gfx1200, v_wmma_f32_16x16x16_f16, 8, 4"
    })
    void chainGivesTheSameBits(String processor, String mnemonic, int sumDwords, int factorDwords) {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            Random random = new Random(31L * seed + mnemonic.hashCode());
            List<String> lines = new ArrayList<>();
            for (int i = 0; i < SUMS + FACTORS; i++) {
                int mask = i < SUMS ? SUM_MASKS[random.nextInt(2) * seed % 6] : FACTOR_MASKS[seed % 5];
                lines.add("s_mov_b32 s16, %d / v_add_u32 v2, 77, v0 / v_mul_lo_u32 v2, s16, v2 / v_and_b32 v%d, %d, v2"
                        .replace("v_add_u32", processor.startsWith("gfx9") ? "v_add_u32" : "v_add_nc_u32")
                        .formatted(random.nextInt(), FIRST_SUM + i, mask));
            }
            for (int i = 0; i < 10; i++) {
                // Now and then accumulators overlap in part, or one is a factor.
                int step = random.nextInt(8) == 0 ? 2 : sumDwords;
                String sum = range(FIRST_SUM + step * random.nextInt((SUMS - sumDwords) / step + 1), sumDwords);
                int from = random.nextInt(12) == 0 ? FIRST_SUM : FIRST_FACTOR;
                String left = range(from + 2 * random.nextInt(5), factorDwords);
                String right = range(FIRST_FACTOR + 2 * random.nextInt(5), factorDwords);
                lines.add(mnemonic + " " + String.join(", ", sum, left, right, sum));
            }
            for (int i = 0; i < SUMS; i++) {
                lines.add("buffer_store_dword v%d, v1, s[4:7], s3 offen offset:%d".formatted(FIRST_SUM + i, 256 * i));
            }
            TestKernel kernel = new TestKernel(processor, String.join("\n", lines));
            TestKernel.Run chained = kernel.run();
            TestKernel.Run stepped = kernel.stepByStep().run();
            assertThat(stepped.outcome().findings()).isEmpty();
            assertThat(chained.buffer().array())
                    .as("seed %d: %s", seed, lines)
                    .isEqualTo(stepped.buffer().array());
        }
    }

    @Test
    void productsThatMayFaultStayApart() {
        String product = " / v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[16:23], v[8:15]";
        TestKernel kernel = new TestKernel("gfx1100", "v_mov_b32 v16, v0" + product + product);
        assertThat(kernel.run().kinds()).containsExactly(Finding.Kind.ILLEGAL_INSTRUCTION);
    }

    private static String range(int first, int dwords) {
        return "v[" + first + ":" + (first + dwords - 1) + "]";
    }
}
