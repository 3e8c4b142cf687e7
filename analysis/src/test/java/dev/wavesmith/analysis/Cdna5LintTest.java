package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the linter alone knows of gfx12.5: the banks of decoded code, copies into LDS, and modes that the compiler never selects. */
class Cdna5LintTest {
    private static final Target TARGET = Target.of("gfx1250");
    private static final String ASYNC = "global_load_async_to_lds_b32 v1, v0, s[0:1]\n";
    private static final String TENSOR = "tensor_load_to_lds s[0:3], s[4:11]\n";
    private static final String READ = "ds_load_b32 v2, v3\ns_wait_dscnt 0\n";
    private static final String EXPERT = "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2\n";

    private static List<Finding> findings(Policy policy, String text) {
        return new Linter(TARGET, policy)
                .check(Snippets.decode(TARGET, text + "\ns_endpgm\n").whole());
    }

    /** Each finding's rule, with a question mark for a warning. */
    private static List<String> lint(Policy policy, String text) {
        return findings(policy, text).stream()
                .map(finding -> finding.rule().id() + (finding.isError() ? "" : "?"))
                .toList();
    }

    private static List<String> lint(String text) {
        return lint(Policy.DEFAULT, text);
    }

    @Test
    void checksTheRegistersThatTheBanksSelect() {
        String load = "s_set_vgpr_msb 0x80\nds_load_b32 v4, v0\n";
        assertThat(lint(load + "v_mov_b32 v5, v4")).isEmpty();
        assertThat(findings(Policy.DEFAULT, load + "s_branch .Lon\n.Lon: s_set_vgpr_msb 2\nv_mov_b32 v5, v4"))
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).startsWith("v516: a register is read"));
        assertThat(lint("ds_load_b128 v[254:257], v0\ns_set_vgpr_msb 1\nv_mov_b32 v5, v1"))
                .containsExactly("read-before-load");
    }

    @Test
    void followsTheBanksIntoAndOutOfEachCall() {
        String callee = "\ns_endpgm\n.Lcallee: v_mov_b32 v5, v4\ns_set_vgpr_msb 0\ns_set_pc_i64 s[2:3]";
        String call = "s_call_i64 s[2:3], .Lcallee\n";
        assertThat(lint("ds_load_b32 v4, v0\ns_set_vgpr_msb 1\n" + call + "s_set_vgpr_msb 2\n" + call + callee))
                .isEmpty();
        assertThat(lint("ds_load_b32 v4, v0\ns_set_vgpr_msb 1\n" + call + call + callee))
                .containsExactly("read-before-load");
    }

    @Test
    void reportsABankThatDiffersByPathWhereAnOperandTakesIt() {
        String fork = "s_cbranch_scc0 .Ljoin\ns_set_vgpr_msb 4\n.Ljoin:\n";
        assertThat(lint(fork + "v_mov_b32 v0, v1")).isEmpty();
        assertThat(findings(Policy.DEFAULT, fork + "v_add_f32 v0, v1, v2\nv_add_f32 v0, v1, v2"))
                .map(Finding::message)
                .containsExactly("the VGPR bank of src1 is 0 or 1, depending on the path");
    }

    @Test
    void wantsTheFirstBanksAtAConventionalCallOrReturn() {
        assertThat(lint("s_set_vgpr_msb 1\ns_swap_pc_i64 s[30:31], s[0:1]")).containsExactly("vgpr-bank");
        assertThat(lint("s_wait_loadcnt_dscnt 0\ns_set_vgpr_msb 1\ns_set_pc_i64 s[30:31]"))
                .containsExactly("vgpr-bank");
    }

    @Test
    void knowsThatAWriteOfModeMayChangeTheBanks() {
        String use = "\nv_mov_b32 v0, v1";
        String setRounding = "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), ";
        assertThat(lint(setRounding + "3" + use)).isEmpty();
        assertThat(lint("s_set_vgpr_msb 1\n" + setRounding + "3" + use)).containsExactly("vgpr-bank?");
        assertThat(lint("s_set_vgpr_msb 1\n" + setRounding + "0x4003" + use)).isEmpty();
        assertThat(lint("s_setreg_b32 hwreg(HW_REG_WAVE_MODE, 0, 4), s0" + use)).containsExactly("vgpr-bank?");
    }

    @Test
    void followsAJumpByADistance() {
        assertThat(lint("ds_load_b32 v4, v0\ns_add_pc_i64 4\ns_wait_dscnt 0\nv_mov_b32 v5, v4"))
                .containsExactly("read-before-load");
    }

    @Test
    void wantsEachCopyAwaitedOnItsOwnCounter() {
        assertThat(lint(ASYNC + "s_wait_asynccnt 0\n" + READ)).isEmpty();
        assertThat(lint(TENSOR + "s_wait_tensorcnt 0\n" + READ)).isEmpty();
        assertThat(findings(Policy.DEFAULT, ASYNC + "s_wait_loadcnt 0\ns_wait_tensorcnt 0\n" + READ))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.mend()).map(Snippets::text).containsExactly("s_wait_asynccnt 0x0"));
        assertThat(findings(Policy.DEFAULT, TENSOR + "s_wait_asynccnt 0\n" + READ))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.mend()).map(Snippets::text).containsExactly("s_wait_tensorcnt 0x0"));
    }

    @Test
    void letsACopyStayInFlightBesideOtherBytes() {
        assertThat(lint(TENSOR + TENSOR + "s_wait_tensorcnt 1\n" + READ)).isEmpty();
        assertThat(lint("s_mov_b32 s1, 1024\nv_mov_b32 v3, 16\n" + TENSOR + READ))
                .isEmpty();
        assertThat(lint(ASYNC + "ds_atomic_async_barrier_arrive_b64 v4\n" + READ))
                .isEmpty();
    }

    @Test
    void doesNotTakeAnAsynchronousStoreForALaterLoad() {
        assertThat(lint(ASYNC + "global_store_async_from_lds_b32 v0, v5, s[0:1]\ns_wait_asynccnt 1\n" + READ))
                .containsExactly("lds-load");
    }

    @Test
    void findsALoopThatNeverWaitsForItsCopies() {
        String loop = ASYNC + "s_wait_asynccnt 0\n.Ltop:\n" + ASYNC + "%s" + READ + "s_cbranch_scc0 .Ltop";
        assertThat(lint(loop.replace("%s", "s_wait_asynccnt 1\n"))).isEmpty();
        assertThat(lint(loop.replace("%s", ""))).containsExactly("lds-load?");
    }

    @Test
    void findsLdsOverwrittenUnderACopyOutOfIt() {
        String copy = "global_store_async_from_lds_b64 v0, v1, s[0:1] offset:16\n";
        String other = copy.replace("16", "64");
        String store = "ds_store_b32 v1, v2 offset:20\n";
        assertThat(lint(copy + store + store)).containsExactly("write-before-copy");
        assertThat(lint(copy + "ds_store_b128 v1, v[4:7] offset:4")).containsExactly("write-before-copy");
        assertThat(lint(copy + ASYNC.replace("\n", " offset:16"))).containsExactly("write-before-copy");
        assertThat(lint(other + copy + "s_wait_asynccnt 1\n" + store)).containsExactly("write-before-copy");
        assertThat(lint(".Ltop:" + store + "s_wait_dscnt 0\n" + copy + "s_cbranch_scc0 .Ltop"))
                .containsExactly("write-before-copy?");
        for (String between : List.of(
                "s_wait_asynccnt 0", other + "s_wait_asynccnt 1", "v_add_nc_u32 v1, 64, v1", "s_not_b32 exec_lo, s2")) {
            assertThat(lint(copy + between + "\n" + store)).as(between).isEmpty();
        }
        assertThat(lint(copy + "ds_store_b32 v1, v2 offset:24\nds_store_b32 v1, v2 offset:12\nds_store_b32 v3, v2"))
                .isEmpty();
    }

    @Test
    void keepsAScaledConversionsResultOffItsSources() {
        assertThat(lint("v_cvt_scale_pk8_bf16_fp4 v[0:3], v4, v5")).isEmpty();
        assertThat(lint("v_cvt_scale_pk8_bf16_fp4 v[0:3], v4, v1")).containsExactly("operand-overlap");
        assertThat(lint("v_cvt_scalef32_pk8_fp8_f32 v[0:1], v[0:7], v8")).isEmpty();
        assertThat(lint(Policy.STRICT, "v_cvt_scalef32_pk8_fp8_f32 v[0:1], v[0:7], v8"))
                .containsExactly("operand-overlap");
    }

    @Test
    void holdsAReuseBitAgainstTheNextProduct() {
        String first = "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], 0 matrix_a_reuse\n";
        String next = "v_wmma_f32_16x16x32_f16 v[32:39], v[8:15], v[24:31], 0\n";
        assertThat(lint(Policy.STRICT, first + "v_mov_b32 v40, 0\n" + next + first))
                .isEmpty();
        assertThat(lint(first.replace("_a_", "_b_") + next)).containsExactly("matrix-reuse?");
        assertThat(lint(first + next.replace("f16", "bf16"))).containsExactly("matrix-reuse?");
        assertThat(findings(
                        Policy.DEFAULT,
                        ".Ltop:" + next + first + "ds_load_b32 v9, v40\ns_wait_dscnt 0\ns_cbranch_scc0 .Ltop"))
                .map(Finding::message)
                .containsExactly("the product after one with matrix_a_reuse finds that matrix overwritten");
    }

    @Test
    void takesAScalarUseForAWaitForATranscendental() {
        String reciprocal = "v_s_rcp_f32 s8, s8\n";
        assertThat(lint(reciprocal + reciprocal)).containsExactly("transcendental-use?");
        assertThat(lint(reciprocal + "s_mul_f32 s8, s8, s9\n" + reciprocal)).isEmpty();
    }

    @Test
    void onlyWarnsOfACopysSourcesEvenWithXnackOn() {
        Target target = Snippets.target("gfx1250,+xnack");
        String text = "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1\n" + ASYNC + "v_mov_b32 v0, 0";
        assertThat(new Linter(target, Policy.DEFAULT).check(Snippets.function(target, text)))
                .singleElement()
                .matches(finding -> finding.rule() == Rule.WRITE_BEFORE_REPLAY && !finding.isError());
    }

    @Test
    void needsNoWaitForTranslationsWithOneGroup() {
        assertThat(lint(Policy.STRICT, "global_store_b32 v0, v1, s[0:1]\nv_mov_b32 v1, 0"))
                .isEmpty();
    }

    @Test
    void holdsExpertCodeToLlcsWaits() {
        String result = "v_mov_b32 v0, 0\nv_mov_b32 v1, 0\n%sds_store_b32 v0, v2\n";
        assertThat(lint(Policy.STRICT, result.replace("%s", ""))).isEmpty();
        assertThat(lint(EXPERT + result.replace("%s", ""))).isEmpty();
        assertThat(lint(Policy.STRICT, EXPERT + result.replace("%s", "s_wait_alu depctr_va_vdst(2)\n")))
                .containsExactly("expert-mode");
        assertThat(lint(Policy.STRICT, EXPERT + result.replace("%s", "s_wait_alu depctr_va_vdst(1)\n")))
                .isEmpty();
        String source = EXPERT + "ds_store_b32 v0, v2\n%sv_mov_b32 v2, 0";
        assertThat(lint(Policy.STRICT, source.replace("%s", ""))).containsExactly("expert-mode");
        assertThat(lint(Policy.STRICT, source.replace("%s", "s_wait_alu depctr_vm_vsrc(0)\n")))
                .isEmpty();
        assertThat(lint(Policy.STRICT, source.replace("%s", "s_wait_dscnt 0\n")))
                .isEmpty();
    }

    @Test
    void knowsWhatAClauseMayHold() {
        String load = "global_load_b32 v4, v0, s[0:1]\n";
        assertThat(lint("s_clause 2\n" + load + "s_set_vgpr_msb 4\nglobal_store_b32 v0, v1, s[0:1]"))
                .isEmpty();
        assertThat(lint("s_clause 1\n" + load + TENSOR)).containsExactly("illegal-clause");
    }

    @Test
    void checksPairsWithADoublePrecisionHalf() {
        String pair = "v_dual_add_f64 v[0:1], v[4:5], v[8:9] :: v_dual_mov_b32 v2, ";
        assertThat(lint(pair + "v3")).isEmpty();
        assertThat(lint("v_dual_add_f64 v[0:1], v[6:7], v[8:9] :: v_dual_mov_b32 v2, v1"))
                .containsExactly("dual-overwrite");
        assertThat(new Linter(TARGET, Policy.DEFAULT)
                        .check(Snippets.function(TARGET, pair + "v15"), new Linter.Allocation(106, 16, 0)))
                .map(Finding::rule)
                .containsExactly(Rule.FAULTY_FORM);
    }
}
