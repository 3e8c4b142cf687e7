package dev.wavesmith.cli.commands.analysis;

import static dev.wavesmith.cli.commands.analysis.Invocation.kernel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.ByteSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LintCommandTest {
    private static final String BROKEN = """
              global_load_dword v2, v[0:1], off
              v_rcp_f32 v3, v2 ; needs the load
              v_add_f32 v3, v3, v3
              s_endpgm
            """;

    @Test
    void givesBothInstructionsTheRuleAndTheMend() {
        Invocation lint = Invocation.of(kernel(BROKEN), "lint");
        assertThat(lint.status()).isEqualTo(1);
        assertThat(lint.err())
                .containsSubsequence(
                        ":6:3: error: v2: ",
                        "[read-before-load]",
                        ":5:3: note: ",
                        "insert 's_waitcnt vmcnt(0)'",
                        ":7:3: error: v3: ",
                        "[transcendental-use]",
                        ":6:3: note: ",
                        "insert 's_nop 0'");
    }

    @Test
    void readsObjectsAndCodeObjects(@TempDir Path folder) {
        for (String type : new String[] {"obj", "hsaco"}) {
            Path object = folder.resolve(type);
            assertThat(Invocation.of(kernel(BROKEN), "mc", "-filetype=" + type, "-o", object)
                            .status())
                    .isZero();
            Invocation lint = Invocation.of("", "lint", object);
            assertThat(lint.status()).isEqualTo(1);
            assertThat(lint.err()).contains(":k:0x", "[read-before-load]: v_rcp_f32_e32 v3, v2");
            assertThat(Invocation.of("", "lint", "--fix", object).status()).isEqualTo(2);
        }
    }

    @Test
    void readsTheCodeObjectsInABundle(@TempDir Path folder) throws IOException {
        Path object = folder.resolve("k.hsaco");
        Invocation.of(kernel(BROKEN), "mc", "-filetype=hsaco", "-o", object);
        byte[] code = Files.readAllBytes(object);
        String id = "hipv4-amdgcn-amd-amdhsa--gfx942";
        ByteSink bundle = new ByteSink().text("__CLANG_OFFLOAD_BUNDLE__").put64(1);
        bundle.put64(4096).put64(code.length).put64(id.length()).text(id);
        Path file = Files.write(
                folder.resolve("k.hipfb"), bundle.align(4096).put(code).toArray());
        assertThat(Invocation.of("", "lint", file).err()).contains("gfx942", "[read-before-load]");
        Invocation other = Invocation.of("", "lint", "-mcpu=gfx1100", file);
        assertThat(other.status()).isEqualTo(2);
        assertThat(other.err()).contains("no code object for gfx1100");
    }

    @Test
    void fixesAFileInPlaceAndKeepsTheRest(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("k.s"), kernel(BROKEN));
        assertThat(Invocation.of("", "lint", "--fix", file)).isEqualTo(new Invocation(0, "", ""));
        assertThat(file)
                .hasContent(kernel(BROKEN.replace("  v_rcp", "  s_waitcnt vmcnt(0)\n  v_rcp")
                        .replace("  v_add", "  s_nop 0\n  v_add")));
    }

    @Test
    void putsAMendAfterALabelOnTheSameLine() {
        Invocation lint = Invocation.of(
                kernel("s_load_dword s2, s[0:1], 0\nnext: s_mov_b32 s3, s2\ns_endpgm\n"), "lint", "--fix");
        assertThat(lint.out()).contains("next: s_waitcnt lgkmcnt(0)\n      s_mov_b32 s3, s2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".macro use\ns_mov_b32 s3, s2\n.endm\ns_load_dword s2, s[0:1], 0\nuse\n",
                "s_load_dword s2, s[0:1], 0\ns_cbranch_scc0 1\ns_mov_b32 s3, s2\n",
                "s_load_dword s2, s[0:1], 0\ns_getpc_b64 s[4:5]\ns_mov_b32 s3, s2\ns_add_u32 s4, s4, k@rel32@lo+8\n"
            })
    void leavesWhatItCannotSafelyMend(String code) {
        Invocation lint = Invocation.of(kernel(code + "s_endpgm\n"), "lint", "--fix");
        assertThat(lint.status()).isEqualTo(1);
        assertThat(lint.out()).isEqualTo(kernel(code + "s_endpgm\n"));
        assertThat(lint.err()).contains("[read-before-load]");
    }

    @Test
    void checksAKernelAgainstItsDescriptor() {
        assertThat(Invocation.of(kernel("v_mov_b32 v8, 0\n"), "lint").err())
                .contains("v8: ", "[register-count]", "[missing-end]");
        assertThat(Invocation.of("v_mov_b32 v8, 0\n", "lint", "-mcpu=gfx942")).isEqualTo(new Invocation(0, "", ""));
    }

    @Test
    void followsALoadOutOfACallee() {
        String code =
                "s_call_b64 s[4:5], .Lhelper\nv_mov_b32 v1, v0\ns_endpgm\n.Lhelper:\nds_read_b32 v0, v0\ns_setpc_b64 s[4:5]\n";
        assertThat(Invocation.of(kernel(code), "lint").err()).contains(":6:1: error: v0: ", "[read-before-load]");
    }

    @Test
    void writesJsonAndSarif() {
        assertThat(Invocation.of(kernel(BROKEN), "lint", "--format=json").out())
                .containsIgnoringWhitespaces(
                        "\"rule\":\"read-before-load\"",
                        "\"line\":6",
                        "\"mend\":[\"s_waitcnt vmcnt(0)\"]",
                        "\"notAnalyzed\":[]");
        assertThat(Invocation.of(kernel(BROKEN), "lint", "--format=sarif").out())
                .containsIgnoringWhitespaces(
                        "\"version\":\"2.1.0\"",
                        "\"ruleId\":\"transcendental-use\"",
                        "\"startLine\":7",
                        "\"relatedLocations\"");
    }

    @Test
    void failsWithTwoWhenItCannotDoItsJob() {
        assertThat(Invocation.of("v_bogus v0\n", "lint", "-mcpu=gfx942").status())
                .isEqualTo(2);
        assertThat(Invocation.of("s_endpgm\n", "lint").status()).isEqualTo(2);
        Invocation undecodable = Invocation.of(kernel("s_nop 0\n.long 0xffffffff\n"), "lint");
        assertThat(undecodable.status()).isEqualTo(2);
        assertThat(undecodable.err()).contains("not checked");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"gfx600", "gfx803", "gfx90a", "gfx942", "gfx1010", "gfx1100", "gfx1200", "gfx1250", "gfx1251"})
    void findsNothingInTheCompilersOutput(String processor) {
        String module = """
                define float @scale(ptr addrspace(1) %from, float %by) noinline {
                  %value = load float, ptr addrspace(1) %from
                  %quotient = fdiv float %value, %by
                  ret float %quotient
                }
                define amdgpu_kernel void @sum(ptr addrspace(1) %data, float %start) {
                entry:
                  %id = call i32 @llvm.amdgcn.workitem.id.x()
                  br label %loop
                loop:
                  %i = phi i32 [0, %entry], [%next, %loop]
                  %total = phi float [%start, %entry], [%root, %loop]
                  %at = getelementptr float, ptr addrspace(1) %data, i32 %i
                  %scaled = call float @scale(ptr addrspace(1) %at, float %total)
                  %root = call float @llvm.sqrt.f32(float %scaled)
                  store float %root, ptr addrspace(1) %at
                  %next = add i32 %i, 1
                  %more = icmp ult i32 %next, %id
                  br i1 %more, label %loop, label %done
                done:
                  ret void
                }
                declare i32 @llvm.amdgcn.workitem.id.x()
                declare float @llvm.sqrt.f32(float)
                """;
        Invocation llc = Invocation.of(module, "llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=" + processor, "-o", "-");
        assertThat(llc.status()).as(llc.err()).isZero();
        assertThat(Invocation.of(llc.out(), "lint", "--strict")).isEqualTo(new Invocation(0, "", ""));
        assertThat(Invocation.of(llc.out().replaceAll("s_wait.*", ""), "lint").status())
                .isEqualTo(1);
    }
}
