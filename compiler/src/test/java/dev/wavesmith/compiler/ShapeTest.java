package dev.wavesmith.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.wavesmith.base.InputException;
import dev.wavesmith.base.Source;
import dev.wavesmith.filecheck.CheckOptions;
import dev.wavesmith.filecheck.FileCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compiles each file under {@code shapes} as its {@code RUN:} lines say, and checks the listing or the error. */
class ShapeTest {
    private static final Pattern RUN = Pattern.compile("; RUN: (?<not>not )?llc(?: -mtriple=(?<triple>\\S+))?"
            + "(?: -mcpu=(?<cpu>\\S+))?(?: -mattr=(?<attributes>\\S+))?(?<optimize> --optimize)? %s"
            + " \\| filecheck %s(?: --check-prefix(?:es)?[= ](?<prefixes>\\S+))?");
    private static final PassObserver VERIFIER = new PassObserver() {
        @Override
        public boolean wantsVerification() {
            return true;
        }
    };

    @TestFactory
    List<DynamicTest> listingsHaveTheirShapes() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/shapes"))) {
            for (Path file : files.sorted().toList()) {
                String text = Files.readString(file);
                List<String> lines =
                        text.lines().filter(line -> line.contains("RUN:")).toList();
                assertThat(lines).as("the RUN: lines of %s", file).isNotEmpty();
                for (String line : lines) {
                    tests.add(DynamicTest.dynamicTest(file.getFileName() + " " + line, () -> check(file, text, line)));
                }
            }
        }
        return tests;
    }

    private static void check(Path file, String text, String line) {
        Matcher run = RUN.matcher(line);
        assertThat(run.matches()).as("'%s' has the form %s", line, RUN).isTrue();
        TargetRequest target =
                new TargetRequest(group(run, "triple", ""), group(run, "cpu", ""), group(run, "attributes", ""));
        CompileOptions options = CompileOptions.of(target, OutputKind.ASSEMBLY)
                .withOptimization(run.group("optimize") != null)
                .withObserver(VERIFIER);
        Source source = Source.of(file.toString(), text);
        String output = run.group("not") == null
                ? new String(IrCompiler.compile(source, options), UTF_8)
                : String.valueOf(assertThrows(InputException.class, () -> IrCompiler.compile(source, options))
                        .getMessage());
        CheckOptions prefixes = CheckOptions.builder()
                .checkPrefixes(List.of(group(run, "prefixes", "CHECK").split(",", -1)))
                .build();
        FileCheck.check(source, Source.of("output", output), prefixes).assertPassed();
    }

    private static String group(Matcher run, String name, String otherwise) {
        String value = run.group(name);
        return value == null ? otherwise : value;
    }
}
