package dev.wavesmith.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.InputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContextTest {
    private static final byte[] NEW = "new".getBytes(UTF_8);

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final Context context = new Context(new ByteArrayInputStream(NEW), out, out, Map.of());

    @TempDir
    Path folder;

    @Test
    void aDashIsAStandardStream() {
        assertThat(context.read("-").name()).isEqualTo("<stdin>");
        context.write("-", NEW);
        assertThat(out.toString(UTF_8)).isEqualTo("new");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 599_999, 600_000, 700_000})
    void aStreamIsReadWholeWhateverSizeItPromised(int promised) throws IOException {
        byte[] bytes = new byte[600_000];
        new Random(1).nextBytes(bytes);
        assertThat(FileAccess.readAll(new ByteArrayInputStream(bytes), promised))
                .isEqualTo(bytes);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void writingReplacesTheTargetOfALinkAndLeavesNothingElse() throws IOException {
        Path target = Files.writeString(folder.resolve("target"), "old and longer");
        Path link = Files.createSymbolicLink(folder.resolve("link"), target);
        context.write(link.toString(), NEW);
        assertThat(link).isSymbolicLink();
        assertThat(target).hasContent("new");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("link", "target");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aReplacedFileIsCompleteBeforeTheTidyingUpRuns() throws IOException {
        Path target = Files.writeString(folder.resolve("target"), "old");
        List<Runnable> chores = new ArrayList<>();
        context.forRequest("", out, chores::add).write(target.toString(), NEW);
        assertThat(target).hasContent("new");
        assertThat(chores).hasSize(1);
        chores.get(0).run();
        assertThat(folder.toFile().list()).containsExactly("target");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void failuresNameTheFileAndTheCause() {
        assertThatThrownBy(() -> context.read(folder + "/absent"))
                .isInstanceOf(InputException.class)
                .hasMessage(folder + "/absent: error: cannot read: No such file or directory");
        assertThatThrownBy(() -> context.write(folder + "/absent/a.o", NEW))
                .hasMessage(folder + "/absent/a.o: error: cannot write: No such file or directory");
        assertThatThrownBy(() -> context.write(folder.toString(), NEW))
                .hasMessage(folder + ": error: cannot write: Is a directory");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aLinkToNothingYetStaysALinkAndALoopIsAnError() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("later"));
        context.write(link.toString(), NEW);
        assertThat(link).isSymbolicLink();
        assertThat(folder.resolve("later")).hasContent("new");

        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        assertThatThrownBy(() -> context.write(loop.toString(), NEW)).hasMessageContaining("symbolic links");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void devicesAreWrittenThrough() {
        context.write("/dev/null", NEW);
        assertThat(Path.of("/dev/null")).exists().matches(path -> !Files.isRegularFile(path));
        assertThatThrownBy(() -> context.write("/dev/full", NEW))
                .hasMessageStartingWith("/dev/full: error: cannot write");
    }

    @Test
    void aCancelledCommandLeavesTheOldFile() throws IOException {
        Path target = Files.writeString(folder.resolve("target"), "old");
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> context.write(target.toString(), NEW)).isInstanceOf(CancellationException.class);
        } finally {
            Thread.interrupted();
        }
        assertThat(target).hasContent("old");
    }

    @Test
    void rawDataKeepsBytesThatLookLikeAByteOrderMark() throws IOException {
        byte[] data = {(byte) 0xff, (byte) 0xfe, 'a', 0};
        String path = Files.write(folder.resolve("data"), data).toString();
        assertThat(context.readBytes(path)).isEqualTo(data);
        assertThat(context.read(path).bytes()).containsExactly('a');
    }
}
