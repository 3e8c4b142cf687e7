package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.Source;
import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DispatcherTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private Context context(OutputStream output) {
        return new Context(InputStream.nullInputStream(), output, err, Map.of());
    }

    private int run(String... words) {
        return Main.run(List.of(words), context(out));
    }

    @Test
    void everyCommandIsListedAndHasHelp() {
        assertThat(run("--help")).isZero();
        String overview = out.toString(UTF_8);
        for (Commands.Entry entry : Commands.all()) {
            out.reset();
            assertThat(overview).contains("  " + entry.name() + " ");
            assertThat(run(entry.name(), "--help")).isZero();
            assertThat(out.toString(UTF_8)).startsWith("Usage: wavesmith " + entry.name() + " ");
        }
    }

    @Test
    void theVersionIsTheBuilds() throws IOException {
        assertThat(run("--version")).isZero();
        assertThat(out.toString(UTF_8)).isEqualTo("wavesmith " + Dispatcher.VERSION + "\n");
        assertThat(Files.readString(Path.of("pom.xml"))).contains("<version>" + Dispatcher.VERSION + "</version>");
    }

    @Test
    void aMisspeltCommandGetsASuggestion() {
        assertThat(run("filechek")).isEqualTo(1);
        assertThat(err.toString(UTF_8))
                .isEqualTo("wavesmith: error: unknown command 'filechek'; did you mean 'filecheck'?\n");
    }

    @Test
    void badInputIsPrintedAsDiagnostics() {
        assertThat(new Dispatcher(context(out)).fail(Source.of("a.s", "x y\n").error(2, "no")))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8)).isEqualTo("a.s:1:3: error: no\nx y\n  ^\n");
    }

    @Test
    void everyOtherFailureIsOneLine() {
        for (Throwable failure :
                List.of(new StackOverflowError(), new OutOfMemoryError(), new IllegalStateException("a\nb"))) {
            assertThat(new Dispatcher(context(out)).fail(failure)).isEqualTo(1);
        }
        assertThat(err.toString(UTF_8).lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("nested too deeply"),
                        line -> assertThat(line).contains("out of memory"),
                        line -> assertThat(line).contains("internal error at DispatcherTest.java:"));
    }

    @Test
    void aClosedPipeIsQuietButAFullDiskIsNot() {
        assertThat(Main.run(List.of("--help"), context(failingWith("Broken pipe"))))
                .isEqualTo(Dispatcher.CLOSED_PIPE_STATUS);
        assertThat(err.size()).isZero();
        assertThat(Main.run(List.of("--help"), context(failingWith("No space left on device"))))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8))
                .isEqualTo("wavesmith: error: cannot write to standard output: No space left on device\n");
    }

    /** A buffered stream, which fails again at each flush. */
    private static OutputStream failingWith(String reason) {
        return new ByteArrayOutputStream() {
            @Override
            public void flush() throws IOException {
                throw new IOException(reason);
            }
        };
    }

    @Test
    void argumentFilesNestAndMayComeFromWindows() throws IOException {
        Path inner = Files.write(folder.resolve("in ner"), "\uFEFF--help\r\n".getBytes(UTF_16LE));
        Path outer = Files.writeString(folder.resolve("outer"), "filecheck '@" + inner + "'");
        assertThat(run("@" + outer)).isZero();
        assertThat(out.toString(UTF_8)).startsWith("Usage: wavesmith filecheck");
    }

    @Test
    void anArgumentFileThatNamesItselfIsRefused() throws IOException {
        Path loop = folder.resolve("loop");
        assertThat(run("@" + Files.writeString(loop, "@" + loop))).isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("nested too deeply");
    }

    @Test
    void everyRehearsedCommandSucceeds() throws IOException {
        assertThat(Rehearsal.perform(folder, err)).as("%s", err).isEmpty();
    }
}
