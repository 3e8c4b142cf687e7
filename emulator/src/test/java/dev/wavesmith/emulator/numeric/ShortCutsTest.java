package dev.wavesmith.emulator.numeric;

import static dev.wavesmith.emulator.numeric.FloatFormat.F32;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

/** Each quick way to a result against the general one. */
class ShortCutsTest {
    private static final int CASES = 20_000;

    private final Random random = new Random(1);

    @Test
    void hostFunctionsRoundAsTheStrictOnes() {
        for (int i = 0; i < CASES; i++) {
            double x = i % 2 == 0 ? 2 * random.nextFloat() : F32.decode(random.nextInt());
            assertThat(F32.encode(Transcendental.log2ForSingle(x))).isEqualTo(F32.encode(Transcendental.log2(x)));
            assertThat(F32.encode(Transcendental.sine(x, true))).isEqualTo(F32.encode(Transcendental.sine(x, false)));
        }
    }

    @Test
    void madInFloatsIsMadInDoubles() {
        for (int i = 0; i < CASES; i++) {
            long a = random.nextInt() & 0xffffffffL;
            long b = random.nextInt() & 0xffffffffL;
            long c = random.nextInt() & (i % 2 == 0 ? 0xffffffffL : 0x80ffffffL);
            long general = Arithmetic.mad(F32, Mode.DEFAULT, a, b, c);
            if (!F32.isNaN(general)) {
                assertThat(Arithmetic.nearestSingleMad(a, b, c)).isEqualTo(general);
            }
        }
    }

    @Test
    void everyHalfAndEveryTieRoundsToNearestEven() {
        FloatFormat half = FloatFormat.F16;
        for (long bits = 0; bits < half.largest; bits++) {
            double tie = (half.decode(bits) + half.decode(bits + 1)) / 2;
            long[] rounded = {half.encode(Math.nextDown(tie)), half.encode(tie), half.encode(-Math.nextUp(tie))};
            assertThat(rounded).isEqualTo(new long[] {bits, (bits + 1) & ~1, (bits + 1) | half.signBit});
        }
    }
}
