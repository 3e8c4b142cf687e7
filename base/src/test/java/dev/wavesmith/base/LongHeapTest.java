package dev.wavesmith.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongHeapTest {
    @Test
    void givesWhatThePlatformsQueueGives() {
        Random random = new Random(1);
        LongHeap heap = new LongHeap();
        PriorityQueue<Long> reference = new PriorityQueue<>();
        for (int step = 0; step < 5000; step++) {
            if (reference.isEmpty() || random.nextInt(5) < 3) {
                long value = random.nextLong(-300, 300);
                heap.add(value);
                reference.add(value);
            } else {
                assertThat(heap.removeFirst()).isEqualTo(reference.remove());
            }
            assertThat(heap.isEmpty()).isEqualTo(reference.isEmpty());
        }
    }
}
