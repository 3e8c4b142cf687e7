package dev.wavesmith.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Keeps the targets and their seeds in working order between runs of the fuzzer. */
class TargetsTest {
    @ParameterizedTest
    @EnumSource
    void seedsGetPastTheParserAndDamagedOnesDoNoHarm(Parser parser) throws IOException {
        List<byte[]> seeds = new Seeds(Path.of("..")).of(parser);
        assertThat(seeds).anyMatch(parser::accepts);

        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            byte[] damaged = seeds.get(random.nextInt(seeds.size())).clone();
            damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
            parser.accepts(damaged);
        }
    }
}
