package dev.wavesmith.cli.shapes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@code RUN:} lines of each file under {@code shapes/}, in this process. See docs/testing-code-shape.md. */
class ShapeTest {
    private static final Path ROOT = Path.of("src/test/resources/shapes");

    @TestFactory
    Stream<DynamicTest> shapes(@TempDir Path scratch) throws IOException {
        String only = System.getenv().getOrDefault("SHAPES", "");
        List<Path> files;
        try (Stream<Path> all = Files.walk(ROOT)) {
            files = all.filter(file -> file.toString().matches(".*\\.(ll|s|txt)"))
                    .filter(file -> !file.getParent().endsWith("inputs"))
                    .filter(file -> ROOT.relativize(file).toString().contains(only))
                    .sorted()
                    .toList();
        }
        assertThat(files).as("files under %s whose name has '%s'", ROOT, only).isNotEmpty();
        return files.stream()
                .map(file -> DynamicTest.dynamicTest(ROOT.relativize(file).toString(), file.toUri(), () -> {
                    Script script = new Script(file, Files.createTempDirectory(scratch, "shape"));
                    if (System.getenv("UPDATE_SHAPES") != null) {
                        Expectations.regenerate(file, script);
                    }
                    script.run();
                }));
    }
}
