package dev.wavesmith.cli.commands.analysis;

import static dev.wavesmith.cli.commands.analysis.Invocation.kernel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Uses the page in a window of 1024 by 700 pixels. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReportPageTest {
    private static final String CODE = """
              global_load_dwordx2 v[4:5], v[0:1], off
            .Lloop:
              v_add_f32 v2, v5, v2
              v_addc_co_u32 v1, vcc, 0, v1, vcc
              v_fmac_f32 v3, v2, v2
              s_cbranch_scc0 .Lloop
            .rept 500
              v_mov_b32 v3, v2
            .endr
            done: v_xor_b32 v7, v2, v2 ; </script><img id=injected>
              s_endpgm
            """;

    @TempDir
    static Path folder;

    private static @Nullable Browser started;
    private static int pages;

    @BeforeAll
    static void start() throws IOException {
        assumeTrue(Files.isExecutable(Browser.PROGRAM), "Chromium is not installed");
        started = new Browser(folder);
    }

    @AfterAll
    static void stop() throws IOException, InterruptedException {
        if (started != null) {
            started.close();
        }
    }

    private static Browser open(String input, Object... words) throws IOException {
        Invocation report = Invocation.of(input, words.length == 0 ? new Object[] {"report"} : words);
        assertThat(report.status()).as(report.err()).isZero();
        Browser browser = Objects.requireNonNull(started);
        browser.open(Files.writeString(folder.resolve(pages++ + ".html"), report.out())
                .toUri()
                .toString());
        return browser;
    }

    @Test
    void aLongFunctionDrawsFewRowsAndIsSearchedWhole() throws IOException {
        Browser page = open(kernel(CODE.replace("500", "50000")));
        page.click("#listing a", "v2");
        assertThat(page.text("#subject")).isEqualTo("v2: 1 definition, 50,003 uses");
        assertThat(page.text(".row").lines()).hasSizeLessThan(200).noneMatch(row -> row.contains("v_xor_b32_e32"));
        page.press("^f");
        page.type("V_XOR");
        page.press("Enter");
        assertThat(page.text("#subject")).isEqualTo("1 hit for V_XOR");
        assertThat(page.text("#listing .chosen")).contains("v_xor_b32_e32 v7");
        assertThat(page.text("#source .chosen")).contains("<img id=injected>");
        assertThat(page.evaluate("all('#injected').length")).isEqualTo("0");
    }

    @Test
    void aPlaceHasALinkAndBackReturnsToTheBranch() throws IOException {
        Browser page = open(kernel(CODE));
        page.click("#listing .code a", ".Lloop");
        assertThat(page.text("#listing .chosen")).contains("v_add_f32");
        String link = page.evaluate("location.href");
        page.evaluate("new Promise(done => { addEventListener('hashchange', done); history.back(); })");
        assertThat(page.text("#listing .chosen")).contains("s_cbranch_scc0 .Lloop");
        page.open(link);
        assertThat(page.text("#subject, #listing .chosen")).contains(".Lloop: 1 definition, 1 use", "v_add_f32");
    }

    @Test
    void theKeyboardReachesFindingsRegistersAndLabels() throws IOException {
        Browser page = open(kernel(CODE));
        page.press("n");
        assertThat(page.text("#listing .chosen")).contains("v_add_f32");
        page.press("Tab", "Tab", "Enter");
        assertThat(page.text("#subject")).isEqualTo("v5: 1 definition, 1 use");
        page.press("n");
        assertThat(page.text("#listing .chosen")).contains("global_load");
        page.press("ArrowDown", "Enter");
        assertThat(page.text("#subject")).startsWith(".Lloop:");
        page.press("End");
        assertThat(page.text("#listing .chosen")).contains("s_endpgm");
    }

    @Test
    void theMendStandsWhereItBelongsAndNothingOfAFindingIsCutOff() throws IOException {
        Browser page = open(kernel(CODE));
        for (int width : new int[] {1024, 1600, 640}) {
            page.resize(width);
            assertThat(page.text("#listing .row").replaceAll("\\s+", " "))
                    .containsSubsequence(
                            ".Lloop:",
                            "+ s_waitcnt vmcnt(0) ; insert here",
                            "v_add_f32",
                            "^ <stdin>:7: ",
                            "[read-before-load]",
                            "It comes after global_load_dwordx2 at 0x0 (<stdin>:5)");
            assertThat(
                            page.evaluate(
                                    "all('.finding, .mend, #references .row').every(row => row.offsetWidth <= row.closest('.pane').clientWidth)"))
                    .isEqualTo("true");
        }
    }

    @Test
    void theFunctionIsNamedAndItsPeakMarked() throws IOException {
        Browser page = open(kernel(CODE));
        assertThat(page.text("h1")).isEqualTo("k");
        page.click("#legend a", "VGPRs");
        assertThat(page.text("#listing .chosen .vector.peak")).isEqualTo("5");
    }

    @Test
    void aCarryOutIsADefinitionAndAnAccumulatorBoth() throws IOException {
        Browser page = open(kernel(CODE));
        String marks = "all('#listing .def, #listing .use').slice(0, 2).map(node => node.className)";
        page.click("#listing a", "vcc");
        assertThat(page.evaluate(marks)).isEqualTo("plain def,plain use");
        page.click("#listing a", "v3");
        assertThat(page.evaluate(marks)).isEqualTo("plain def use,plain def");
    }

    @Test
    void scrollingKeepsTheSelection() throws IOException {
        Browser page = open(kernel(CODE));
        page.evaluate("getSelection().setBaseAndExtent(all('#listing .code')[2], 0, all('#listing .code')[4], 0)");
        String selected = page.evaluate("getSelection()");
        assertThat(selected.strip().lines().map(String::strip))
                .containsExactly("v_addc_co_u32_e32 v1, vcc, 0, v1, vcc", "v_fmac_f32_e32 v3, v2, v2");
        page.evaluate("all('#listing')[0].scrollTop = 99999");
        assertThat(page.text("#listing .row")).contains("s_endpgm");
        assertThat(page.evaluate("getSelection()")).isEqualTo(selected);
    }

    @Test
    void theTableFillsTheWindowSortsAndFilters() throws IOException {
        String functions = IntStream.range(0, 80)
                .mapToObj(i -> ".type f%d,@function\nf%d:\n%ss_endpgm\n".formatted(i, i, "v_nop\n".repeat(i * 7 % 80)))
                .collect(Collectors.joining());
        Browser page = open(functions, "report", "-mcpu=gfx942");
        assertThat(page.evaluate("all('tbody tr').filter(row => row.getBoundingClientRect().bottom < 700).length > 25"))
                .isEqualTo("true");
        page.click("th button", "Instructions");
        assertThat(page.text("td a")).startsWith("f57\nf34\n");
        page.press("/");
        page.type("f7");
        assertThat(page.text("#summary")).startsWith("11 of 80 functions");
        page.press("Enter");
        assertThat(page.text("h1")).isEqualTo("f79");
        page.evaluate("new Promise(done => { addEventListener('hashchange', done); history.back(); })");
        assertThat(page.text("td a").lines()).hasSize(11);
    }

    @Test
    void anInternalCalleeIsALink() throws IOException {
        Browser page = open(ReportCommandTest.CALLS, "report", "-mcpu=gfx1100");
        page.click("td a", "caller");
        page.click("#listing a", "helper");
        assertThat(page.text("h1")).isEqualTo("helper");
    }

    @Test
    void aLaunchShowsAsHeatOnCodeAndSource() throws IOException {
        Browser page = open("", "report", "../examples/squares.s", "--global-size=8", "--arg=out=i32:8");
        page.click("#legend a", "Hottest");
        assertThat(page.text("#listing .chosen, #source .chosen").lines())
                .hasSize(2)
                .allMatch(row -> row.matches(".*8\\d\\.\\d%.*s_waitcnt lgkmcnt\\(0\\)"));
        assertThat(page.text("#details")).contains("squares.s:15", "1 execution", "waiting for scalar memory");
        page.click("#source span", "global_store");
        assertThat(page.text("#details")).contains("8.0 of 32 lanes", "25% of its cache lines used");
    }
}
