package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Input past each limit of docs/limits.md is refused, with its place and the limit's name. */
class LimitsTest {
    private static final int DEEP = 100_000;

    @TempDir
    Path folder;

    private static String each(int count, IntFunction<String> piece) {
        return IntStream.range(0, count).mapToObj(piece).collect(Collectors.joining());
    }

    private static Outcome assemble(String source) {
        return Outcome.of(source.getBytes(UTF_8), "mc", "-mcpu=gfx942", "-filetype=obj");
    }

    private static void assertRefused(Outcome outcome, String message) {
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.err().lines().findFirst().orElseThrow())
                .matches(".*:\\d+:\\d+: error: .*")
                .contains(message);
    }

    static Stream<Arguments> modules() {
        String global = "@g = global ";
        return Stream.of(
                argumentSet("arrays", global + "[1 x ".repeat(DEEP), "deeper than 200"),
                argumentSet("structs", global + "{".repeat(DEEP), "deeper than 200"),
                argumentSet("function types", global + "void (".repeat(DEEP), "deeper than 200"),
                argumentSet("constants", global + "i32 add (".repeat(DEEP), "deeper than 200"),
                argumentSet("metadata", "!0 = " + "!{".repeat(DEEP), "deeper than 200"),
                argumentSet(
                        "type aliases",
                        "%t0 = type i8\n" + each(DEEP, i -> "%t" + (i + 1) + " = type [1 x %t" + i + "]\n"),
                        "deeper than 200"),
                argumentSet(
                        "doubling types",
                        "%t0 = type i8\n"
                                + each(60, i -> "%t" + (i + 1) + " = type [1 x {%t" + i + ", %t" + i + "}]\n"),
                        "4 MiB to spell"),
                argumentSet("a struct in itself", "%t = type {%t}\n" + global + "%t zeroinitializer", "has no size"),
                argumentSet("a size that wraps", global + "[4611686018427387904 x i64] zeroinitializer", "2^63 bytes"),
                argumentSet("a long vector", global + "<4294967296 x i8> poison", "0 to 1048576"),
                argumentSet("a wide integer", global + "i99999999 0", "1 to 8388608 bits"),
                argumentSet("a long number", global + "i8388608 " + "9".repeat(DEEP), "20000 digits"),
                argumentSet(
                        "splats",
                        each(99, i -> "@g" + i + " = global <1048576 x i8> splat (i8 1)\n"),
                        "written out in full"),
                argumentSet("metadata kinds", global + "i8 0" + each(DEEP, i -> ", !k" + i + " !0"), "1000 kinds"),
                argumentSet(
                        "colliding names",
                        each(
                                1 << 12,
                                i -> "@" + each(12, bit -> (i >> bit & 1) == 0 ? "Aa" : "BB") + " = global i8 0\n"),
                        "same hash code"));
    }

    @ParameterizedTest(name = "{argumentSetName}")
    @MethodSource("modules")
    void irIsRefused(String module, String message) {
        assertRefused(Outcome.of(module.getBytes(UTF_8), "llc", "-mcpu=gfx942"), message);
    }

    static Stream<Arguments> sources() {
        return Stream.of(
                argumentSet("parentheses", ".long " + "(".repeat(DEEP), "more than 500 deep"),
                argumentSet("signs", "v_mov_b32 v0, " + "~".repeat(DEEP), "more than 500 deep"),
                argumentSet("operators", ".long a" + "+a".repeat(DEEP), "at most 1500 operators"),
                argumentSet("variables", each(3000, i -> "a" + (i + 1) + " = a" + i + " + 1\n"), "more than 2000 deep"),
                argumentSet("a recursive macro", ".macro m\nm\n.endm\nm", "more than 100 deep"),
                argumentSet("a growing argument", ".macro m a\nm \\a\\a\\a\\a\n.endm\nm x", "256 MiB of text"),
                argumentSet("parameters", ".macro m" + each(DEEP, i -> " p" + i) + "\n.endm", "1000 parameters"),
                argumentSet("an empty repetition", ".rept 100000000\n.endr", "256 MiB of text"),
                argumentSet("nested repetitions", ".rept 999\n".repeat(4) + ".endr\n".repeat(4), "256 MiB of text"),
                argumentSet(".fill", ".fill 1 << 62, 8, 1", "more than 256 MiB"),
                argumentSet(".zero", ".zero 1 << 29", "more than 256 MiB"),
                argumentSet(".org", ".org 1 << 40", "more than 256 MiB"),
                argumentSet("a late size", ".zero size\nsize = 1 << 40", "more than 256 MiB"),
                argumentSet(".bss", ".bss\n.zero 1 << 41", "would exceed"),
                argumentSet(".p2align", ".p2align 40", "from 0 to 24"),
                argumentSet(".octa", ".octa " + "9".repeat(10 * DEEP), "128 bits"),
                argumentSet(
                        "metadata", ".amdgpu_metadata\n" + "[".repeat(DEEP) + "\n.end_amdgpu_metadata", "100 deep"));
    }

    @ParameterizedTest(name = "{argumentSetName}")
    @MethodSource("sources")
    void assemblyIsRefused(String source, String message) {
        assertRefused(assemble(source), message);
    }

    @Test
    void paddingBetweenSectionsCountsToo() {
        assertThat(assemble(each(200, i -> ".section s" + i + "\n.p2align 24\n"))
                        .err())
                .contains("more than 256 MiB");
    }

    @Test
    void aLayoutThatNeverSettlesIsRefused() {
        assertThat(assemble("a: .zero b - a + 1\nb:").err()).contains("does not settle");
    }

    @Test
    void variablesThatDoubleAreEachWorkedOutOnce() {
        String doubling = "a: .byte 0\nb: x0 = b - a\n" + each(62, i -> "x" + (i + 1) + " = x" + i + " + x" + i + "\n");
        assertThat(assemble(doubling + ".quad x62")).isEqualTo(assemble(doubling + ".quad 1 << 62"));
        assertThat(assemble(doubling).status()).isZero();
    }

    @Test
    void aFileThatIncludesItselfIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("self.s"), ".include \"self.s\"\n");
        assertRefused(Outcome.of(new byte[0], "mc", "-mcpu=gfx942", file.toString()), "more than 100 deep");
    }

    static Stream<Arguments> checks() {
        return Stream.of(
                argumentSet("groups", "{{" + "(".repeat(DEEP) + "}}", "200 nested"),
                argumentSet("counts", "{{((a{255}){255}){255}b}}", "too large"),
                argumentSet("many counts", "{{(a{255}){255}a}}".repeat(200), "too large"),
                argumentSet("many ways", "{{((a?){250}){250}b}}", "gave up after"),
                argumentSet("backtracking", "{{(a*)*(a*)*\\1\\2b}}[[X:a*]][[X]]c", "gave up after"),
                argumentSet("numbers", "[[#" + "(".repeat(DEEP) + "]]", "1000"));
    }

    @ParameterizedTest(name = "{argumentSetName}")
    @MethodSource("checks")
    void checksAreRefused(String pattern, String message) throws IOException {
        assertRefused(check("CHECK: " + pattern, "a".repeat(5000) + "bac"), message);
    }

    @Test
    void anEmptyMatchIsNotRepeatedBillionsOfTimes() throws IOException {
        assertThat(check("CHECK-COUNT-2000000000: {{b*}}", "a").status()).isZero();
    }

    private Outcome check(String checks, String input) throws IOException {
        Path file = Files.writeString(folder.resolve("checks"), checks);
        return Outcome.of(input.getBytes(UTF_8), "filecheck", file.toString());
    }

    @Test
    void argumentFilesCannotMultiplyWithoutEnd() throws IOException {
        String inner = "a ".repeat(1000);
        for (int level = 0; level < 5; level++) {
            Path file = Files.writeString(folder.resolve("level" + level), inner);
            inner = ("'@" + file.toString().replace('\\', '/') + "' ").repeat(1000);
        }
        assertThat(Outcome.of(new byte[0], "mc", "@" + folder.resolve("level4")).err())
                .contains("more than 1000000 arguments");
    }
}
