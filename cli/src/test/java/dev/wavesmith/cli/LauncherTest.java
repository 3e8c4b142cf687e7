package dev.wavesmith.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/wavesmith} in a checkout of its own, with scripts that stand in for Maven and Java. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    private static final String MAVEN = """
            echo build >> "$LOG"
            echo chatter
            mkdir -p cli/target && : > cli/target/wavesmith.jar
            """;

    private static final String JAVA = """
            for word; do case $word in -XX:SharedArchiveFile=*) archive=${word#*=} ;; esac; done
            case $* in
                *-Xshare:dump*) echo archive >> "$LOG"; : > "$archive" ;;
                *Rehearsal*) for folder; do :; done; : > "$folder/loaded" ;;
                *) [ -f "$archive" ] && echo archived
                   echo "$*" > "$LOG.options"
                   while [ "$1" != dev.wavesmith.cli.Main ]; do shift; done; shift
                   printf '[%s]' "$PWD" "$@"; exit 3 ;;
            esac
            """;

    private record Outcome(int status, String out, String err) {}

    @TempDir
    Path temporary;

    private Path folder;
    private Path jar;
    private String javaOptions = "";

    @BeforeEach
    void layOutCheckout() throws IOException {
        folder = temporary.toRealPath();
        jar = folder.resolve("check out/cli/target/wavesmith.jar");
        script("check out/bin/wavesmith", Files.readString(Path.of("../bin/wavesmith")));
        script("check out/distribution/checkout.sh", Files.readString(Path.of("../distribution/checkout.sh")));
        script("tools/mvn", MAVEN);
        script("jdk/bin/java", JAVA);
        Files.createSymbolicLink(folder.resolve("tools/link"), Path.of("../check out/bin/wavesmith"));
    }

    private void script(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text);
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private Process start(String... arguments) throws IOException {
        return startAs("tools/link", arguments);
    }

    private Process startAs(String launcher, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("sh", launcher));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
        builder.environment().put("LOG", folder.resolve("log").toString());
        builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        builder.environment().put("WAVESMITH_JAVA_OPTS", javaOptions);
        return builder.start();
    }

    private static Outcome finish(Process process) throws Exception {
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), out, err);
    }

    private List<String> log() throws IOException {
        return Files.readAllLines(folder.resolve("log"));
    }

    @Test
    void buildsOnceAndPassesArgumentsAndStatusThrough() throws Exception {
        String out = "archived\n[" + folder + "][a b][][*]";
        assertThat(finish(start("a b", "", "*")))
                .isEqualTo(new Outcome(3, out, "wavesmith: building with Maven; this happens once\n"));
        assertThat(finish(start("a b", "", "*"))).isEqualTo(new Outcome(3, out, ""));
        assertThat(log()).containsExactly("build", "archive");
    }

    @Test
    void twoAtOnceShareOneBuild() throws Exception {
        script("tools/mvn", MAVEN + "sleep 1; echo built >> \"$LOG\"\n");
        List<Process> both = List.of(start(), start());
        for (Process process : both) {
            assertThat(finish(process).status).isEqualTo(3);
            assertThat(log()).startsWith("build", "built").containsOnlyOnce("build");
        }
    }

    @Test
    void aFailedOrKilledBuildIsTriedAgain() throws Exception {
        script("tools/mvn", MAVEN + "exit 1\n");
        Outcome failed = finish(start());
        assertThat(failed.status).isEqualTo(2);
        assertThat(failed.out).isEmpty();
        assertThat(failed.err).contains("chatter", "the build failed");

        script("tools/mvn", MAVEN + "kill -9 \"$(readlink target/launcher/build.lock)\"\n");
        assertThat(finish(start()).status).isNotIn(0, 3);

        script("tools/mvn", MAVEN);
        assertThat(finish(start()).status).isEqualTo(3);
        assertThat(log()).containsExactly("build", "build", "build", "archive");
    }

    @Test
    void aChangedJarOrJavaGetsANewArchiveEvenIfItLooksOlder() throws Exception {
        finish(start());
        for (Path changed : List.of(jar, folder.resolve("jdk/bin/java"))) {
            Files.setLastModifiedTime(changed, FileTime.fromMillis(1_000_000));
            assertThat(finish(start()).out).startsWith("archived");
        }
        assertThat(log()).containsExactly("build", "archive", "archive", "archive");
    }

    @Test
    void buildsAgainOnlyWhenGitHasChangedTheSources() throws Exception {
        script("check out/isa/src/main/table", "");
        script("git/index", "");
        Files.writeString(folder.resolve("check out/.git"), "gitdir: ../git\n");
        finish(start());
        setAge("check out/isa/src/main/table", 300);
        setAge("check out/isa/src/main", 300);
        setAge("check out/cli/target/wavesmith.jar", 200);
        setAge("git/index", 100);
        finish(start());
        assertThat(log()).containsOnlyOnce("build");

        setAge("check out/target/launcher/checked", 90);
        setAge("check out/isa/src/main/table", 80);
        setAge("git/index", 70);
        finish(start());
        finish(start());
        assertThat(log()).filteredOn("build"::equals).hasSize(2);
    }

    private void setAge(String file, int seconds) throws IOException {
        Files.setLastModifiedTime(
                folder.resolve(file), FileTime.from(Instant.now().minusSeconds(seconds)));
    }

    @Test
    void installationsShareTheCacheAndNeverBuild() throws Exception {
        List<String> installations = List.of("one", "another", "one", "another");
        for (String root : installations) {
            script(root + "/bin/wavesmith", Files.readString(Path.of("../bin/wavesmith")));
            script(root + "/lib/wavesmith.jar", "");
        }
        for (String root : installations) {
            assertThat(finish(startAs(root + "/bin/wavesmith")).out).startsWith("archived");
        }
        assertThat(log()).containsExactly("archive", "archive");

        setAge("one/lib", 100);
        assertThat(finish(startAs("one/bin/wavesmith")).out).startsWith("archived");
        assertThat(log()).hasSize(3);
        assertThat(folder.resolve("cache/wavesmith").toFile().list()).hasSize(2);
    }

    @Test
    void aLinkWithTheNameOfAnLlvmToolRunsItsCommand() throws Exception {
        Files.createSymbolicLink(folder.resolve("tools/llvm-mc"), Path.of("link"));
        Files.createSymbolicLink(folder.resolve("tools/llvm-mc-22"), Path.of("llvm-mc"));
        assertThat(finish(startAs("tools/llvm-mc-22", "a b")).out).endsWith("][mc][a b]");
    }

    @Test
    void onlyTheFirstWordNamesTheCommand() throws Exception {
        finish(start("llc", "-o", "run", "a --persistent_worker b"));
        assertThat(folder.resolve("log.options")).content().contains("TieredStopAtLevel=1");
    }

    @Test
    void anInstallationWithoutItsJarSaysSo() throws Exception {
        script("one/bin/wavesmith", Files.readString(Path.of("../bin/wavesmith")));
        assertThat(finish(startAs("one/bin/wavesmith")).err).endsWith("/one/lib/wavesmith.jar is missing\n");
    }

    @Test
    void aClientForAnotherMachineIsPassedOver() throws Exception {
        Path client = folder.resolve("check out/native/target/native/wavesmith-client");
        Files.createDirectories(client.getParent());
        assertThat(Files.write(client, "\177ELF\0\0\0\0(".getBytes(UTF_8))
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        assertThat(finish(start("llc")).out).endsWith("][llc]");
    }

    @Test
    void onlyALargeInputGetsTheSerialCollector() throws Exception {
        Files.write(folder.resolve("large one.bc"), new byte[8 << 20]);
        Files.write(folder.resolve("small.bc"), new byte[1 << 10]);
        finish(start("llc", "large one.bc", "-o", "small.bc"));
        assertThat(folder.resolve("log.options")).content().contains("UseSerialGC");
        finish(start("llc", "small.bc", "--link", "large one.bc", "-o", "large one.bc"));
        assertThat(folder.resolve("log.options")).content().contains("UseG1GC");
        finish(start("mc", "large one.bc"));
        assertThat(folder.resolve("log.options")).content().contains("UseSerialGC");
        finish(start("mc", "small.bc"));
        assertThat(folder.resolve("log.options")).content().contains("UseG1GC");
    }

    @Test
    void leavesOutTheOptionsThatWouldClashWithTheUsers() throws Exception {
        finish(start("llc", "kernel.ll"));
        assertThat(folder.resolve("log.options")).content().contains("UseG1GC", "CICompilerCount");
        javaOptions = "-XX:+UseParallelGC -XX:TieredStopAtLevel=4";
        finish(start("llc", "kernel.ll"));
        assertThat(folder.resolve("log.options"))
                .content()
                .contains(javaOptions)
                .doesNotContain("UseG1GC", "CICompilerCount");
    }
}
