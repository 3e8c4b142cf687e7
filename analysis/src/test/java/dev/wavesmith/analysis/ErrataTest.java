package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the page on errata against what llc knows, and against the rules and features that it names. */
class ErrataTest {
    private static final Pattern ERRATUM = Pattern.compile("(?m)^  ([a-z0-9-]+) +- (.*)$");
    private static final Pattern TELLTALE =
            Pattern.compile("(?i)\\b(bug|hazard|war|waits|waitcnt|required|restricted|unreliable)\\b|d16-write");

    private static String page() throws IOException {
        return Files.readString(Path.of("../docs/errata.md"));
    }

    @Test
    void accountsForEveryBugAndHazardThatLlcNames() throws IOException, InterruptedException {
        Path llc = Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "llc");
        assumeTrue(
                Files.isExecutable(llc) || System.getenv("WAVESMITH_REQUIRE_LLVM") != null, "LLVM 22 is not installed");
        Process process = new ProcessBuilder(llc.toString(), "-mtriple=amdgcn", "-mattr=help")
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String help = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        process.waitFor();
        List<String> named = ERRATUM.matcher(help)
                .results()
                .filter(row -> TELLTALE.matcher(row.group()).find())
                .map(row -> row.group(1))
                .distinct()
                .toList();
        assertThat(named).hasSizeGreaterThan(25);
        List<String> rows = page().lines().filter(line -> line.startsWith("| ")).toList();
        assertThat(named)
                .allSatisfy(feature -> assertThat(rows).as(feature).anyMatch(row -> row.contains("`" + feature + "`")));
    }

    @Test
    void namesOnlyRulesThatExist() throws IOException {
        List<String> rules = Pattern.compile("\\[([a-z0-9-]+)]\\(lint\\.md#")
                .matcher(page())
                .results()
                .map(link -> link.group(1))
                .toList();
        assertThat(rules)
                .isNotEmpty()
                .allSatisfy(id -> assertThat(Rule.withId(id)).as(id).isNotNull());
    }

    @Test
    void documentsEveryRule() throws IOException {
        String page = Files.readString(Path.of("../docs/lint.md"));
        assertThat(Rule.values())
                .allSatisfy(rule -> assertThat(page.contains("| `" + rule.id() + "` |"))
                        .as(rule.id())
                        .isTrue());
    }

    @ParameterizedTest
    @CsvSource({
        "gfx9-generic, gfx90[02469c]",
        "gfx9-4-generic, gfx9[45].",
        "gfx10-1-generic, gfx101.",
        "gfx10-3-generic, gfx103.",
        "gfx11-generic, gfx11..",
        "gfx12-generic, gfx120."
    })
    void givesAGenericProcessorTheErrataOfAllItsMembers(String generic, String members) {
        List<Target> family = Target.processors().stream()
                .filter(name -> name.matches(members))
                .map(Target::of)
                .toList();
        assertThat(family).hasSizeGreaterThan(1);
        for (Feature feature : Feature.values()) {
            if (feature.name().matches(".*_(BUG|HAZARDS?)")) {
                assertThat(Target.of(generic).has(feature))
                        .as("%s", feature)
                        .isEqualTo(family.stream().anyMatch(member -> member.has(feature)));
            }
        }
    }
}
