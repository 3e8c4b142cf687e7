package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A DPP move gives the same result whether or not its user can absorb it. */
class LaneMoveTest {
    private static final int WORK_ITEMS = 32;
    private static final int ROW_SHIFT_RIGHT_1 = 0x111;

    static List<Gpu> gpus() {
        return List.of(new Gpu("gfx803", ""), new Gpu("gfx942", ""), new Gpu("gfx1100", ""));
    }

    @ParameterizedTest
    @MethodSource("gpus")
    void lanesWithoutASourceGetTheOldValue(Gpu gpu) {
        for (String operation : List.of("add", "sub")) {
            for (int old : new int[] {0, 7}) {
                for (int rows : new int[] {15, 1}) {
                    check(gpu, operation, old, rows, false);
                    check(gpu, operation, old, rows, true);
                }
            }
        }
    }

    private static void check(Gpu gpu, String operation, int old, int rows, boolean zeroFills) {
        String body = """
                %%own = trunc i64 %%in to i32
                %%other = call i32 @llvm.amdgcn.update.dpp.i32(i32 %d, i32 %%own, i32 %d, i32 %d, i32 15, i1 %b)
                %%both = %s i32 %%own, %%other
                %%out = sext i32 %%both to i64
                """.formatted(old, ROW_SHIFT_RIGHT_1, rows, zeroFills, operation);
        long[] inputs =
                LongStream.range(0, WORK_ITEMS).map(lane -> 100 + lane * lane).toArray();
        long[] expected = new long[WORK_ITEMS];
        for (int lane = 0; lane < WORK_ITEMS; lane++) {
            boolean isWritten = (rows >> lane / 16 & 1) != 0 && (lane % 16 > 0 || zeroFills);
            long other = !isWritten ? old : lane % 16 == 0 ? 0 : inputs[lane - 1];
            expected[lane] = operation.equals("add") ? inputs[lane] + other : inputs[lane] - other;
        }
        assertThat(gpu.run(Gpu.elementwise(body), WORK_ITEMS, inputs)).as(body).isEqualTo(expected);
    }
}
