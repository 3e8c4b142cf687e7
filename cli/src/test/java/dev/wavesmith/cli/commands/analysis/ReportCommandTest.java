package dev.wavesmith.cli.commands.analysis;

import static dev.wavesmith.cli.commands.analysis.Invocation.kernel;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    private static final String MARKUP_NAME = "</script><img id=injected>";
    private static final String CODE = """
              global_load_dwordx2 v[4:5], v[0:1], off
            .Lloop:
              v_add_f32 v2, v5, v2
              s_cbranch_scc0 .Lloop
            .rept 50000
              v_mov_b32 v3, v2
            .endr
              s_endpgm
            .type "NAME",@function
            "NAME": s_endpgm
            """.replace("NAME", MARKUP_NAME);

    /** Clicks about, and leaves what it sees in the page's title. */
    private static final String DRIVER = """
            <script>
            const seen = [];
            const click = text => [...document.querySelectorAll('#listing .link')].find(link => link.textContent === text).click();
            seen.push([...document.querySelectorAll('#listing .finding')].map(row => row.textContent).join(''));
            click('v5');
            seen.push(document.getElementById('subject').textContent);
            click('.L8');
            seen.push(document.getElementById('subject').textContent);
            click('v2');
            seen.push(document.getElementById('subject').textContent);
            seen.push('nodes ' + document.querySelectorAll('.node').length);
            seen.push('few rows ' + (document.querySelectorAll('.row').length < 300));
            seen.push('injected ' + (document.getElementById('injected') !== null));
            document.title = seen.join('|');
            </script>
            """;

    @Test
    void holdsResourcesAndFindingsAndNoMarkupFromTheInput() {
        Invocation report = Invocation.of(kernel(CODE.replace("50000", "1")), "report");
        assertThat(report.status()).as(report.err()).isZero();
        assertThat(report.out())
                .contains("\"vgprs\":8", "\"waves\":8", "[read-before-load]", "s_cbranch_scc0 .L8")
                .doesNotContain("<img", " src=", " href=");
    }

    @Test
    void namesWhatLimitsOccupancy() {
        String registers = kernel("s_endpgm\n").replace("next_free_vgpr 8", "next_free_vgpr 130");
        assertThat(Invocation.of(registers, "report").out())
                .contains("\"waves\":3,\"maxWaves\":8,\"limitedBy\":\"VGPRs\"");
        String lds = kernel("s_endpgm\n")
                .replace(".end_amdhsa_kernel", ".amdhsa_group_segment_fixed_size 40000\n.end_amdhsa_kernel");
        assertThat(Invocation.of(lds, "report").out()).contains("\"waves\":1,\"maxWaves\":8,\"limitedBy\":\"LDS\"");
    }

    @Test
    void worksInABrowser(@TempDir Path folder) throws IOException, InterruptedException {
        Path browser = Path.of(System.getenv().getOrDefault("CHROMIUM", "/usr/bin/chromium"));
        assumeTrue(Files.isExecutable(browser), "Chromium is not installed");
        String html = Invocation.of(kernel(CODE), "report").out().replace("</body>", DRIVER + "</body>");
        Path page = Files.writeString(folder.resolve("page.html"), html);
        Path dom = folder.resolve("dom.html");
        Process process = new ProcessBuilder(
                        browser.toString(),
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--dump-dom",
                        page.toUri().toString())
                .redirectOutput(dom.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES))
                    .as("the browser finished")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        String shown = Files.readString(dom);
        assertThat(shown.substring(shown.indexOf("<title>"), shown.indexOf("</title>")))
                .contains(
                        "[read-before-load]  after 0; insert before it: s_waitcnt vmcnt(0)",
                        "v5: 1 definition, 1 use",
                        ".L8: 1 definition, 1 use",
                        "v2: 1 definition, 50,001 uses",
                        "nodes 3|few rows true|injected false");
    }
}
