package dev.wavesmith.compiler.machine.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GroupTest {
    private static final int POSITIONS = 400;

    @Test
    void aColumnThatGrowsInPlaceHoldsWhatWasPutInIt() {
        Random random = new Random(1);
        for (int round = 0; round < 50; round++) {
            Group group = new Group(Segments.EMPTY);
            int[] expected = new int[POSITIONS];
            for (int join = 0; join < 100; join++) {
                int start = random.nextInt(POSITIONS - 40);
                int second = start + 5 + random.nextInt(30);
                int value = 1 + random.nextInt(2);
                int[] added = {start, start + 1 + random.nextInt(5), value, second, second + 2, value};
                int[] painted = expected.clone();
                boolean fits = paint(added, painted);
                Group other = new Group(added);
                assertThat(group.accepts(other, 0)).isEqualTo(fits);
                if (fits) {
                    group.absorb(other, 0);
                    expected = painted;
                }
            }
            int[] actual = new int[POSITIONS];
            paint(group.column(0), actual);
            assertThat(actual).isEqualTo(expected);
        }
    }

    /** Writes each segment's value over its positions, and tells whether it covered no other value. */
    private static boolean paint(int[] segments, int[] positions) {
        boolean clean = true;
        for (int i = 0; i < segments.length; i += Segments.STRIDE) {
            for (int at = segments[i]; at < segments[i + 1]; at++) {
                clean &= positions[at] == 0 || positions[at] == segments[i + 2];
            }
            Arrays.fill(positions, segments[i], segments[i + 1], segments[i + 2]);
        }
        return clean;
    }
}
