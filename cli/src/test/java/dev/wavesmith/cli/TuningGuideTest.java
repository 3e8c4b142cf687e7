package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each command of the guide. It must print what the guide shows, where three dots stand for anything. */
class TuningGuideTest {
    private static final Path LLVM = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"));
    private static final Pattern COMMAND = Pattern.compile("(?m)^    \\$ (.*)\n((?:\n*    [^$].*\n)*)");
    private static final Pattern WORD = Pattern.compile("'[^']*'|\\S+");

    @TempDir
    Path folder;

    @Test
    void everyCommandPrintsWhatTheGuideShows() throws IOException, InterruptedException {
        assumeTrue(
                Files.isExecutable(LLVM.resolve("clang")) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "clang 22 is not installed");
        for (String name : List.of("matmul.hip", "matmul.launch")) {
            Files.copy(Path.of("../examples", name), folder.resolve(name));
        }
        List<MatchResult> commands = COMMAND.matcher(Files.readString(Path.of("../docs/tuning.md")))
                .results()
                .toList();
        assertThat(commands).hasSizeGreaterThan(10);
        for (MatchResult command : commands) {
            String line = command.group(1);
            String shown = Arrays.stream(
                            command.group(2).replaceAll("(?m)^    ", "").strip().split("\\s*\\.\\.\\.\\s*", -1))
                    .map(Pattern::quote)
                    .collect(Collectors.joining(".*", "(?s)", ""));
            assertThat((line.startsWith("wavesmith ") ? wavesmith(line) : shell(line)).strip())
                    .as(line)
                    .matches(shown);
        }
        assertThat(Files.readString(folder.resolve("right.html"))).contains("\"ldsBankConflicts\":57344");
    }

    private String wavesmith(String line) {
        List<String> words = WORD.matcher(line)
                .results()
                .skip(1)
                .map(word -> word.group().replace("'", ""))
                .toList();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Main.run(
                words,
                new Context(InputStream.nullInputStream(), out, out, Map.of())
                        .forRequest(folder.toString(), out, null));
        return out.toString(UTF_8);
    }

    private String shell(String line) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder("sh", "-c", line).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().put("PATH", LLVM + ":" + System.getenv("PATH"));
        Process process = builder.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }
}
