package dev.wavesmith.compiler.machine.allocate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.IntList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OccupancyTest {
    private static final int POSITIONS = 600;
    private static final int PLACES = 500;

    @Test
    void aSearchFindsTheLowestFreePlace() {
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            List<Group> groups = Stream.generate(() -> group(random)).limit(80).toList();
            Occupancy occupancy = new Occupancy(new Spans(groups, POSITIONS, new IntList()), PLACES);
            BitSet[] taken = Stream.generate(BitSet::new).limit(PLACES).toArray(BitSet[]::new);
            for (Group group : groups) {
                int step = 1 << random.nextInt(3);
                int expected = random.nextInt(step);

                int place = occupancy.nextCandidate(group, expected, step);
                while (occupancy.obstacle(group, place) > 0) {
                    place = occupancy.nextCandidate(
                            group, place + (occupancy.obstacle(group, place) + step - 1 & -step), step);
                }

                while (overlaps(group, expected, taken)) {
                    expected += step;
                }
                assertThat(place).isEqualTo(expected);
                occupancy.take(group, place);
                for (int i = 0; i < group.width(); i++) {
                    taken[place + i].or(life(group.column(i)));
                }
            }
        }
    }

    /** Some columns repeat their neighbour, and some segments touch. */
    private static Group group(Random random) {
        int[][] columns = new int[1 + random.nextInt(4)][];
        for (int i = 0; i < columns.length; i++) {
            int[] ends = random.ints(0, POSITIONS).distinct().limit(4).sorted().toArray();
            int[] segments = {ends[0], ends[1], 0, ends[1 + random.nextInt(2)], ends[3], 1};
            columns[i] = i > 0 && random.nextBoolean() ? columns[i - 1] : segments;
        }
        return new Group(columns);
    }

    private static boolean overlaps(Group group, int place, BitSet[] taken) {
        return IntStream.range(0, group.width()).anyMatch(i -> taken[place + i].intersects(life(group.column(i))));
    }

    private static BitSet life(int[] segments) {
        BitSet life = new BitSet();
        life.set(segments[0], segments[1]);
        life.set(segments[3], segments[4]);
        return life;
    }
}
