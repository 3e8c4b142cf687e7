package dev.wavesmith.compiler.graph.translate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.ir.Intrinsic;
import java.util.List;
import org.junit.jupiter.api.Test;

class InstructionChoiceTest {
    @Test
    void everyLoweringHasAWordForEachArgument() {
        for (String name : Intrinsic.names()) {
            Intrinsic row = Intrinsic.of(name);
            String signature = row.signature().toString();
            String parameters = signature.substring(signature.indexOf('(') + 1);
            for (List<String> words : row.lowerings()) {
                assertThat(InstructionChoice.parse(words).arguments())
                        .as(name)
                        .hasSize(parameters.equals(")") ? 0 : parameters.split(",", -1).length);
            }
        }
    }
}
