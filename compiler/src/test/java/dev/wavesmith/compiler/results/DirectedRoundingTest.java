package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expanded operations in each rounding mode, against exact arithmetic. */
class DirectedRoundingTest {
    private static final int LANES = 64;
    private static final MathContext AMPLE = new MathContext(120);
    private static final Format FLOAT = new Format(8, 23);
    private static final Format DOUBLE = new Format(11, 52);
    private static final Format HALF = new Format(5, 10);
    private static final Format BFLOAT = new Format(8, 7);
    private static final BigDecimal THREE = BigDecimal.valueOf(3);

    private record Format(int exponentBits, int fractionBits) {
        long infinity() {
            return (1L << exponentBits) - 1 << fractionBits;
        }

        long sign() {
            return 1L << exponentBits + fractionBits;
        }

        /** Infinity counts as the power of two after the largest number. */
        BigDecimal value(long bits) {
            long exponent = (bits & sign() - 1) >> fractionBits;
            long significand = bits & (1L << fractionBits) - 1 | (exponent == 0 ? 0 : 1L << fractionBits);
            int scale = (int) Math.max(exponent, 1) - (1 << exponentBits - 1) + 1 - fractionBits;
            BigDecimal size = BigDecimal.valueOf(significand)
                    .multiply(BigDecimal.valueOf(scale < 0 ? 0.5 : 2).pow(Math.abs(scale)));
            return (bits & sign()) == 0 ? size : size.negate();
        }

        /** The modes are numbered as {@code llvm.set.rounding} has them. */
        long round(BigDecimal exact, int mode) {
            long below = 0;
            for (long bit = sign() >>> 1; bit != 0; bit >>>= 1) {
                below |= (below | bit) < infinity() && value(below | bit).compareTo(exact.abs()) <= 0 ? bit : 0;
            }
            int beyondMiddle =
                    exact.abs().add(exact.abs()).compareTo(value(below).add(value(below + 1)));
            boolean grows = mode == 1
                    ? beyondMiddle > 0 || beyondMiddle == 0 && below % 2 == 1
                    : mode == (exact.signum() > 0 ? 2 : 3) && value(below).compareTo(exact.abs()) != 0;
            return below + (grows ? 1 : 0) | (exact.signum() < 0 ? sign() : 0);
        }
    }

    /** The body turns {@code %in} into {@code %out}. */
    private static void check(String processor, long[] data, String body, LongBinaryOperator expected) {
        String kernel = Gpu.elementwise("call void @llvm.set.rounding(i32 MODE)\n" + body + "\n");
        for (int mode = 0; mode < 4; mode++) {
            int number = mode;
            assertThat(new Gpu(processor, "").run(kernel.replace("MODE", "" + mode), LANES, data))
                    .as("%s in mode %d", body, mode)
                    .containsExactly(LongStream.of(data)
                            .map(bits -> expected.applyAsLong(bits, number))
                            .toArray());
        }
    }

    private static void check(
            String processor, long[] data, String body, Format format, LongFunction<BigDecimal> exact) {
        check(processor, data, body, (bits, mode) -> format.round(exact.apply(bits), (int) mode));
    }

    /** With {@code cleared} bits clear and {@code set} bits set; every fourth has few bits, and so an exact result. */
    private static long[] data(long cleared, long set) {
        long[] data = new Random(5).longs(LANES).toArray();
        Arrays.setAll(data, i -> data[i] & ~cleared & (i % 4 == 0 ? 0xfff00000ff800000L : -1) | set);
        return data;
    }

    private static String narrow(String type, int bits, String operation) {
        return "%result = " + operation + "\n%bits = bitcast " + type + " %result to i" + bits + "\n%out = zext i"
                + bits + " %bits to i64";
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx1100", "gfx1250"})
    void quotientsAndRoots(String processor) {
        String pair =
                "%pair = bitcast i64 %in to <2 x float>\n%a = extractelement <2 x float> %pair, i32 0\n%b = extractelement <2 x float> %pair, i32 1\n";
        check(
                processor,
                data(0x0080000000800000L, 0x0100000001000000L),
                pair + narrow("float", 32, "fdiv float %a, %b"),
                FLOAT,
                bits -> FLOAT.value(bits & 0xffffffffL).divide(FLOAT.value(bits >>> 32), AMPLE));
        check(
                processor,
                data(0x80800000L, 0x01000000L),
                pair + narrow("float", 32, "call float @llvm.sqrt.f32(float %a)"),
                FLOAT,
                bits -> FLOAT.value(bits & 0xffffffffL).sqrt(AMPLE));
        check(
                processor,
                data(0x3c00000000000000L, 0x4000000000000000L),
                "%a = bitcast i64 %in to double\n%result = fdiv double %a, 3.0\n%out = bitcast double %result to i64",
                DOUBLE,
                bits -> DOUBLE.value(bits).divide(THREE, AMPLE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx1100", "gfx1250"})
    void conversions(String processor) {
        check(processor, data(0, 1L << 40), narrow("float", 32, "sitofp i64 %in to float"), FLOAT, BigDecimal::valueOf);
        check(
                processor,
                data(0x3e00000000000000L, 0x4000000000000000L),
                "%a = bitcast i64 %in to double\n" + narrow("half", 16, "fptrunc double %a to half"),
                HALF,
                DOUBLE::value);
        String pair =
                "%all = bitcast i64 %in to <4 x bfloat>\n%a = extractelement <4 x bfloat> %all, i32 1\n%b = extractelement <4 x bfloat> %all, i32 3\n";
        check(
                processor,
                data(0x3c0000003c000000L, 0x4001000040000000L),
                pair + narrow("bfloat", 16, "fmul bfloat %a, %b"),
                BFLOAT,
                bits -> BFLOAT.value(bits >>> 16 & 0xffff).multiply(BFLOAT.value(bits >>> 48)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx900", "gfx1100", "gfx1250"})
    void integersDoNotDependOnTheModeButRintDoes(String processor) {
        check(
                processor,
                data(0, 1L << 20),
                "%low = and i64 %in, 1099511627775\n%out = udiv i64 %in, %low",
                (bits, mode) -> Long.divideUnsigned(bits, bits & 0xffffffffffL));
        check(
                processor,
                data(0x3e00000000000000L, 0x4000000000000000L),
                "%a = bitcast i64 %in to double\n%out = call i64 @llvm.lrint.i64.f64(double %a)",
                (bits, mode) -> {
                    double value = Double.longBitsToDouble(bits);
                    return (long)
                            (mode == 0
                                    ? value
                                    : mode == 1 ? Math.rint(value) : mode == 2 ? Math.ceil(value) : Math.floor(value));
                });
    }
}
