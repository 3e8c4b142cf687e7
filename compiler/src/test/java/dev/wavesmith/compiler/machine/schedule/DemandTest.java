package dev.wavesmith.compiler.machine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class DemandTest {
    private static final int NODES = 200;

    @Test
    void aSearchFindsTheLastCountAboveTheLimit() {
        Random random = new Random(1);
        int[] counts = random.ints(NODES, 0, 50).toArray();
        Demand demand = new Demand(counts.clone());
        for (int step = 0; step < 20 * (NODES - 1); step++) {
            int from = step / 20;
            int until = from + 1 + random.nextInt(NODES - from);
            int most = 30 + random.nextInt(40);
            int expected = until - 1;
            while (expected >= from && counts[expected] <= most) {
                expected--;
            }
            assertThat(demand.lastAbove(most, from, until)).isEqualTo(expected < from ? -1 : expected);

            int amount = random.nextInt(5) - 2;
            demand.add(from, until, amount);
            for (int at = from; at < until; at++) {
                counts[at] += amount;
            }
        }
    }
}
