package dev.wavesmith.cli.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.cli.Main;
import dev.wavesmith.cli.frame.Context;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.ToIntBiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WorkerTest {
    private final CountDownLatch gate = new CountDownLatch(1);
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    /** Requests and answers are written with single quotes. */
    private List<String> serve(
            List<String> leading, ToIntBiFunction<List<String>, Context> commands, String... requests) {
        byte[] input = String.join("\n", requests).replace('\'', '"').getBytes(UTF_8);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Worker(new Context(new ByteArrayInputStream(input), out, log, Map.of()), leading, commands, Thread::new)
                .serve();
        return out.toString(UTF_8).replace('"', '\'').lines().toList();
    }

    /** {@code wait} blocks until {@code open} has run, or until it is interrupted. */
    private int gated(List<String> words, Context context) {
        context.out().print(String.join(" ", words));
        try {
            if (words.contains("open")) {
                gate.countDown();
            } else if (words.contains("wait")) {
                gate.await();
            }
            return 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return 1;
        }
    }

    @Test
    void failedAndMalformedRequestsDoNotHarmTheNext() {
        assertThat(serve(
                        List.of(),
                        Main::run,
                        "{'arguments': ['filecheck']}",
                        "{'arguments': [",
                        "{'arguments': [1]}",
                        "",
                        "{'inputs': [{'path': 'a', 'digest': 'b'}], 'arguments': ['--version'], 'verbosity': 1}"))
                .satisfiesExactly(
                        line -> assertThat(line)
                                .isEqualTo("{'exitCode':2,'output':'<check-file> not specified\\n','requestId':0}"),
                        line -> assertThat(line).startsWith("{'exitCode':1").contains("malformed request"),
                        line -> assertThat(line).contains("must hold strings"),
                        line -> assertThat(line).startsWith("{'exitCode':0,'output':'wavesmith "));
    }

    @Test
    void startUpArgumentsLeadEachRequest() {
        assertThat(serve(List.of("llc"), this::gated, "{'arguments': ['\\u00e9']}"))
                .containsExactly("{'exitCode':0,'output':'llc \u00e9','requestId':0}");
    }

    @Test
    void numberedRequestsRunSideBySide() {
        assertThat(serve(
                        List.of(),
                        this::gated,
                        "{'arguments': ['wait'], 'requestId': 1}",
                        "{'arguments': ['open'], 'requestId': 2}"))
                .containsExactlyInAnyOrder(
                        "{'exitCode':0,'output':'wait','requestId':1}", "{'exitCode':0,'output':'open','requestId':2}");
    }

    @Test
    void aCancelledRequestIsAnsweredOnceAndAnUnknownOneNever() {
        assertThat(serve(
                        List.of(),
                        this::gated,
                        "{'arguments': ['wait'], 'requestId': 1}",
                        "{'requestId': 1, 'cancel': true}",
                        "{'requestId': 9, 'cancel': true}",
                        "{'arguments': ['next'], 'requestId': 2}"))
                .containsExactlyInAnyOrder(
                        "{'exitCode':1,'output':'','requestId':1,'wasCancelled':true}",
                        "{'exitCode':0,'output':'next','requestId':2}");
    }

    @Test
    void aRequestWithoutAnIdCanBeCancelledToo() {
        assertThat(serve(
                        List.of(),
                        this::gated,
                        "{'arguments': ['wait']}",
                        "{'cancel': true}",
                        "{'arguments': ['next']}"))
                .containsExactly(
                        "{'exitCode':1,'output':'','requestId':0,'wasCancelled':true}",
                        "{'exitCode':0,'output':'next','requestId':0}");
    }

    @Test
    void requestsMaySpanLinesOrShareOne() {
        assertThat(serve(
                        List.of(),
                        this::gated,
                        "\uFEFF{\r",
                        "'inputs': [",
                        "{'path': '}'}],",
                        "'arguments': ['a\\'{'], 'future': {'field': [null]}",
                        "}{'arguments': ['b'],",
                        "  'request_id': '0'}{}"))
                .containsExactly(
                        "{'exitCode':0,'output':'a\\'{','requestId':0}",
                        "{'exitCode':0,'output':'b','requestId':0}",
                        "{'exitCode':0,'output':'','requestId':0}");
    }

    @Test
    void aRefusalCarriesTheIdOfItsRequest() {
        assertThat(serve(
                        List.of(),
                        this::gated,
                        "{'arguments': {'a': [1]}, 'requestId': 4}",
                        "{'requestId': 5, 'arguments': ['unfinished]}",
                        "no JSON at all",
                        "{'arguments': ['fine']}"))
                .satisfiesExactly(
                        line -> assertThat(line).contains("must be an array", "'requestId':4"),
                        line -> assertThat(line).contains("malformed request", "'requestId':5"),
                        line -> assertThat(line).contains("malformed request", "'requestId':0"),
                        line -> assertThat(line).contains("'output':'fine'"));
    }

    @Test
    void verbosityAddsToTheLogAndNotToTheAnswer() {
        assertThat(serve(List.of(), this::gated, "{'arguments': ['a']}", "{'arguments': ['b'], 'verbosity': 10}"))
                .endsWith("{'exitCode':0,'output':'b','requestId':0}");
        assertThat(log.toString(UTF_8)).matches("wavesmith: request 0: exit code 0 after \\d+ ms: b\n");
    }

    @Test
    void relativePathsStartInTheSandbox(@TempDir Path sandbox) throws IOException {
        Files.createDirectory(sandbox.resolve("my headers"));
        Files.writeString(sandbox.resolve("my headers/end.inc"), "s_endpgm\n");
        Files.writeString(sandbox.resolve("a.s"), ".include \"end.inc\"\n");
        Files.writeString(sandbox.resolve("flags"), "-I\nmy headers\n@quoted\n");
        Files.writeString(sandbox.resolve("quoted"), "-mcpu=gfx942 -filetype=obj 'a.s' -o a.o");
        String place = "'sandboxDir': '" + sandbox.toString().replace('\\', '/') + "'}";
        assertThat(serve(
                        List.of(),
                        Main::run,
                        "{'arguments': ['mc', '--flagfile=flags'], " + place,
                        "{'arguments': ['objdump', '-d', 'a.o'], " + place,
                        "{'arguments': ['objdump', '-d', 'a.o']}"))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("{'exitCode':0"),
                        line -> assertThat(line).contains("'\\na.o:\\tfile format", "s_endpgm"),
                        line -> assertThat(line).contains("a.o: error: no such file"));
    }

    @Test
    void inlineAssemblyIncludesFromTheSandbox(@TempDir Path sandbox) throws IOException {
        Files.writeString(sandbox.resolve("pause.inc"), ".macro pause\ns_sleep 7\n.endm\n");
        Files.writeString(sandbox.resolve("a.ll"), """
                module asm ".include \\22pause.inc\\22"
                define void @f() {
                  call void asm sideeffect "pause", ""()
                  ret void
                }
                """);
        String place = "'sandboxDir': '" + sandbox.toString().replace('\\', '/') + "'}";
        assertThat(serve(
                        List.of(),
                        Main::run,
                        "{'arguments': ['llc', '-mcpu=gfx942', '-filetype=obj', 'a.ll'], " + place,
                        "{'arguments': ['objdump', '-d', 'a.o'], " + place))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("{'exitCode':0"),
                        line -> assertThat(line).contains("s_sleep 7"));
    }
}
