package dev.wavesmith.filecheck;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.base.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares exit status and report with LLVM's FileCheck. The properties {@code cases}, {@code seed} and
 * {@code listings} (a folder of {@code .s} files) widen the search.
 */
class DifferentialTest {
    private static final Path FILE_CHECK =
            Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "FileCheck");

    private final Random random = new Random(Long.getLong("seed", 1));

    @TempDir
    Path folder;

    private TestReporter reporter;

    @BeforeEach
    void needLlvm(TestReporter testReporter) {
        reporter = testReporter;
        assumeTrue(
                Files.isExecutable(FILE_CHECK) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null,
                "LLVM's FileCheck is not installed");
    }

    @Test
    void agreesOnChecksOfAssemblyListings() throws Exception {
        List<Path> listings;
        try (Stream<Path> files = Files.list(Path.of(System.getProperty("listings", "src/test/resources")))) {
            listings = files.filter(file -> file.toString().endsWith(".s"))
                    .sorted()
                    .toList();
        }
        ListingCases cases = new ListingCases(random);
        compare(() -> {
            try {
                return cases.next(Files.readAllLines(listings.get(random.nextInt(listings.size())), ISO_8859_1));
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        });
    }

    @Test
    void agreesOnCornersOfTheSyntax() throws Exception {
        compare(new SyntaxCases(random)::next);
    }

    private void compare(Supplier<Case> cases) throws Exception {
        Map<Integer, Integer> statuses = new TreeMap<>();
        List<String> disagreements = new ArrayList<>();
        for (int i = Integer.getInteger("cases", 150); i > 0; i--) {
            Case tried = cases.get();
            Source checks = new Source("checks", tried.checks().getBytes(ISO_8859_1));
            Source input = new Source("input", tried.input().getBytes(ISO_8859_1));
            CheckResult result = FileCheck.check(checks, input, tried.options());
            statuses.merge(result.exitStatus(), 1, Integer::sum);
            String ours = comparable(result.exitStatus(), result.reportBytes());
            String theirs = askLlvm(checks, input, tried.flags());
            if (!ours.equals(theirs)) {
                disagreements.add("=== " + tried.flags() + "\n" + tried.checks() + "--- input\n" + tried.input()
                        + "\n--- ours " + ours + "\n--- LLVM " + theirs);
            }
        }
        reporter.publishEntry("cases by exit status", statuses.toString());
        assertThat(disagreements.size())
                .as("statuses %s; %s", statuses, disagreements.stream().limit(5).toList())
                .isZero();
        assertThat(statuses).containsKeys(0, 1);
    }

    private String askLlvm(Source checks, Source input, List<String> flags) throws Exception {
        Files.write(folder.resolve(checks.name()), checks.bytes());
        Files.write(folder.resolve(input.name()), input.bytes());
        List<String> command = new ArrayList<>(List.of(FILE_CHECK.toString(), checks.name(), "-input-file=input"));
        command.addAll(flags);
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().remove("FILECHECK_OPTS");
        Process process = builder.redirectErrorStream(true).start();
        byte[] report = process.getInputStream().readAllBytes();
        return comparable(process.waitFor(), report);
    }

    /** Leaves out our own warnings, and the empty line that LLVM adds after some syntax errors. */
    private static String comparable(int status, byte[] report) {
        String text = new String(report, ISO_8859_1)
                .replaceAll("(\033\\[1m)?checks:.*warning: .*\n.*\n.*\n(\033\\[0m)?", "")
                .stripTrailing();
        // LLVM quotes the wrong text for a function call whose arguments' formats conflict.
        text = text.contains("implicit format conflict") ? "implicit format conflict" : text;
        return "exit " + status + "\n" + text;
    }
}
