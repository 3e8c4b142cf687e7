package dev.wavesmith.emulator.numeric;

import static dev.wavesmith.emulator.numeric.FloatFormat.F32;
import static dev.wavesmith.emulator.numeric.FloatFormat.F64;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ArithmeticTest {
    private static final int MODE = Mode.DEFAULT;

    @ParameterizedTest
    @EnumSource(
            names = {"F32", "F64"},
            mode = EnumSource.Mode.EXCLUDE)
    void narrowFormatsRoundTripAndTieToEven(FloatFormat format) {
        for (long bits = 0; bits < format.largest; bits++) {
            double value = format.decode(bits);
            double between = (value + format.decode(bits + 1)) / 2;
            assertThat(new long[] {
                        format.encode(value),
                        format.encode(between),
                        format.encode(Math.nextUp(value), Rounding.UP, false),
                        format.encode(between, Rounding.TOWARD_ZERO, false)
                    })
                    .isEqualTo(new long[] {bits, bits + (bits & 1), bits + 1, bits});
        }
    }

    @ParameterizedTest
    @CsvSource({"F16,65504", "FP8,448", "BF8,57344", "FP8_FNUZ,240", "BF8_FNUZ,57344", "FP6,7.5", "BF6,28", "FP4,6"})
    void largestValues(FloatFormat format, double largest) {
        assertThat(format.decode(format.encode(1e9, Rounding.NEAREST_EVEN, true)))
                .isEqualTo(largest);
    }

    @ParameterizedTest
    @EnumSource(names = {"F16", "F32", "F64"})
    void directedRoundingBracketsTheExactResult(FloatFormat format) {
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            long a = format.encode(random.nextGaussian());
            long b = format.encode(random.nextGaussian());
            long c = format.encode(Math.scalb(random.nextGaussian(), -random.nextInt(80)));
            BigDecimal exact = exact(format, a).multiply(exact(format, b)).add(exact(format, c));
            long up = Arithmetic.fma(format, MODE | 5 * Rounding.UP, a, b, c);
            long down = Arithmetic.fma(format, MODE | 5 * Rounding.DOWN, a, b, c);
            assertThat(exact).isBetween(exact(format, down), exact(format, up));
            assertThat(Math.abs(up - down)).isLessThanOrEqualTo(1);
            assertThat(Arithmetic.fma(format, MODE, a, b, c)).isIn(up, down);
        }
    }

    private static BigDecimal exact(FloatFormat format, long bits) {
        return new BigDecimal(format.decode(bits));
    }

    /** The sequence that compilers emit must give the correctly rounded quotient over the whole range. */
    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void theDivisionSequenceDivides(FloatFormat format) {
        Random random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            long numerator = random.nextLong() >>> -format.width >>> (i % 5 == 0 ? random.nextInt(format.width) : 0);
            long denominator = random.nextLong() >>> -format.width >>> (i % 7 == 0 ? random.nextInt(format.width) : 0);
            double expected = format.decode(format.encode(format.decode(numerator) / format.decode(denominator)));
            double quotient = format.decode(divide(format, numerator, denominator));
            if (Double.compare(quotient, expected) != 0) {
                assertThat(quotient).as("%x / %x", numerator, denominator).isEqualTo(Double.valueOf(expected));
            }
        }
    }

    private static long divide(FloatFormat format, long numerator, long denominator) {
        long one = format.encode(1);
        long n = Division.scale(format, numerator, denominator, numerator);
        long d = Division.scale(format, denominator, denominator, numerator);
        long minusD = d ^ format.signBit;
        long reciprocal = Transcendental.approximate(format, 1 / format.decode(d), 0);
        for (int step = 0; step < (format == F64 ? 2 : 1); step++) {
            long error = Arithmetic.fma(format, MODE, minusD, reciprocal, one);
            reciprocal = Arithmetic.fma(format, MODE, error, reciprocal, reciprocal);
        }
        long quotient = Arithmetic.multiply(format, MODE, n, reciprocal);
        long rest = Arithmetic.fma(format, MODE, minusD, quotient, n);
        if (format == F32) {
            quotient = Arithmetic.fma(format, MODE, rest, reciprocal, quotient);
            rest = Arithmetic.fma(format, MODE, minusD, quotient, n);
        }
        quotient = Division.scalesQuotient(format, denominator, numerator)
                ? Division.fmaAndScaleBack(format, MODE, rest, reciprocal, quotient)
                : Arithmetic.fma(format, MODE, rest, reciprocal, quotient);
        return Division.fixUp(format, MODE, quotient, denominator, numerator);
    }

    @Test
    void doubleApproximationsAreOnlyAsGoodAsPromised() {
        long error = F64.encode(1 / 3.0) - Transcendental.approximate(F64, 1 / 3.0, 0);
        assertThat(error).isBetween(1L << 20, 1L << 29);
    }

    @Test
    void segmentsOfTwoOverPiAddUp() {
        long angle = F64.encode(1);
        double sum = F64.decode(Transcendental.twoOverPiSegment(angle, 0))
                + F64.decode(Transcendental.twoOverPiSegment(angle, 1));
        assertThat(sum).isEqualTo(0.6366197723675814);
    }
}
