package dev.wavesmith.compiler.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PassTest {
    @Test
    void aFunctionNeverGoesBackToAnEarlierForm() {
        assertThat(Arrays.stream(Pass.values()).map(pass -> pass.form).toList()).isSorted();
    }

    @Test
    void everyPassButTheFirstSaysWhatItNeeds() {
        List<Pass> passes = List.of(Pass.values());
        assertThat(passes.subList(1, passes.size())).allMatch(pass -> !pass.needs.isEmpty());
    }
}
