package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Target;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the cases in the text files beside it through both the compiler's passes and the linter. */
class RulesTest {
    @TestFactory
    List<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String file : List.of("waits.txt", "gcn.txt", "rdna.txt", "cdna5.txt")) {
            try (InputStream in = Objects.requireNonNull(RulesTest.class.getResourceAsStream(file))) {
                String[] cases = new String(in.readAllBytes(), StandardCharsets.UTF_8).split("(?m)^== ", -1);
                for (int i = 1; i < cases.length; i++) {
                    List<String> lines = cases[i].lines().toList();
                    tests.add(DynamicTest.dynamicTest(
                            lines.get(0), () -> check(lines.get(0), lines.subList(1, lines.size()))));
                }
            }
        }
        return tests;
    }

    private static void check(String title, List<String> lines) {
        String[] words = title.split("[ :]", -1);
        // A mark after the rule says what the linter makes of it without --strict.
        String rule = words[1].replaceFirst("[?!]$", "");
        List<Boolean> errors =
                words[1].endsWith("?") ? List.of(false) : words[1].endsWith("!") ? List.of() : List.of(true);
        Target target = Snippets.target(words[0]);
        MachineFunction whole = function(target, lines);
        assertThat(new Linter(target, Policy.STRICT).check(whole)).as(title).isEmpty();

        MachineFunction bare = function(
                target, lines.stream().filter(line -> !line.startsWith("+")).toList());
        if (words[1].equals("-")) {
            assertThat(new Linter(target, Policy.STRICT).check(bare)).as(title).isEmpty();
        }
        LatePasses passes = new LatePasses(target);
        passes.insertWaits(bare);
        passes.mendHazards(bare);
        passes.mendHazards(bare);
        assertThat(Snippets.listing(bare)).as(title).isEqualTo(Snippets.listing(whole));

        for (int i = 0; i < lines.size() && !rule.equals("-") && !rule.equals("merged"); i++) {
            if (lines.get(i).startsWith("+")) {
                List<String> broken = new ArrayList<>(lines);
                broken.remove(i);
                List<Finding> findings = new Linter(target, Policy.STRICT).check(function(target, broken));
                assertThat(findings).as(title).hasSize(1);
                assertThat(findings.get(0).rule().id()).as(title).isEqualTo(rule);
                assertThat(new Linter(target, Policy.DEFAULT).check(function(target, broken)))
                        .as(title)
                        .map(Finding::isError)
                        .isEqualTo(errors);
                assertThat(findings.get(0).cause()).as(title).isNotNull();
                assertThat(findings.get(0).mend()).as(title).isNotEmpty();
            }
        }
    }

    private static MachineFunction function(Target target, List<String> lines) {
        return Snippets.function(
                target,
                lines.stream().map(line -> line.replaceFirst("^\\+", "")).collect(Collectors.joining("\n")));
    }
}
