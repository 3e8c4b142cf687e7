package dev.wavesmith.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts a real JVM through the launcher, with no client, where a plain {@code java} would fail. */
@EnabledOnOs(OS.LINUX)
class SurroundingsTest {
    private static final String COMPILE = "\"$W\" llc -mcpu=gfx900 saxpy.ll -o -";

    @TempDir
    Path folder;

    @Test
    void aFolderWithAColon() throws IOException {
        assertThat(Installation.in(folder.resolve("a:b")).run(COMPILE)).contains("s_endpgm");
    }

    @Test
    void limitedAddressSpace() throws IOException {
        Installation installation = Installation.in(folder);
        assertThat(installation.run("ulimit -v 1500000; " + COMPILE)).contains("s_endpgm");
        assertThat(installation.run("ulimit -v 100000; " + COMPILE)).startsWith("wavesmith: error: a JVM needs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LC_ALL=POSIX", "LANG=zz_ZZ.UTF-8", "LC_CTYPE=zz_ZZ"})
    void aNameOutsideAsciiInAnyLocale(String setting) throws IOException {
        String script =
                "n=$(printf '\\303\\251'); cp saxpy.ll $n.ll; " + setting + " $W llc -mcpu=gfx900 $n.ll; cat $n.s";
        assertThat(Installation.in(folder).run(script)).contains("s_endpgm").doesNotContain("error");
    }

    @Test
    void aRequestCannotReachTheWorkersStreams() throws IOException {
        String answers = Installation.in(folder).run("""
                ln -s /proc/self/fd/1 link; echo s_endpgm >a.s
                request() { printf '{"arguments": ["%s", "%s", "%s", "%s"]}\\n' "$@"; }
                {
                    request mc -mcpu=gfx900 a.s -o=link
                    request mc -mcpu=gfx900 a.s -o=/dev/stderr
                    request mc -mcpu=gfx900 @/dev/stdin /dev/fd/0
                    request objdump -d -t /dev/stdin
                    request mc -mcpu=gfx900 a.s -o=/dev/fd/7
                } | $W --persistent_worker 7>&1
                """);
        assertThat(answers.lines())
                .allMatch(line -> line.startsWith("{\"exitCode\""))
                .satisfiesExactly(
                        line -> assertThat(line).contains("s_endpgm"),
                        line -> assertThat(line).contains("s_endpgm"),
                        line -> assertThat(line).contains("\"exitCode\":0"),
                        line -> assertThat(line).contains("error: "),
                        line -> assertThat(line).contains("the worker's own descriptors"));
    }
}
