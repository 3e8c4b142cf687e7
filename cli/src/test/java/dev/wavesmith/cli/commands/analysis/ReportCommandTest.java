package dev.wavesmith.cli.commands.analysis;

import static dev.wavesmith.cli.commands.analysis.Invocation.kernel;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    private static final String MARKUP_NAME = "</script><img id=injected>";
    private static final String CODE = """
              global_load_dwordx2 v[4:5], v[0:1], off
            .Lloop:
              v_add_f32 v2, v5, v2
              s_cbranch_scc0 .Lloop
            .rept 1
              v_mov_b32 v3, v2
            .endr
              s_endpgm
            .type "NAME",@function
            "NAME": s_endpgm
            """.replace("NAME", MARKUP_NAME);

    static final String CALLS = """
            .type helper,@function
            helper:
              s_waitcnt 0
              s_setpc_b64 s[30:31]
            .size helper, . - helper
            .Lprivate:
              s_waitcnt 0
              s_setpc_b64 s[30:31]
            .section .text.other,"ax"
            .type caller,@function
            caller:
              s_getpc_b64 s[4:5]
              s_add_u32 s4, s4, helper@rel32@lo+4
              s_addc_u32 s5, s5, helper@rel32@hi+12
              s_swappc_b64 s[30:31], s[4:5]
              s_getpc_b64 s[4:5]
              s_add_u32 s4, s4, .Lprivate@rel32@lo+4
              s_addc_u32 s5, s5, .Lprivate@rel32@hi+12
              s_swappc_b64 s[30:31], s[4:5]
              s_endpgm
            .size caller, . - caller
              s_code_end
              s_code_end
            """;

    @Test
    void holdsResourcesAndFindingsAndNoMarkupFromTheInput() {
        Invocation report = Invocation.of(kernel(CODE), "report");
        assertThat(report.status()).as(report.err()).isZero();
        assertThat(report.out())
                .contains("\"vgprs\":8", "\"waves\":8", "[read-before-load]", "s_cbranch_scc0 .Lloop")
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
    void namesInternalCalleesAndLeavesPaddingOut() {
        String page =
                Invocation.of(CALLS, "report", "-mcpu=gfx1100", "--no-source").out();
        assertThat(page)
                .contains("helper@rel32@lo+4", "helper@rel32@hi+12", ".L8@rel32@lo+4")
                .doesNotContain(".text@rel32", "s_code_end");
    }

    @Test
    void keepsLabelsThatNoBranchNamesAndMakesUpTheRest() {
        String code = "s_cbranch_scc0 1f\nv_nop\n.Lmiddle: ; a comment\n\n.Ltmp0:\nv_nop\n1: s_endpgm\n";
        assertThat(Invocation.of(kernel(code), "report").out())
                .contains("\"label\":\".Lmiddle\"", "s_cbranch_scc0 .Lc", "\"label\":\".Lc\"");
    }

    @Test
    void showsOnlySourceFilesThatALineTableNames(@TempDir Path folder) throws IOException {
        String files = ".file 1 \"%s\"\n.file 2 \"%s\"\n"
                .formatted(
                        Files.writeString(folder.resolve("k.cl"), "the source"),
                        Files.writeString(folder.resolve("key"), "a secret"));
        String code = kernel(files + ".loc 1 1\nv_nop\n.loc 2 1\ns_endpgm\n");
        assertThat(Invocation.of(code, "report").out()).contains("the source").doesNotContain("a secret");
        assertThat(Invocation.of(code, "report", "--no-source").out()).doesNotContain("the source");
    }

    @Test
    void takesOnlyAProfileOfTheSameBuild(@TempDir Path folder) throws IOException {
        Path squares = Path.of("../examples/squares.s");
        Path profile = folder.resolve("profile.json");
        Invocation.of("", "run", squares, "--global-size=8", "--arg=out=i32:8", "--profile-json", profile);
        assertThat(Invocation.of("", "report", squares, "--profile-json", profile)
                        .out())
                .contains("\"activeLanes\":8");
        String edited = Files.readString(squares).replace("v1, v0, v0", "v1, 3, v0");
        assertThat(Invocation.of(edited, "report", "--profile-json", profile).err())
                .contains("another build", "squares+0x8");
        assertThat(Invocation.of(kernel("s_endpgm\n"), "report", "--profile-json", profile)
                        .err())
                .contains("of other code");
        assertThat(Invocation.of("", "report", squares, "--profile-json", squares)
                        .err())
                .contains("squares.s:1:", "not a profile");
        assertThat(Invocation.of("", "report", squares, "--arg=out=i32:8").err())
                .contains("--arg belongs to a launch");
    }
}
