package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransposingLoadTest {
    private static final int FACTOR = 0x9e3779;

    /** Element {@code i} of lane {@code l} comes from lane {@code step * i + l % 16 / count} of the same sixteen. */
    @ParameterizedTest
    @CsvSource({"b64_tr_b16, 16, 4, 4", "b64_tr_b8, 8, 8, 2", "b64_tr_b4, 4, 16, 1", "b96_tr_b6, 6, 16, 1"})
    void eachLaneGetsAColumn(String name, int bits, int count, int step) {
        int dwords = bits * count / 32;
        String body = "v_lshlrev_b32 v8, 4, v0 / v_mul_u32_u24 v4, " + FACTOR + ", v0 / v_not_b32 v5, v4"
                + " / v_bfrev_b32 v6, v4 / ds_write_b96 v8, v[4:6] / ds_read_" + name + " v[8:" + (7 + dwords)
                + "], v8 / s_waitcnt 0 / v_mov_b32 v2, v";
        for (int dword = 0; dword < dwords; dword++) {
            int[] got = TestKernel.lanes("gfx950", body + (8 + dword));
            for (int lane = 0; lane < 64; lane++) {
                BigInteger column = BigInteger.ZERO;
                for (int i = 0; i < count; i++) {
                    BigInteger source = stored(lane / 16 * 16 + step * i + lane % 16 / count);
                    long element = source.shiftRight(lane % count * bits).longValue() & ((1L << bits) - 1);
                    column = column.or(BigInteger.valueOf(element).shiftLeft(i * bits));
                }
                assertThat(got[lane]).isEqualTo(column.shiftRight(32 * dword).intValue());
            }
        }
    }

    /** The manual draws which lanes load the rows that lanes 0, 8 and 16 get a column of. */
    @ParameterizedTest
    @CsvSource({
        "tr16_b128, 16, 0 1 2 3 4 5 6 7, 8, 16",
        "tr8_b64, 8, 0 1 2 3 8 9 10 11, 4, 16",
        "tr6_b96, 6, 0 1 2 3 8 9 10 11 16 17 18 19 24 25 26 27, 0, 4",
        "tr4_b64, 4, 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 23, 0, 8"
    })
    void gfx1250TakesRowsInTurn(String name, int bits, String rows, int atEight, int atSixteen) {
        String[] lanes = rows.split(" ", -1);
        String into = " v[24:" + (23 + bits * lanes.length / 32) + "], v8";
        Registers registers = new Registers();
        Random random = new Random(1);
        for (int i = 0; i < 128; i++) {
            registers.put(16, i % 32, i / 32, 32, random.nextInt());
        }
        for (String load : List.of(
                "ds_store_b128 v8, v[16:19] / s_mov_b32 exec_lo, 1 / ds_load_" + name + into
                        + " / s_mov_b32 exec_lo, -1",
                "global_store_b128 v8, v[16:19], s[4:5] / global_load_" + name + into + ", s[4:5]")) {
            registers.execute("v_lshlrev_b32 v8, 4, v0 / v_mov_b64 v[24:25], 0 / " + load + " / s_wait_idle");
            for (int lane = 0; lane < 32; lane++) {
                for (int row = 0; row < lanes.length; row++) {
                    int source = Integer.parseInt(lanes[row]) + lane / 8 % 2 * atEight + lane / 16 * atSixteen;
                    assertThat(registers.get(24, lane, row, bits))
                            .isEqualTo(registers.get(16, source, lane % lanes.length, bits));
                }
            }
        }
    }

    private static BigInteger stored(int lane) {
        int first = FACTOR * lane;
        return new BigInteger("%08x%08x%08x".formatted(Integer.reverse(first), ~first, first), 16);
    }

    @Test
    void allLanesMustBeActive() {
        TestKernel kernel = new TestKernel("gfx950", "s_mov_b64 exec, 1 / ds_read_b64_tr_b16 v[2:3], v1").lds(512);
        assertThat(kernel.run().kinds()).containsExactly(Finding.Kind.ILLEGAL_INSTRUCTION);
    }
}
