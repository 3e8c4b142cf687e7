package dev.wavesmith.compiler.code.finish;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MoveOrderTest {
    private static final int PLACES = 8;

    /** Only the lower half of its places can be swapped, as only VGPRs can. */
    private record Places(int[] contents) implements MoveOrder.Mover {
        @Override
        public void move(int index, int target, int source) {
            contents[target] = contents[source];
        }

        @Override
        public boolean swap(int first, int second) {
            if (first >= PLACES / 2 || second >= PLACES / 2) {
                return false;
            }
            int held = contents[first];
            contents[first] = contents[second];
            contents[second] = held;
            return true;
        }

        @Override
        public int setAside(int place) {
            contents[PLACES] = contents[place];
            return PLACES;
        }
    }

    @Test
    void everyTargetGetsTheOldValueOfItsSource() {
        Random random = new Random(1);
        for (int trial = 0; trial < 5000; trial++) {
            List<Integer> permutation =
                    new ArrayList<>(IntStream.range(0, PLACES).boxed().toList());
            Collections.shuffle(permutation, random);
            int[] wanted = permutation.stream()
                    .mapToInt(source -> random.nextInt(6) == 0 ? random.nextInt(PLACES) : source)
                    .toArray();
            int[] targets = IntStream.range(0, PLACES)
                    .filter(place -> wanted[place] != place)
                    .toArray();
            Places places = new Places(IntStream.rangeClosed(0, PLACES).toArray());
            MoveOrder.run(
                    targets, IntStream.of(targets).map(place -> wanted[place]).toArray(), targets.length, places);
            assertThat(places.contents).startsWith(wanted);
        }
    }
}
