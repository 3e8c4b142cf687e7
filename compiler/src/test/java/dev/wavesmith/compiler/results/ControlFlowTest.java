package dev.wavesmith.compiler.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ControlFlowTest {
    @ParameterizedTest
    @MethodSource("dev.wavesmith.compiler.results.Gpu#all")
    void eachOfManyEdgesBringsItsOwnValue(Gpu gpu) {
        int exits = 40;
        StringBuilder body = new StringBuilder("br label %link0\n");
        StringBuilder phi = new StringBuilder("%out = phi i64 [-1, %link" + exits + "]");
        for (int i = exits - 1; i >= 0; i--) {
            body.append("link" + i + ":\n%is" + i + " = icmp eq i64 %in, " + i + "\n");
            body.append("br i1 %is" + i + ", label %join, label %link" + (i + 1) + "\n");
            phi.append(", [" + i * i + ", %link" + i + "]");
        }
        body.append("link" + exits + ":\nbr label %join\njoin:\n" + phi + "\n");
        long[] inputs = LongStream.rangeClosed(0, exits).toArray();
        assertThat(gpu.run(Gpu.elementwise(body.toString()), inputs.length, inputs))
                .isEqualTo(
                        LongStream.of(inputs).map(i -> i < exits ? i * i : -1).toArray());
    }
}
