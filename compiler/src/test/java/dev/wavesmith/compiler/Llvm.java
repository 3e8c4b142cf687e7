package dev.wavesmith.compiler;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** LLVM 22 as an oracle. A test that uses it is skipped where it is not installed, unless it is required. */
public final class Llvm {
    private static final Path TOOLS = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"));

    private Llvm() {}

    private static Path present(Path file) {
        assumeTrue(Files.exists(file) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null, file + " is not installed");
        return file;
    }

    public static Path header(String name) {
        return present(TOOLS.resolveSibling("include/llvm").resolve(name));
    }

    /** All that a tool prints, given this input. */
    public static String run(String input, String tool, String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(List.of(present(TOOLS.resolve(tool)).toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        return output;
    }
}
