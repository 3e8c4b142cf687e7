package dev.wavesmith.cli.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ControlFlowTest {
    private static final int WORK_ITEMS = 96;
    private static final int GRAPHS = 60;

    @ParameterizedTest
    @MethodSource("dev.wavesmith.cli.kernels.Gpu#all")
    void everyLaneFollowsItsOwnPathThroughRandomGraphs(Gpu gpu) {
        int firstSeed = GRAPHS * Gpu.all().indexOf(gpu);
        for (int seed = firstSeed; seed < firstSeed + GRAPHS; seed++) {
            RandomFlow flow = new RandomFlow(seed);
            assertThat(gpu.run(Gpu.elementwise(flow.body()), WORK_ITEMS, new long[WORK_ITEMS]))
                    .as("seed %d", seed)
                    .isEqualTo(IntStream.range(0, WORK_ITEMS)
                            .mapToLong(flow::evaluate)
                            .toArray());
        }
    }
}
