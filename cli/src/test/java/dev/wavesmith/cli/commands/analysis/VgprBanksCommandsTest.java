package dev.wavesmith.cli.commands.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Operands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that read code, on a gfx1250 kernel whose registers lie beyond the first 256. */
class VgprBanksCommandsTest {
    private static final String KERNEL = """
            .amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
            .globl k
            .p2align 8
            .type k,@function
            k:
              s_set_vgpr_msb 0xc0
              ds_load_b32 v4, v0
              s_cbranch_scc0 .Lnext
            .Lnext:
              s_set_vgpr_msb 0xc003
              v_mov_b32 v1, v4
              s_endpgm
            .rodata
            .p2align 6
            .amdhsa_kernel k
              .amdhsa_next_free_vgpr 784
              .amdhsa_next_free_sgpr 8
              .amdhsa_named_barrier_count 1
            .end_amdhsa_kernel
            """;

    @TempDir
    Path folder;

    private String source = "";
    private String object = "";

    @BeforeEach
    void assemble() throws IOException {
        source = Files.writeString(folder.resolve("k.s"), KERNEL).toString();
        object = assemble(KERNEL, "k.hsaco");
    }

    private String assemble(String text, String name) {
        String file = folder.resolve(name).toString();
        assertThat(Invocation.of(text, "mc", "-filetype=hsaco", "-o", file).err())
                .isEmpty();
        return file;
    }

    private static Invocation run(String... arguments) {
        return Invocation.of("", (Object[]) arguments);
    }

    @Test
    void lintNamesTheRealRegisterAndMendsTheSource() throws IOException {
        assertThat(run("lint", object).err()).contains("v772: a register is read while its load is outstanding");
        assertThat(run("lint", "--fix", source).status()).isZero();
        assertThat(Files.readString(Path.of(source))).contains("s_wait_dscnt 0x0\n  v_mov_b32 v1, v4");
        assertThat(run("lint", assemble(KERNEL.replace("784", "512"), "small.hsaco"))
                        .err())
                .contains("v772: a register lies beyond");
    }

    @Test
    void objdumpNamesTheBanksOnWhichAllPathsAgree() {
        String code = KERNEL.replace("  s_endpgm", """
                  s_cbranch_scc0 other
                  v_mov_b32 v2, v5
                  s_set_vgpr_msb 0x341
                  s_branch .Ljoin
                other:
                  v_mov_b32 v3, v6
                  s_set_vgpr_msb 0x342
                  s_branch .Ljoin
                .Ljoin:
                  v_mov_b32 v4, v7
                  s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 0x2001
                  v_mov_b32 v5, v8
                  s_swap_pc_i64 s[30:31], s[0:1]
                  v_mov_b32 v6, v9
                  s_endpgm
                """);
        assertThat(run("objdump", "-d", assemble(code, "paths.hsaco")).out())
                .containsSubsequence(
                        "v2, v5 /*v773*/", "v3, v6 /*v774*/", "v4 /*v260*/, v7  ", "v5 /*v517*/, v8  ", "v6, v9  ");
    }

    @Test
    void lintHoldsCommentsAgainstTheSelectedBanks() {
        String move = "v_mov_b32 v4 /*v516*/, v49\n";
        assertThat(Invocation.of("s_set_vgpr_msb 0x80\n" + move, "lint", "-mcpu=gfx1250")
                        .err())
                .isEmpty();
        assertThat(Invocation.of("s_set_vgpr_msb 0x8005\n" + move, "lint", "-mcpu=gfx1250")
                        .err())
                .contains("warning: the selected VGPR banks make this 'v_mov_b32_e32 v4, v305'");
    }

    @Test
    void refsFindsTheRealRegister() {
        assertThat(run("refs", "v772", object).out())
                .contains("def: ds_load_b32 v772, v0", "use: v_mov_b32_e32 v1, v772");
        assertThat(run("refs", "v4", object).status()).isEqualTo(1);
        String commented = "s_set_vgpr_msb 1\nv_mov_b32 v1, -v4 /*v260*/\n";
        assertThat(Invocation.of(commented, "refs", "v260", "-").out()).contains(":2: use:");
        assertThat(Invocation.of(commented, "refs", "v4", "-").status()).isEqualTo(1);
    }

    @Test
    void infoAndDiffCountRegistersAndNamedBarriers() {
        assertThat(run("info", object).out()).containsPattern("784 .* 1/16 +VGPRs +k\\(\\) \\[4 named barriers]");
        String other = assemble(KERNEL.replace("784", "16").replace("barrier_count 1", "barrier_count 4"), "b.hsaco");
        assertThat(run("info", other).out()).containsPattern("1/16 +named barriers");
        assertThat(run("diff", object, other).out()).containsPattern("named barriers +4 +16");
    }

    @Test
    void reportShowsTheRealRegister() throws IOException {
        Path page = folder.resolve("k.html");
        assertThat(run("report", object, "-o", page.toString()).status()).isZero();
        assertThat(page).content().contains("ds_load_b32 v772, v0", "4 named barriers");
    }

    /** The page's script numbers registers by itself. */
    @Test
    void reportKnowsTheCodeOfTheFirstAgpr() throws IOException {
        Path page = folder.resolve("k.html");
        run("report", object, "-o", page.toString());
        assertThat(page).content().contains("['a', " + Operands.AGPR0 + "]");
    }
}
