package dev.wavesmith.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.numeric.FloatFormat;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The conversions of gfx1250. */
class SmallFloatsTest {
    private final Registers registers = new Registers();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v_cvt_pk_fp8_f32 v16, v17, v18 clamp         | 0x47e00000 | 0x3f900000 | 0x555579fe
            v_cvt_pk_fp8_f32 v16, v17, v18 clamp         | 0x48000000 | 0x37000000 | 0x555501ff
            v_cvt_pk_fp8_f32 v16, v17, v18               | 0x43e00000 | 0xbf900000 | 0x5555b97e
            v_cvt_sr_fp8_f32 v16, v17, v18 byte_sel:2 clamp | 0x3f880000 | 0x80000000 | 0x55795555
            v_cvt_f32_fp8 v16, v17 byte_sel:1 clamp      | 0xfe00     | 0          | 0x47e00000
            v_cvt_f16_fp8 v16, v17 byte_sel:3            | 0xb9000000 | 0          | 0x5555bc80
            v_cvt_pk_f16_bf8 v16, v17 op_sel:[1,0]       | 0x3cc00000 | 0          | 0x3c00c000
            v_cvt_pk_fp8_f16 v16, -v17 op_sel:[0,1]      | 0x3c00c000 | 0          | 0xb8405555
            v_cvt_pk_bf8_f16 v16, v17                    | 0x00013d00 | 0          | 0x5555003d
            v_cvt_sr_bf8_f16 v16, v17, v18 byte_sel:1    | 0x3c80     | 0x7f000000 | 0x55553c55
            v_cvt_sr_bf8_f16 v16, v17, v18 byte_sel:1    | 0x3c80     | 0x80000000 | 0x55553d55
            v_cvt_sr_pk_bf16_f32 v16, v17, v17, v18      | 0x3f808000 | 0x80007fff | 0x3f813f80
            v_cvt_sr_pk_f16_f32 v16, v17, v17, v18       | 0x3f801000 | 0x7fff8000 | 0x3c003c01
            """)
    void oneOrTwoElements(String instruction, long first, long second, long expected) {
        registers.put(16, 0, 0, 32, 0x55555555);
        registers.put(17, 0, 0, 32, first);
        registers.put(18, 0, 0, 32, second);
        registers.execute(instruction);
        assertThat(registers.get(16, 0, 0, 32)).isEqualTo(expected);
    }

    private static String tuple(int first, int bits) {
        return "v[" + first + ":" + (first + bits / 32 - 1) + "]";
    }

    private static String name(String stem, int count, FloatFormat to, FloatFormat from) {
        return ("v_cvt_" + stem + "_pk" + count + "_" + to + "_" + from + " ").toLowerCase(Locale.ROOT)
                + tuple(48, count * to.width) + ", " + tuple(16, count * from.width);
    }

    @ParameterizedTest
    @CsvSource({
        "F32, FP4, 8, 0, 0, 0, 1",
        "BF16, FP4, 8, 3, 16, 2, 3",
        "F16, FP6, 16, 4, 0, 0, 2",
        "F32, BF6, 16, 7, 16, 1, 3",
        "F16, FP8, 8, 0, 0, 0, 0",
        "F32, BF8, 8, 3, 16, 2, 2",
        "F32, FP8, 8, 4, 0, 1, 1",
        "BF16, FP8, 8, 8, 0, 0, 1",
        "F32, FP8, 8, 10, 16, 2, 3"
    })
    void wideningTakesItsScaleFromSixteenLanes(
            FloatFormat to, FloatFormat from, int count, int select, int firstLane, int lowByte, int highByte) {
        for (int lane = 0; lane < 32; lane++) {
            for (int i = 0; i < count; i++) {
                registers.put(16, lane, i, from.width, from.encode((i + lane) % 7 - 3));
                registers.put(32, lane, i % 4, 8, 120 + lane % 11 + i % 4);
            }
        }
        registers.execute(name("scale", count, to, from) + ", v32 scale_sel:" + select);
        for (int lane = 0; lane < 32; lane++) {
            int exponent = -7 + (firstLane + lane % 16) % 11 + (lane < 16 ? lowByte : highByte);
            for (int i = 0; i < count; i++) {
                assertThat(to.decode(registers.get(48, lane, i, to.width)))
                        .isEqualTo(Math.scalb((i + lane) % 7 - 3.0, exponent));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"FP8, F32, 8", "BF8, BF16, 8", "FP4, F16, 8", "FP6, F32, 16", "BF6, F16, 16"})
    void narrowingDividesByTheScale(FloatFormat to, FloatFormat from, int count) {
        for (int i = 0; i < count; i++) {
            registers.put(16, 3, i, from.width, from.encode(8 * (i % 7 - 3)));
        }
        registers.put(32, 3, 0, 32, Float.floatToIntBits(15));
        registers.execute(name("scalef32", count, to, from) + ", v32");
        for (int i = 0; i < count; i++) {
            assertThat(to.decode(registers.get(48, 3, i, to.width))).isEqualTo(i % 7 - 3);
        }
    }

    @Test
    void eachRandomNumberRoundsTwoElements() {
        for (int i = 0; i < 8; i++) {
            registers.put(16, 0, i, 32, Float.floatToIntBits(1.25f));
        }
        registers.put(32, 0, 0, 32, 0x5000a000);
        registers.execute(name("scalef32_sr", 8, FloatFormat.FP4, FloatFormat.F32) + ", v32, 1.0");
        assertThat(registers.get(48, 0, 0, 32)).isEqualTo(0x32233223L);
    }
}
