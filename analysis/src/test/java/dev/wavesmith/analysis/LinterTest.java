package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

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
