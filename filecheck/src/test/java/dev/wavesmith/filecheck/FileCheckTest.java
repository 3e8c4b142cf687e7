package dev.wavesmith.filecheck;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.base.Diagnostic;
import dev.wavesmith.base.Diagnostic.Severity;
import dev.wavesmith.base.Source;
import dev.wavesmith.filecheck.CheckResult.Verdict;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, a slash with a space on each side is a line break. */
class FileCheckTest {
    private static String lines(String text) {
        return text.replace(" / ", "\n").replace("~", "") + "\n";
    }

    private static CheckResult check(String checks, String input, CheckOptions.Builder options) {
        return FileCheck.check(Source.of("checks", lines(checks)), Source.of("input", lines(input)), options.build());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            CHECK: a b / CHECK: c                                ; a   b c          ; c a b
            CHECK: a / CHECK-NEXT: b                             ; a / b            ; a / x / b
            CHECK: a / CHECK-SAME: b                             ; a b              ; a / b
            CHECK: a / CHECK-EMPTY: / CHECK-NEXT: b              ; a / ~ / b        ; a / x / b
            CHECK: a / CHECK-NOT: x / CHECK: b                   ; x a b x          ; a x b
            CHECK-DAG: a / CHECK-DAG: b / CHECK-DAG: a           ; b a a            ; b a
            CHECK-DAG: a / CHECK-NOT: x / CHECK-DAG: b           ; x a b            ; b a
            CHECK-COUNT-3: a                                     ; a a / a          ; a a
            CHECK-LABEL: f: / CHECK: a / CHECK-LABEL: g:         ; f: a g:          ; f: g: a
            CHECK{LITERAL}: [[a]]{{b}}                           ; [[a]]{{b}}       ; ab
            COM: CHECK: x / CHECK: a                             ; a                ; x
            CHECK: {{^a+$}}                                      ; b / aa           ; baa
            CHECK: [[R:v[0-9]+]] / CHECK: use [[R]]              ; v12 use v12      ; v12 use v1
            CHECK: [[R:v[0-9]+]], [[R]]{{$}}                     ; v1, v2, v2       ; v1, v12
            CHECK: v[[#N:]] / CHECK: v[[#mul(N,2)+1]]            ; v7 v15           ; v7 v14
            CHECK: [[#%#.4x,A:]] / CHECK: [[#A+1]]               ; 0x00ff 0x0100    ; 0x00ff 0x100
            CHECK: [[#N:]] / CHECK: [[#%d,0-N]]                  ; 99999999999999999999 -99999999999999999999 ; 1 1
            COM: / CHECK: [[@LINE]] [[#@LINE+1]]                 ; 2 3              ; 1 2
            CHECK: a[[E:x*]] / CHECK: [[E]]                      ; axbx             ; ab
            """)
    void directivesTellGoodInputFromBad(String checks, String good, String bad) {
        FileCheck.check(lines(checks), lines(good)).assertPassed();
        assertThat(FileCheck.check(lines(checks), lines(bad)).verdict()).isEqualTo(Verdict.FAILED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            CHECK:                    ; 7  ; found empty check string
            CHECK-NEXT: a             ; 1  ; without previous
            CHECK_NOT: a              ; 1  ; misspelled directive 'CHECK_NOT:'
            CHECK-DAG-NOT: a          ; 7  ; unsupported -NOT combo
            CHECK-COUNT-0: a          ; 14 ; invalid count
            CHECK-LABEL: [[A]]        ; 1  ; with variable definition or use
            CHECK: {{a                ; 8  ; no end '}}'
            CHECK: {{(a}}             ; 10 ; invalid regex: parentheses not balanced
            CHECK: {{((a{255}){255}){255}b}} ; 10 ; too large
            CHECK: [[#A*2]]           ; 12 ; unsupported operation '*'
            CHECK: [[#A:]] [[#A]]     ; 19 ; defined earlier in the same CHECK directive
            CHECK: [[#A:]] [[A:b]]    ; 18 ; numeric variable with name 'A' already exists
            OTHER: a                  ; 0  ; no check strings found with prefix 'CHECK:'
            """)
    void aBadCheckFileIsRefusedBeforeInputIsRead(String checks, int column, String message) {
        CheckResult result = FileCheck.checkInPlace(
                Source.of("checks", checks),
                () -> {
                    throw new AssertionError("read the input");
                },
                CheckOptions.DEFAULTS);
        assertThat(result.exitStatus()).isEqualTo(2);
        assertThat(result.diagnostics()).singleElement().satisfies(error -> {
            assertThat(error.column()).isEqualTo(column);
            assertThat(error.message()).contains(message);
        });
    }

    @Test
    void eachOptionChangesTheVerdict() {
        record Trial(String checks, String input, CheckOptions.Builder options) {}
        for (Trial trial : List.of(
                new Trial("CHECK: a b", "a\tb", CheckOptions.builder().strictWhitespace(true)),
                new Trial("CHECK: a", "a b", CheckOptions.builder().matchFullLines(true)),
                new Trial("CHECK: a{{[b]}}", "AB", CheckOptions.builder().ignoreCase(true)),
                new Trial("CHECK: a", "a b", CheckOptions.builder().implicitCheckNots(List.of("b"))),
                new Trial("CHECK: [[#N+1]][[S]]", "3x", CheckOptions.builder().definitions(List.of("#N=2", "S=x"))),
                new Trial("A: a / B: b", "a b", CheckOptions.builder().checkPrefixes(List.of("A", "B"))),
                new Trial("X: CHECK: b / CHECK: a", "a", CheckOptions.builder().commentPrefixes(List.of("X"))),
                new Trial(
                        "CHECK-DAG: a / CHECK-DAG: a",
                        "a",
                        CheckOptions.builder().allowDagOverlap(true)),
                new Trial(
                        "CHECK: [[V:a]] / CHECK-LABEL: b / CHECK: [[V]]",
                        "a b a",
                        CheckOptions.builder().scopedVariables(true)))) {
            assertThat(check(trial.checks, trial.input, trial.options).passed())
                    .as(trial.checks)
                    .isNotEqualTo(check(trial.checks, trial.input, CheckOptions.builder())
                            .passed());
        }
    }

    @Test
    void aFailureIsExplainedInTextAndAsObjects() {
        CheckResult result =
                check("CHECK: load [[R:v.]] / CHECK: store [[R]]", "load v1 / store v2", CheckOptions.builder());
        assertThat(result.diagnostics().get(0))
                .isEqualTo(new Diagnostic(
                        Severity.ERROR,
                        "checks",
                        2,
                        8,
                        "CHECK: expected string not found in input",
                        "CHECK: store [[R]]"));
        assertThat(result.report()).endsWith("""
                <<<<<<
                           1: load v1\s
                check:2'0            X error: no match found
                check:2'1              with "R" equal to "v1"
                           2: store v2\s
                check:2'0     ~~~~~~~~~
                check:2'2     ?         possible intended match
                >>>>>>
                """);
        assertThatThrownBy(result::assertPassed)
                .isInstanceOf(AssertionError.class)
                .hasMessage(result.report());
    }

    @Test
    void anEmptyInputNeedsPermission() {
        assertThat(FileCheck.check("CHECK-NOT: a", "").verdict()).isEqualTo(Verdict.EMPTY_INPUT);
        CheckOptions options = CheckOptions.builder().allowEmptyInput(true).build();
        FileCheck.check(Source.of("c", "CHECK-NOT: a"), Source.of("i", ""), options)
                .assertPassed();
    }

    @Test
    void crlfIsALineEndAndOtherBytesPassThrough() {
        FileCheck.check("CHECK: a{{$}}\r\nCHECK-NEXT: b\r\n", "a\r\nb\r\n").assertPassed();
        Source input = new Source("i", new byte[] {(byte) 0xff, 0, '\n'});
        CheckResult result = FileCheck.check(Source.of("c", "CHECK: {{^.$}}x"), input, CheckOptions.DEFAULTS);
        assertThat(new String(result.reportBytes(), ISO_8859_1)).contains("1: \u00ff\0 \n");
    }

    @Test
    void aLineMayReferBackToAnyNumberOfVariables() {
        StringBuilder checks = new StringBuilder("CHECK:");
        for (char name = 'A'; name <= 'L'; name++) {
            checks.append("[[").append(name).append(":[a-z]]]");
        }
        checks.append("=[[L]][[A]]");
        FileCheck.check(checks.toString(), "abcdefghijkl=la").assertPassed();
        assertThat(FileCheck.check(checks.toString(), "abcdefghijkl=ka").passed())
                .isFalse();
    }

    @Test
    void anExplosiveBackReferenceGivesUpAndNeverPassesForAbsent() {
        CheckResult result =
                FileCheck.check("CHECK-NOT: [[A:(a|aa)*]]b[[A]]c", "a".repeat(60) + "b" + "a".repeat(61) + "c");
        assertThat(result.verdict()).isEqualTo(Verdict.FAILED);
        assertThat(result.diagnostics().get(0).message()).startsWith("gave up after");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CHECK-DAG-SAME: x",
                "CHECK-DAG-COUNT-2: x",
                "CHECK-LABLE: x",
                "CHECK-next: x",
                "CHECK-COUNT: x",
                "CHECK-NEXT x",
                "CHECK : x",
                "CHECK{LITERL}: x"
            })
    void aDirectiveThatWouldBeIgnoredDrawsAWarning(String line) {
        CheckResult result = FileCheck.check("CHECK: a\n; " + line, "a");
        assertThat(result.exitStatus()).isZero();
        assertThat(result.diagnostics()).singleElement().satisfies(warning -> {
            assertThat(warning.severity()).isEqualTo(Severity.WARNING);
            assertThat(warning.line()).isEqualTo(2);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CHECK-SDAG: x",
                "CHECK-GFX9-NEXT: x",
                "COM: CHECK-DAG-SAME: x",
                "Uses CHECK-NEXT here",
                "CHECK that"
            })
    void otherPrefixesAndProseDrawNone(String line) {
        assertThat(FileCheck.check("CHECK: a\n; " + line, "a").diagnostics()).isEmpty();
    }

    @Test
    void interruptionStopsACheck() {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(() -> FileCheck.check("CHECK: a", "a")).isInstanceOf(CancellationException.class);
        } finally {
            Thread.interrupted();
        }
    }
}
