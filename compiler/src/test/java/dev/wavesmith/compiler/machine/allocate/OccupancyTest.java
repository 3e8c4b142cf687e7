package dev.wavesmith.compiler.machine.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OccupancyTest {
    private static final int POSITIONS = 300;
    private static final int PLACES = 200;

    @Test
    void aSearchFindsTheLowestFreePlace() {
        Random random = new Random(1);
        Occupancy occupancy = new Occupancy(POSITIONS, PLACES);
        for (int round = 0; round < 10; round++) {
            occupancy.clear();
            BitSet[] taken = Stream.generate(BitSet::new).limit(PLACES).toArray(BitSet[]::new);
            for (int value = 0; value < 45; value++) {
                int[] ends =
                        random.ints(0, POSITIONS).distinct().limit(4).sorted().toArray();
                int[] segments = {ends[0], ends[1], value, ends[2], ends[3], value};
                BitSet life = new BitSet();
                life.set(ends[0], ends[1]);
                life.set(ends[2], ends[3]);
                int step = 1 << random.nextInt(3);
                int expected = random.nextInt(step);

                int place = occupancy.nextCandidate(expected, step, segments);
                while (!occupancy.isFree(place, segments)) {
                    place = occupancy.nextCandidate(place + step, step, segments);
                }

                while (taken[expected].intersects(life)) {
                    expected += step;
                }
                assertThat(place).isEqualTo(expected);
                occupancy.take(place, segments);
                taken[place].or(life);
            }
        }
    }
}
