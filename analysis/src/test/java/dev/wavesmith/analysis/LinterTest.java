package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Target;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinterTest {
    private static final Target GFX1100 = Target.of("gfx1100");
    private static final String LOAD = "global_load_b32 v2, v[0:1], off\n";

    private static List<Rule> broken(Target target, String code) {
        return new Linter(target, Policy.STRICT)
                .check(Snippets.function(target, code)).stream()
                        .map(Finding::rule)
                        .toList();
    }

    @Test
    void namesBothInstructionsAndTheMendOnce() {
        MachineFunction function = Snippets.function(GFX1100, LOAD + "v_mov_b32 v3, v2\nv_mov_b32 v4, v2");
        List<Finding> findings = new Linter(GFX1100, Policy.STRICT).check(function);
        assertThat(findings).hasSize(1);
        assertThat(findings.get(0).message()).startsWith("v2: ");
        assertThat(findings.get(0).cause()).isSameAs(function.block(0).get(0));
        assertThat(findings.get(0).at()).isSameAs(function.block(0).get(1));
        assertThat(findings.get(0).mend()).map(Snippets::text).containsExactly("s_waitcnt vmcnt(0)");
        assertThat(function.block(0)).hasSize(4);
    }

    @Test
    void findsIllegalClauses() {
        assertThat(broken(GFX1100, "s_clause 1\n" + LOAD + "global_store_b32 v[0:1], v3, off"))
                .containsExactly(Rule.ILLEGAL_CLAUSE);
        assertThat(broken(GFX1100, "s_clause 1\ns_mov_b32 s0, 0\n" + LOAD)).containsExactly(Rule.ILLEGAL_CLAUSE);
        assertThat(broken(GFX1100, "s_clause 0\n" + LOAD)).containsExactly(Rule.ILLEGAL_CLAUSE);
        assertThat(broken(GFX1100, "s_clause 2\n" + LOAD + "s_nop 0\n" + LOAD)).isEmpty();
    }

    @Test
    void reportsTheHighestRegisterBeyondTheAllocation() {
        MachineFunction kernel = Snippets.function(GFX1100, "v_mov_b32 v8, 0\nv_lshlrev_b64 v[9:10], 1, v[0:1]");
        assertThat(new Linter(GFX1100, Policy.STRICT).check(kernel, new Linter.Allocation(106, 8, 0)))
                .map(Finding::message)
                .singleElement()
                .asString()
                .startsWith("v10: ");
        assertThat(new Linter(GFX1100, Policy.STRICT).check(kernel, new Linter.Allocation(106, 16, 0)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1100 | gfx1150 | operand-overlap | true  | v_mad_u64_u32 v[0:1], null, v0, v2, v[4:5]
            gfx1200 | gfx1100 | dual-overwrite  | false | v_dual_mov_b32 v0, 7 :: v_dual_add_nc_u32 v1, v0, v2
            gfx942  | gfx950  | faulty-form     | false | v_cvt_f32_fp8_e32 v0, v1
            gfx950  | gfx942  | faulty-form     | false | v_pk_fma_f32 v[0:1], v[2:3], v[4:5], v[0:1] op_sel:[0,1,0]
            gfx1010 | gfx1030 | faulty-form     | true  | s_inst_prefetch 1
            gfx900  | gfx1030 | faulty-form     | true  | scratch_load_dword v0, off, s2 offset:-4
            gfx1030 | gfx900  | faulty-form     | true  | scratch_load_ubyte v0, v1, off offset:-1
            gfx1100 | gfx1150 | faulty-form     | false | s_trap 2
            gfx1150 | gfx1100 | export-priority | true  | exp mrt0 v0, v1, v2, v3 done
            """)
    void findsAnErratumOnlyWhereItExists(String faulty, String sound, String rule, boolean isError, String code) {
        Target target = Target.of(faulty);
        assertThat(new Linter(target, Policy.DEFAULT).check(Snippets.function(target, code)))
                .singleElement()
                .matches(finding -> finding.rule().id().equals(rule) && finding.isError() == isError);
        assertThat(broken(Target.of(sound), code)).isEmpty();
    }

    @Test
    void letsNoIgnoredRuleHideAnother() {
        MachineFunction function = Snippets.function(GFX1100, LOAD + "v_mov_b32 v2, 0\nv_mov_b32 v3, v2");
        assertThat(new Linter(GFX1100, new Policy(false, Set.of(Rule.READ_BEFORE_LOAD))).check(function))
                .map(Finding::rule)
                .containsExactly(Rule.READ_BEFORE_LOAD);
    }

    @Test
    void returnsFromACalleeToItsOwnCall() {
        String code = "s_call_b64 s[4:5], .Lf\nv_mov_b32 v3, v2\n" + LOAD
                + "s_call_b64 s[4:5], .Lf\n%s\ns_endpgm\n.Lf:\ns_setpc_b64 s[4:5]\n";
        Linter linter = new Linter(GFX1100, Policy.STRICT);
        assertThat(linter.check(Snippets.decode(GFX1100, code.formatted("")).whole()))
                .isEmpty();
        assertThat(linter.check(Snippets.decode(GFX1100, code.formatted("v_mov_b32 v3, v2"))
                        .whole()))
                .hasSize(1);
    }

    @Test
    void followsACallToEachAddressThatItsRegisterMayHold() {
        DecodedFunction decoded = Snippets.decode(GFX1100, """
                s_getpc_b64 s[6:7]
                .La: s_add_u32 s6, s6, .Lharmless-.La
                s_cbranch_scc0 .Lcall
                s_getpc_b64 s[6:7]
                .Lb: s_add_u32 s6, s6, .Lreader-.Lb
                .Lcall: global_load_b32 v2, v[0:1], off
                s_swappc_b64 s[4:5], s[6:7]
                s_endpgm
                .Lharmless: s_setpc_b64 s[4:5]
                .Lreader: v_mov_b32 v3, v2
                s_setpc_b64 s[4:5]
                """);
        assertThat(decoded.gaps()).isEmpty();
        assertThat(new Linter(GFX1100, Policy.DEFAULT).check(decoded.whole()))
                .map(Finding::rule)
                .containsExactly(Rule.READ_BEFORE_LOAD);
    }

    @Test
    void remarksOnAJumpThatItCannotWorkOut() {
        assertThat(Snippets.decode(GFX1100, "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, s0\ns_setpc_b64 s[4:5]\n")
                        .gaps())
                .singleElement()
                .matches(gap -> gap.offset() == 8);
    }

    @Test
    void tellsTheHalvesOfARegisterApart() {
        Target halves = Target.of("gfx1100", "+real-true16");
        assertThat(broken(halves, "v_log_f16 v0.l, v0.l\nv_log_f16 v0.h, v0.h")).isEmpty();
        assertThat(broken(halves, "v_log_f16 v0.l, v0.l\nv_log_f16 v0.h, v0.l"))
                .containsExactly(Rule.TRANSCENDENTAL_USE);
    }

    @Test
    void followsALongBranch() {
        String code = LOAD + """
                s_getpc_b64 s[0:1]
                .Lhere:
                s_add_u32 s0, s0, (.Lfar-.Lhere)&4294967295
                s_addc_u32 s1, s1, (.Lfar-.Lhere)>>32
                s_setpc_b64 s[0:1]
                .long 0xffffffff
                .Lfar:
                v_mov_b32 v3, v2
                """;
        assertThat(broken(GFX1100, code)).containsExactly(Rule.READ_BEFORE_LOAD);
    }

    @Test
    void saysWhereDecodingStopsAndWhereCodeRunsOff() {
        assertThat(Snippets.decode(GFX1100, "s_nop 0\n.long 0xffffffff\n").gaps())
                .singleElement()
                .matches(gap -> gap.offset() == 4 && gap.hidesCode());
        assertThat(Snippets.decode(GFX1100, "s_cbranch_scc0 .Lend\ns_endpgm\n.Lend:\n")
                        .lastBeforeEnd())
                .isNotNull();
        assertThat(Snippets.decode(GFX1100, "s_endpgm\n.long 0xffffffff\n").lastBeforeEnd())
                .isNull();
    }
}
