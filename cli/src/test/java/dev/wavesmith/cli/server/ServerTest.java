package dev.wavesmith.cli.server;

import static dev.wavesmith.cli.server.Installation.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher, the client and the server as users do. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServerTest {
    private static final String VERSION = "$W mc --version";

    /** More than a pipe holds, so a writer that gets past it knows that the reader has begun. */
    private static final int LINES = 50_000;

    private static Installation installation;

    @BeforeAll
    static void install(@TempDir Path folder) throws Exception {
        installation = Installation.in(folder.toRealPath());
        installation.buildClient();
    }

    @AfterEach
    void endServers() throws Exception {
        installation.killServers();
    }

    private static void assertSameWithout(String script, int served) throws Exception {
        String direct = installation.run("export WAVESMITH_SERVER=0\n" + script);
        assertThat(installation.servers()).isEmpty();
        assertThat(installation.run(script)).isEqualTo(direct).doesNotContain("internal error");
        assertThat(installation.status()).contains(": " + served + " commands served");
    }

    @Test
    void streamsStatusFolderAndEnvironmentAreTheCallers() throws Exception {
        assertSameWithout("""
                $W llc -mcpu=gfx900 <saxpy.ll | $W mc -filetype=obj -o /dev/stdout | $W objdump -d -
                mkdir -p 'in side' && cd 'in side' && name=$(printf '\\303\\251') && echo 's_nop 1' >$name
                printf '.include "%s"' $name >a.s; $W mc -mcpu=gfx900 -g -filetype=obj a.s -o a.o; cksum a.o
                printf 's_nop 2\\nbad\\n' | $W mc -mcpu=gfx900 /dev/stdin; echo status $?
                echo 'OWN: y' >checks; echo x | WAVESMITH_COLOR=1 FILECHECK_OPTS=--check-prefix=OWN $W filecheck checks
                echo unread | { $W lint missing.s; echo status $?; cat; }
                """, 7);
    }

    @Test
    void whatOnlyTheCallerCanOpenOrMustNotBeDoneTwiceRunsWithoutIt() throws Exception {
        assertSameWithout("""
                echo 's_nop 1' | $W mc -mcpu=gfx900 /dev/fd/7 7<&0 </dev/null
                echo 's_nop 2' | $W mc -mcpu=gfx900 -o /dev/fd/7 7>&1
                rm -f pipe; mkfifo pipe; echo 's_nop 3' >pipe & $W mc -mcpu=gfx900 pipe
                echo 's_nop 2+2' >own.s; $W mc -mcpu=gfx900 own.s -o ./own.s; cat own.s
                printf 'f:\\ns_load_dword s0, s[4:5], 0\\nv_mov_b32 v0, s0\\ns_endpgm\\n' >own.s
                $W lint -mcpu=gfx900 --fix own.s; grep s_waitcnt own.s || echo internal error
                """, 0);
    }

    @Test
    void aFailedWriteEndsAsWithoutIt() throws Exception {
        assertThat(installation.run(VERSION + " >/dev/full; echo $?"))
                .isEqualTo("wavesmith mc: error: cannot write to standard output: No space left on device\n1\n");
        assertThat(installation.run("yes s_endpgm | head -" + LINES + " | { $W mc -mcpu=gfx900; echo $? >&2; } | true"))
                .isEqualTo("141\n");
    }

    @Test
    void filesGetTheCallersUmask() throws Exception {
        assertThat(installation.run("""
                for mask in 022 077; do umask $mask; $W llc -mcpu=gfx900 saxpy.ll -o $mask.s; stat -c %a $mask.s; done
                """)).isEqualTo("644\n600\n");
        assertThat(installation.run("$W server status")).hasLineCount(2).contains("1 commands served");
        assertThat(installation.run("$W server stop")).hasLineCount(2).startsWith("stopped process ");
        await(() -> installation.servers().isEmpty());
        assertThat(installation.run("$W server status")).isEqualTo("no server is running\n");
    }

    @Test
    void programsGetTheCallersStreamsAndEnvironment() throws Exception {
        assertSameWithout("""
                printf '#!/bin/sh\\n[ "$2" = "-###" ] && exit\\necho "[$LC_ALL][$LANG][$LANGUAGE] $1"; cat; exit 7' >tool
                chmod +x tool; echo input | LANG=zz_ZZ $W wrap ./tool --persistent_worker; echo status $?
                $W wrap ./missing
                """, 1);
    }

    @Test
    void aCommandOutlivesAServerThatHasTakenSomeOfItsInput() throws Exception {
        Process command = installation.start("$W mc -mcpu=gfx900 | uniq -c");
        try (OutputStream input = command.getOutputStream()) {
            input.write("s_nop 1\n".repeat(LINES).getBytes(UTF_8));
            input.flush();
            assertThat(installation.servers()).hasSize(1);
            installation.killServers();
            input.write("s_nop 2\n".repeat(LINES).getBytes(UTF_8));
        }
        assertThat(new String(command.getInputStream().readAllBytes(), UTF_8))
                .contains(LINES + " \ts_nop 1\n", LINES + " \ts_nop 2\n");
    }

    @Test
    void outputThatAKilledServerDeliveredIsNotRepeated() throws Exception {
        String script = "seq 0 60000 | sed 's/^/s_nop /' >long.s; $W mc -mcpu=gfx900 -show-encoding <long.s";
        Process command = installation.start(script);
        String start = new String(command.getInputStream().readNBytes(1000), UTF_8);
        assertThat(installation.status()).contains("0 commands served, 1 running");
        installation.killServers();
        String whole = start + new String(command.getInputStream().readAllBytes(), UTF_8);
        assertThat(whole.equals(installation.run(script))).isTrue();
    }

    @Test
    void aKilledClientsCommandStopsAndWritesNothing() throws Exception {
        Process command = installation.start("exec $W mc -mcpu=gfx900 -o never.s");
        await(() -> installation.status().contains("1 running"));
        command.toHandle().destroy();
        assertThat(command.waitFor()).isEqualTo(128 + 15);
        await(() -> installation.status().contains("0 commands served, 0 running"));
        assertThat(installation.root().resolve("work/never.s")).doesNotExist();
    }

    @Test
    void aChangedJarGetsANewServerAndEndsTheOld() throws Exception {
        installation.run(VERSION);
        List<ProcessHandle> old = installation.servers();
        installation.writeJar();
        installation.run(VERSION);
        await(() -> !installation.servers().containsAll(old));
        assertThat(installation.status()).contains("1 commands served");
        installation.writeJar();
        await(() -> installation.servers().isEmpty());
    }

    @Test
    void anIdleServerEnds() throws Exception {
        Process command = installation.start("WAVESMITH_SERVER_IDLE=1 $W mc -mcpu=gfx900");
        await(() -> installation.status().contains("1 running"));
        command.getOutputStream().close();
        await(() -> installation.servers().isEmpty());
        assertThat(command.waitFor()).isZero();
    }

    @Test
    void noServerIsUsedInAFolderThatOthersMayEnter() throws Exception {
        assertThat(installation.run(
                        "mkdir -p open/wavesmith; chmod 755 open/wavesmith; XDG_RUNTIME_DIR=$PWD/open " + VERSION))
                .startsWith("wavesmith 0.");
        assertThat(installation.root().resolve("work/open/wavesmith")).isEmptyDirectory();
    }

    @Test
    void aCommandWorksIfNoServerStarts() throws Exception {
        assertThat(installation.run("""
                mkdir -p jdk/bin
                printf '#!/bin/sh\\ncase $* in *--serve*) exit 1 ;; esac\\nexec "%s" "$@"' "$JAVA_HOME/bin/java" >jdk/bin/java
                chmod +x jdk/bin/java; JAVA_HOME=$PWD/jdk $W mc --version
                """)).startsWith("wavesmith 0.").hasLineCount(1);
    }

    /** {@code WAVESMITH_STRESS_COMMANDS} sets the size. */
    @Test
    @Timeout(value = 1200, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aParallelBuildGivesTheSameBytesWhileServersAreKilled() throws Exception {
        assumeTrue(
                installation.run("make --version").contains("GNU Make")
                        || System.getenv("WAVESMITH_REQUIRE_CC") != null,
                "there is no make");
        int commands = Integer.parseInt(System.getenv().getOrDefault("WAVESMITH_STRESS_COMMANDS", "48"));
        Files.writeString(installation.root().resolve("work/Makefile"), """
                # Each chain is four commands: through files, standard input and standard output.
                KINDS = gfx900 gfx1100
                all: $(foreach n,$(shell seq $(CHAINS)),$(foreach kind,$(KINDS),$(OUT)/$(n).$(kind).txt))
                $(OUT)/%.txt:
                \t$W llc -mcpu=$(subst .,,$(suffix $*)) saxpy.ll -o $@.s
                \tcat $@.s | $W mc -filetype=obj -o $@.o
                \t$W link $@.o -o - >$@.hsaco
                \t$W objdump -d - <$@.hsaco >$@
                """);
        assertThat(installation.run("mkdir alone served; WAVESMITH_SERVER=0 make -s -j2 OUT=alone CHAINS=1"))
                .isEmpty();
        Process make = installation.start("make -s -j8 OUT=served CHAINS=" + commands / 8);
        Random random = new Random(1);
        int kills = 0;
        // Each server gets to serve a few commands; one whose share is negative is struck as it starts.
        int share = 1;
        while (!make.waitFor(random.nextInt(40), TimeUnit.MILLISECONDS)) {
            Matcher served = Pattern.compile("(\\d+) commands served").matcher(installation.status());
            if (share < 0 || served.find() && Integer.parseInt(served.group(1)) >= share) {
                kills += (int) installation.servers().stream()
                        .filter(ProcessHandle::destroyForcibly)
                        .count();
                share = random.nextInt(-1, commands / 10);
            }
        }
        assertThat(new String(make.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        assertThat(make.exitValue()).isZero();
        assertThat(kills).isPositive();
        assertThat(installation.run("for file in served/*; do cmp $file alone/1.${file#*.}; done; ls served | wc -l"))
                .isEqualTo(commands + "\n");
        System.out.println(commands + " commands, " + kills + " servers killed");
    }
}
