package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesTest {
    @ParameterizedTest
    @CsvSource({
        "saxpy.ll, y = 1.0 3.0 5.0 7.0 9.0 11.0 13.0 15.0",
        "collatz.ll, steps = 0 1 7 2 5 8 16 3 19 6",
        "sum.ll, total = 523776",
        "squares.s, out = 0 1 4 9 16 25 36 49"
    })
    void theCommandAtTheTopOfEachExampleWorks(String name, String printed) throws IOException {
        Path example = Path.of("..", "examples", name);
        String comment = Files.readString(example).replace("\\\n;", "");
        String command = comment.substring(comment.indexOf("wavesmith run"))
                .lines()
                .findFirst()
                .orElseThrow();
        List<String> arguments = new ArrayList<>(List.of(command.split(" +")));
        arguments.remove(0);
        arguments.set(1, example.toString());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = Main.run(arguments, new Context(InputStream.nullInputStream(), out, out, Map.of()));
        assertThat(out.toString(UTF_8).strip()).isEqualTo(printed);
        assertThat(status).isZero();
    }
}
