package dev.wavesmith.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.differential.Batch.Subject;
import dev.wavesmith.differential.generate.Generator;
import dev.wavesmith.differential.model.Kernel;
import dev.wavesmith.differential.model.Reducer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedTest {
    private static final Processor PROCESSOR = Processor.parse("gfx942");

    private static String run(String... arguments) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int status = Generated.run(List.of(arguments), new PrintStream(bytes, true, UTF_8));
        assertThat(status).as(bytes.toString(UTF_8)).isZero();
        return bytes.toString(UTF_8);
    }

    private static Subject subject(long seed) {
        Kernel kernel = Generator.generate(seed, 0, PROCESSOR.target(), List.of());
        return new Subject(kernel, kernel.evaluate());
    }

    @Test
    void kernelsGiveTheHostsResultsOnEveryGeneration() throws IOException {
        assertThat(run("--functions", "480")).contains("480 gave the same results");
    }

    @Test
    void llcAgreesWithTheHostToo(@TempDir Path folder) throws IOException {
        assumeTrue(
                Files.isExecutable(Llc.executable()) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "llc is not installed");
        assertThat(run("--seed", "10", "--functions", "10", "--targets", "gfx942", "--llc", folder.toString()))
                .contains("10 gave the same results");
    }

    @Test
    void aSeedAlwaysGivesTheSameKernel() {
        assertThat(subject(1).kernel().text())
                .isEqualTo(subject(1).kernel().text())
                .isNotEqualTo(subject(2).kernel().text().replace("k2", "k1"));
    }

    @Test
    void oneWrongBitIsAFailure() {
        Subject subject = subject(1);
        subject.evaluation().expected().get(0).bytes()[5] ^= 1;
        assertThat(new Batch(PROCESSOR, false, null).run(List.of(subject)))
                .singleElement()
                .satisfies(failure -> assertThat(failure.detail()).startsWith("counters+4 holds"));
    }

    @Test
    void reducingKeepsWhatFailsAndLittleElse() {
        Kernel kernel = subject(1).kernel();
        assertThat(kernel.text()).contains(" xor ").hasSizeGreaterThan(3000);
        Reducer.reduce(kernel, evaluation -> kernel.text().contains(" xor "));
        Subject reduced = new Subject(kernel, kernel.evaluate());
        assertThat(kernel.text()).contains(" xor ").hasSizeLessThan(1000);
        assertThat(new Batch(PROCESSOR, true, null).run(List.of(reduced))).isEmpty();
    }
}
