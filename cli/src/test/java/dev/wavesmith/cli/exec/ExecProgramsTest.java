package dev.wavesmith.cli.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.wavesmith.cli.server.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the scenes of one HIP program. It needs clang 22, and Debian 12's libamdhip64-dev and rocm-device-libs. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Timeout(300)
class ExecProgramsTest {
    private static final Path SOURCE = Path.of("src/test/resources/exec/scenes.hip");
    private static final Path CLANG =
            Path.of(System.getenv().getOrDefault("LLVM_BIN", "/usr/lib/llvm-22/bin"), "clang++");
    private static final String LIBRARIES = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";
    private static final String FLAGS = "-std=c++17 -w -mcode-object-version=5 -D__AMDGCN_WAVEFRONT_SIZE=32"
            + " --hip-version=5.2.0 --rocm-path=/usr --rocm-device-lib-path=" + LIBRARIES
            + " -Xclang -mlink-builtin-bitcode -Xclang " + LIBRARIES + "/hip.bc";

    private static Installation installation;

    @BeforeAll
    static void build(@TempDir Path root) throws Exception {
        boolean installed = List.of(CLANG, Path.of(LIBRARIES), Path.of("/usr/include/hip")).stream()
                .allMatch(Files::exists);
        assumeTrue(installed || System.getenv("WAVESMITH_REQUIRE_HIP") != null, "clang or HIP is not installed");
        installation = Installation.in(root);
        installation.buildClient();
        Files.copy(SOURCE, root.resolve("work/scenes.hip"));
        assertThat(installation.run(CLANG + " " + FLAGS + " -O1 -gline-tables-only --offload-arch=gfx1030 scenes.hip"
                        + " -no-hip-rt -lamdhip64 -pthread -o scenes"))
                .isEmpty();
    }

    private static String run(String options, String scene) throws IOException {
        return installation.run("$W exec " + options + " -- ./scenes " + scene + "; echo status $?");
    }

    /** The start of a message about the line that holds a text. */
    private static String lineOf(String text) throws IOException {
        List<String> lines = Files.readAllLines(SOURCE);
        return "scenes.hip:"
                + (1 + lines.stream().takeWhile(line -> !line.contains(text)).count()) + ":\\d+: ";
    }

    @ParameterizedTest
    @CsvSource({"--check, right", "'', right", "--check, fork", "'', wild", "--check, leak"})
    void aRightProgramPasses(String options, String scene) throws Exception {
        assertThat(run(options, scene)).isEqualTo("status 0\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            invalid-free         | invalid-free         | offset 4 of allocation #2 (256 bytes), and not its start
            bad-copy             | bad-copy             | hipMemcpy writes 256 bytes at offset 4
            uninitialised-global | uninitialised-global | allocation #2 is from this hipMalloc
            stream-race          | stream-race          | launched by this hipGraphAddKernelNode
            direction            | bad-copy             | its destination is on the host, but it is device memory
            early-use            | stream-race          | which hipMallocAsync allocates
            early-read           | host-race            | the host uses that memory
            early-write          | host-race            | offset 20 of allocation #2
            """)
    void eachBugIsFound(String scene, String kind, String message) throws Exception {
        assertThat(run("--check", scene)).contains("[" + kind + "]", message).endsWith("status 1\n");
    }

    @Test
    void aFaultNamesItsLinesEvenIfNothingWaitsForTheKernel() throws Exception {
        assertThat(run("--json f.json --sarif f.sarif --stats s.json", "use-after-free"))
                .containsPattern(lineOf("void add(") + "error: .*use-after-free")
                .containsPattern(lineOf("// launch") + "note: the kernel is launched")
                .containsPattern(lineOf("// allocation") + "note: allocation #2 is from this hipMalloc")
                .containsPattern(lineOf("// free") + "note: it was freed by this hipFree")
                .endsWith("status 1\n");
        assertThat(installation.run("cat f.json")).contains("\"kind\" : \"use-after-free\"", "[ \"add(int*, int)\" ]");
        assertThat(installation.run("cat f.sarif")).contains("\"ruleId\" : \"use-after-free\"", "startLine");
        assertThat(installation.run("cat s.json")).contains("\"workgroupSize\" : [ 64, 1, 1 ]", "\"waves\"");
    }

    @Test
    void aProfileAddsUpTheLaunchesOfEachKernel() throws Exception {
        assertThat(run("--profile --profile-json p.json", "stream-race"))
                .contains("Profile of add(int*, int) on gfx1030, 4 launches", "scenes.hip:");
        assertThat(installation.run("cat p.json")).contains("\"launches\" : 4", "\"activeLanes\"");
        assertThat(installation.run("$W report scenes --profile-json p.json")).contains("\"counts\":{\"executions\":");
    }

    @Test
    void findingsAreSuppressedByKindAndKernel() throws Exception {
        assertThat(run("--check --suppress '*-race:add('", "stream-race")).isEqualTo("status 0\n");
        assertThat(run("--check --suppress stream-race:other", "stream-race")).endsWith("status 1\n");
    }

    @Test
    void aKernelPrintsToTheProgramsStreams() throws Exception {
        assertThat(installation.run("$W exec -- ./scenes assert 2>errors")).isEqualTo("before\nvalue 12\n");
        assertThat(installation.run("cat errors")).contains("value < 10", "[trap]");
    }

    @Test
    void printingFromTwoStreamsIsNoRace() throws Exception {
        assertThat(run("--check", "chatter")).isEqualTo("value 1\nvalue 1\nstatus 0\n");
    }

    @Test
    void breakpointsOutlastALaunchAndTheProgramGetsRightResultsAfterGoingBack() throws Exception {
        String commands =
                "break count\\nwatch arg0[5]\\nc\\nc\\nrc\\np arg0[5]\\np arg1\\ndelete 2\\nc\\np counter\\nquit\\nleft\\n";
        assertThat(installation.run(
                        "printf '" + commands + "' | $W exec --debug --check -- sh -c './scenes right; cat'; echo $?"))
                .containsSubsequence("Kernel add stands", "1 (pending)", "New value = 1\n", "New value = 11\n")
                .containsSubsequence("arg0[5] = 1\n", "arg1 = 10", "Breakpoint 1,", "void count()", "counter = {5}")
                .doesNotContain("error", "line ")
                .endsWith("left\n0\n");
    }

    @Test
    void aStepStopsAtTheEndOfALaunchAndAtTheStartOfTheNext() throws Exception {
        assertThat(run("--debug --batch --ex 'si 999' --ex 'si 999' --ex si --ex 'p arg1'", "right"))
                .containsSubsequence("The wave has ended", "The launch has ended", "Kernel add stands", "arg1 = 10")
                .endsWith("status 0\n");
    }

    @Test
    void theDebuggerStopsAtAFailedAssertionAndItsMessageComesOnce() throws Exception {
        assertThat(run("--debug --batch --ex c --ex 'p arg0' --ex c", "assert"))
                .containsSubsequence("[trap]", "=> ", "s_trap", "arg0 = 12")
                .containsOnlyOnce("value 12")
                .endsWith("status 1\n");
    }

    @Test
    void aKernelGetsTheClustersThatItAsksFor() throws Exception {
        assertThat(installation.run("""
                $W llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1250 -filetype=hsaco - -o clusters.hsaco <<'END'
                define amdgpu_kernel void @clusters(ptr addrspace(1) %out) "amdgpu-cluster-dims"="3,1,1" {
                  %group = call i32 @llvm.amdgcn.workgroup.id.x()
                  %cluster = call i32 @llvm.amdgcn.cluster.id.x()
                  %at = getelementptr i32, ptr addrspace(1) %out, i32 %group
                  call void @llvm.amdgcn.s.cluster.barrier()
                  store i32 %cluster, ptr addrspace(1) %at
                  ret void
                }
                END
                """)).isEmpty();
        assertThat(run("-mcpu=gfx1250 --check", "clusters 6")).isEqualTo("0 0 0 1 1 1 status 0\n");
        assertThat(run("-mcpu=gfx1250", "clusters 4"))
                .contains("cannot be cut into clusters of (3,1,1)")
                .endsWith("status 1\n");
    }

    @Test
    void anUnsupportedCallIsNamedOnce() throws Exception {
        assertThat(run("", "unsupported"))
                .isEqualTo("wavesmith exec: warning: hipIpcGetMemHandle is not supported\nstatus 0\n");
    }

    @Test
    void aProgramWithoutCodeForTheProcessorIsToldWhatItHas() throws Exception {
        assertThat(run("-mcpu=gfx942", "early-write"))
                .contains("no code for gfx942; there is code for gfx1030 [no-code]")
                .endsWith("status 1\n");
    }

    @Test
    void theGuidesExampleRunsUnderCTest() throws Exception {
        assumeTrue(
                installation.run("command -v ctest").contains("ctest")
                        || System.getenv("WAVESMITH_REQUIRE_HIP") != null,
                "CMake is not installed");
        assertThat(installation.run("cmake -S '" + Path.of("../examples/ctest").toAbsolutePath() + "' -B build"
                        + " -DCMAKE_CXX_COMPILER=" + CLANG + " -DCMAKE_CXX_FLAGS='" + FLAGS + "'"
                        + " -DCMAKE_CXX_COMPILER_WORKS=1 -DCMAKE_CROSSCOMPILING_EMULATOR=\"$W;exec;--check;--\""
                        + " && cmake --build build && ctest --test-dir build --output-on-failure"))
                .containsPattern("scale \\.+ +Passed")
                .containsPattern("scale-unordered \\.+\\*+Failed")
                .contains("[stream-race]");
    }
}
