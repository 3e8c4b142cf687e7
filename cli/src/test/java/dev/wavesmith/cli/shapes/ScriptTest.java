package dev.wavesmith.cli.shapes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '=', textBlock = """
            ; RUN: --version | FileCheck %s        = expected string not found
            ; RUN: not --version                   = exit status 0
            ; RUN: not nonesuch                    = unknown command
            ; RUN: filecheck | --version           = not specified
            ; RUN: --version |                     = a command is missing
            ; RUN: --version \\                    = unfinished
            ; nothing                              = no RUN: line
            """)
    void aScriptThatProvesNothingFails(String line, String complaint) throws IOException {
        Script script = new Script(Files.writeString(folder.resolve("a.s"), line + "\n; CHECK: absent\n"), folder);
        assertThatThrownBy(script::run).isInstanceOf(AssertionError.class).hasMessageContaining(complaint);
    }

    @Test
    void regenerationReplacesOnlyWhatFollowsTheMarker() throws IOException {
        String head = "; RUN: --help | filecheck %s --check-prefix HELP\nkept\n; " + Expectations.MARKER + "\n";
        Path file = Files.writeString(folder.resolve("a.s"), head + "; HELP: stale\n");
        Script script = new Script(file, folder);
        Expectations.regenerate(file, script);
        assertThat(Files.readString(file))
                .startsWith(head + "; HELP: Usage: wavesmith COMMAND")
                .contains("; HELP: Options:\n; HELP-NEXT: --help Print")
                .doesNotContain("stale");
        script.run();
    }
}
