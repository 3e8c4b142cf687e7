package dev.wavesmith.cli.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.cli.server.Installation;
import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What stays the program's own under {@code exec}, and how it finds the stand-in. It needs only a C compiler. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(300)
class ExecProcessTest {
    private static Installation installation;

    @BeforeAll
    static void install(@TempDir Path root) throws Exception {
        installation = Installation.in(root);
        installation.buildClient();
        assumeTrue(Files.exists(root.resolve("lib/native/wavesmith-exec")), "the C library is not glibc");
        Files.copy(Path.of("src/test/resources/exec/versions.c"), root.resolve("work/versions.c"));
    }

    @Test
    void streamsDescriptorsWordsAndStatusAreTheProgramsOwn() throws Exception {
        assertThat(installation.run("""
                        echo in | $W exec -- sh -c 'cat; echo "$0 $1 ${LC_ALL-unset}" >&3; exit 7' @word --help 3>&1
                        echo $?""")).isEqualTo("in\n@word --help unset\n7\n");
    }

    @Test
    void aSignalReachesTheProgram() throws Exception {
        Process process = installation.start(
                "exec $W exec -- sh -c 'trap \"exit 9\" TERM; echo ready; while :; do sleep 0.05; done'");
        try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
            assertThat(output.readLine()).isEqualTo("ready");
            process.toHandle().destroy();
            assertThat(process.waitFor()).isEqualTo(9);
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void deathByASignalIsPassedOn() throws Exception {
        assertThat(installation.run("$W exec -- sh -c 'kill -KILL $$'; echo $?"))
                .contains("Killed", "137");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -- ./absent                 | cannot run './absent' | 127
            --ex step -- true           | settings of --debug   | 2
            --debug --profile -- true   | cannot be profiled    | 2
            true                        | name a program after  | 2
            -mcpu=gfx11-generic -- true | is a family           | 2
            --suppress race -- true     | no kind of finding    | 2
            """)
    void aBadCallSaysWhy(String words, String message, int status) throws Exception {
        assertThat(installation.run("$W exec " + words + "; echo $?"))
                .contains(message)
                .endsWith(status + "\n");
    }

    @ParameterizedTest
    @CsvSource({"5, 50700000 0 1", "6, 60400000 0 0", "7, 70100000 101 0"})
    void eachVersionHasItsOwnRules(int major, String expected) throws Exception {
        // The decoy stands for a real library that the program's RPATH names.
        assertThat(installation.run("""
                        L=libamdhip64.so.%d; mkdir -p decoy; echo > empty.c; cc -shared empty.c -o decoy/$L
                        cc versions.c ../lib/native/$L -Wl,--disable-new-dtags,-rpath,$PWD/decoy -o versions
                        $W exec -mcpu=gfx90a -- ./versions""".formatted(major))).isEqualTo("gfx90a:sramecc+:xnack- 64 " + expected + "\n");
    }

    @Test
    void aProgramThatIsLinkedAgainstTheStandInStartsItsOwnRuntime() throws Exception {
        assertThat(installation.run("""
                        cc versions.c -L../lib/native -lamdhip64 -Wl,-rpath,$PWD/../lib/native -o linked
                        WAVESMITH_EXEC_OPTIONS='-mcpu=gfx1100 --leaks' ./linked; echo $?"""))
                .contains("gfx1100 32", "16 bytes from hipMalloc are never freed [leak]")
                .endsWith("\n1\n");
    }
}
