package dev.wavesmith.filecheck.regex;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quicktheories.QuickTheory.qt;
import static org.quicktheories.generators.SourceDSL.strings;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegexTest {
    /** The input with a slash at each boundary of the match, whose parts are separated by spaces in the pattern. */
    private static String divide(String pattern, String input) {
        List<Node> parts = new ArrayList<>();
        for (String part : pattern.split(" ", -1)) {
            parts.add(RegexParser.parse(part, false));
        }
        int[] bounds = new Regex(parts, false).find(input.getBytes(ISO_8859_1), 0, input.length(), true);
        if (bounds == null) {
            return "none";
        }
        StringBuilder marked = new StringBuilder(input);
        for (int i = bounds.length - 1; i >= 0; i--) {
            marked.insert(bounds[i], '/');
        }
        return marked.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a|ab|abc                  ; xabcd    ; x/abc/d
            b+|ab                     ; abbb     ; /ab/bb
            a|ab c|bcd d*             ; abcd     ; /ab/c/d/
            .* , .*                   ; a,b,c    ; /a,b/,/c/
            a* ab                     ; aaab     ; /aa/ab/
            a{2,3} a*                 ; aaaaa    ; /aaa/aa/
            []a-c-]+                  ; x]-bx    ; x/]-b/x
            [[:xdigit:][.tilde.]]+    ; g~fFg    ; g/~fF/g
            [[:<:]]b[[:>:]]           ; ab.bc.b  ; ab.bc./b/
            (a*)b\\1                  ; aaaba    ; aa/aba/
            (a*)*b\\1c                ; bc       ; /bc/
            a{,2}                     ; aa{,2}   ; a/a{,2}/
            ^b                        ; ab       ; none
            """)
    void matchesAreLeftmostThenLongestAndSoAreTheirParts(String pattern, String input, String expected) {
        assertThat(divide(pattern, input)).isEqualTo(expected);
    }

    @Test
    void onlyAnExplicitClassCrossesALine() {
        assertThat(divide("a . b", "a\nb")).isEqualTo("none");
        assertThat(divide("a [^x] b", "a\nb")).isEqualTo("none");
        assertThat(divide("a [[:space:]] ^bb", "a\nbb")).isEqualTo("/a/\n/bb/");
    }

    @Test
    void nestedRepetitionDoesNotBacktrack() {
        String input = "a".repeat(200_000);
        assertThat(divide("(a*)*(a|aa)+[bc]", input)).isEqualTo("none");
        assertThat(divide("(a*)* (a|aa)+", input)).endsWith("a/a/");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a|        ; empty (sub)expression
            a**       ; repetition-operator operand invalid
            a{2,1}    ; invalid repetition count(s)
            a{1       ; braces not balanced
            [b-a]     ; invalid character range
            [[:x:]]   ; invalid character class
            [[.xx.]]  ; invalid collating element
            [a        ; brackets ([ ]) not balanced
            (a\\1)    ; invalid backreference number
            """)
    void malformedExpressionsAreNamed(String pattern, String reason) {
        assertThatThrownBy(() -> RegexParser.parse(pattern, false)).hasMessage(reason);
    }

    @Test
    void literalSearchAgreesWithIndexOf() {
        qt().withFixedSeed(1)
                .forAll(
                        strings().betweenCodePoints('a', 'b').ofLengthBetween(0, 5),
                        strings().betweenCodePoints('a', 'c').ofLengthBetween(0, 60))
                .check((needle, text) -> new Literal(needle, false).find(text.getBytes(ISO_8859_1), 0, text.length())
                        == text.indexOf(needle));
    }
}
