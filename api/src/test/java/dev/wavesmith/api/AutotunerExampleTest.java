package dev.wavesmith.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the example project, and has its autotuner check the first and the last of its shapes. */
class AutotunerExampleTest {
    private static final String DRIVER = """
            import dev.wavesmith.api.*;
            import example.*;
            public class Driver implements java.util.function.Function<String, Long> {
                public Long apply(String processor) {
                    GpuTarget target = GpuTarget.of(processor);
                    var tiles = Tile.candidates(target);
                    Autotuner tuner = new Autotuner(target);
                    return tuner.measure(tiles.get(0)).cycles() - tuner.measure(tiles.get(tiles.size() - 1)).cycles();
                }
            }""";

    @Test
    void largeTilesAreRightAndBeatSmallOnes(@TempDir Path folder) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
        arguments.add(Files.writeString(folder.resolve("Driver.java"), DRIVER).toString());
        try (Stream<Path> sources = Files.list(Path.of("../examples/java/src/main/java/example"))) {
            sources.forEach(source -> arguments.add(source.toString()));
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            Object driver = loader.loadClass("Driver").getConstructor().newInstance();
            for (String processor : List.of("gfx942", "gfx1100", "gfx1201")) {
                Object saved =
                        driver.getClass().getMethod("apply", String.class).invoke(driver, processor);
                assertThat((Long) saved).as(processor).isPositive();
            }
        }
    }
}
