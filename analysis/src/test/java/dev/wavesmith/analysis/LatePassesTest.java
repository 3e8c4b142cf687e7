package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LatePassesTest {
    private static final Target GFX1100 = Target.of("gfx1100");

    /** The listing after all passes, with a request before the instruction at a position in the first block. */
    private static List<String> withRequest(Target target, String code, int position, int kinds) {
        MachineFunction function = Snippets.function(target, code);
        Instruction request = WaitRequest.of(target, kinds);
        assertThat(WaitRequest.is(request)).isTrue();
        function.block(0).add(position, request);
        new LatePasses(target).run(function);
        return Snippets.listing(function);
    }

    private static List<String> hinted(Target target, String code) {
        MachineFunction function = Snippets.function(target, code);
        new LatePasses(target).run(function);
        assertThat(new Linter(target, Policy.STRICT).check(function)).isEmpty();
        return Snippets.listing(function);
    }

    @Test
    void dropsARequestWhenNothingOfItsKindIsOutstanding() {
        assertThat(withRequest(GFX1100, "ds_store_b32 v0, v1", 1, WaitRequest.VECTOR_LOADS | WaitRequest.VECTOR_STORES))
                .containsExactly("ds_store_b32 v0, v1", "s_endpgm");
    }

    @Test
    void mergesARequestWithTheWaitThatTheNextInstructionNeeds() {
        String code = "ds_store_b32 v0, v1\nglobal_load_b32 v2, v[0:1], off\nv_mov_b32 v3, v2";
        assertThat(withRequest(GFX1100, code, 2, WaitRequest.LDS)).hasSize(5).contains("s_waitcnt vmcnt(0) lgkmcnt(0)");
    }

    @Test
    void spellsARequestForStoresInEachGenerationsWay() {
        String code = "global_store_dword v[0:1], v2, off";
        assertThat(withRequest(Target.of("gfx942"), code, 1, WaitRequest.VECTOR_STORES))
                .contains("s_waitcnt vmcnt(0)");
        assertThat(withRequest(GFX1100, code, 1, WaitRequest.VECTOR_STORES)).contains("s_waitcnt_vscnt null, 0x0");
        assertThat(withRequest(Target.of("gfx1200"), code, 1, WaitRequest.VECTOR_STORES))
                .contains("s_wait_storecnt 0x0");
    }

    @Test
    void waitsBeforeALongJumpIntoALoop() {
        List<Instruction> code = Snippets.function(GFX1100, """
                ds_load_b32 v1, v0
                v_add_f32 v2, v1, v2
                s_setpc_b64 s[46:47]
                """).block(0);
        MachineFunction function = new MachineFunction(MachineFunction.Kind.KERNEL);
        function.addBlock(new ArrayList<>(List.of(code.get(0), code.get(2))), 1);
        function.addBlock(new ArrayList<>(List.of(code.get(1))), 1);
        new LatePasses(GFX1100).run(function);
        assertThat(Snippets.listing(function)).containsSequence("s_waitcnt lgkmcnt(0)", "s_setpc_b64 s[46:47]");
    }

    @Test
    void waitsForAWriteBackAsForAStore() {
        assertThat(withRequest(Target.of("gfx942"), "buffer_wbl2 sc1", 1, WaitRequest.VECTOR_STORES))
                .contains("s_waitcnt vmcnt(0)");
        assertThat(withRequest(Target.of("gfx1200"), "global_wb", 1, WaitRequest.VECTOR_STORES))
                .contains("s_wait_storecnt 0x0");
    }

    @Test
    void letsNoWriteBackAgeALoad() {
        assertThat(hinted(Target.of("gfx942"), "global_load_dword v2, v[0:1], off\nbuffer_wbl2 sc1\nv_mov_b32 v3, v2"))
                .contains("s_waitcnt vmcnt(0)");
    }

    @Test
    void takesACalleesStoresAsOutstanding() {
        assertThat(withRequest(GFX1100, "s_swappc_b64 s[30:31], s[0:1]", 1, WaitRequest.VECTOR_STORES))
                .contains("s_waitcnt_vscnt null, 0x0");
    }

    @Test
    void waitsForLoadsWhereAShaderRunsOffItsEnd() {
        MachineFunction shader =
                Snippets.decode(GFX1100, "global_load_b32 v0, v[0:1], off").function();
        new LatePasses(GFX1100).run(shader);
        assertThat(Snippets.listing(shader)).endsWith("s_waitcnt vmcnt(0)");
    }

    private static List<String> edited(String processor, String code) {
        Target target = Target.of(processor);
        MachineFunction function = Snippets.function(target, code);
        function.setKnowledge(new Knowledge() {
            @Override
            public boolean mayEdit(Instruction instruction) {
                return true;
            }
        });
        new LatePasses(target).run(function);
        assertThat(new Linter(target, Policy.STRICT).check(function)).isEmpty();
        return Snippets.listing(function);
    }

    @Test
    void joinsItsWaitWithTheProgramsOwn() {
        assertThat(edited("gfx942", "ds_read_b32 v1, v0\ns_waitcnt vmcnt(3)\ns_waitcnt expcnt(1)\nv_mov_b32 v2, v1"))
                .containsExactly(
                        "ds_read_b32 v1, v0",
                        "s_waitcnt vmcnt(3) expcnt(1) lgkmcnt(0)",
                        "v_mov_b32_e32 v2, v1",
                        "s_endpgm");
    }

    @Test
    void fillsAWaitStateWithIndependentWork() {
        assertThat(edited("gfx942", "v_rcp_f32 v1, v0\nv_mov_b32 v2, v1\nv_mov_b32 v3, v2\nv_mov_b32 v4, 0"))
                .containsExactly(
                        "v_rcp_f32_e32 v1, v0",
                        "v_mov_b32_e32 v4, 0",
                        "v_mov_b32_e32 v2, v1",
                        "v_mov_b32_e32 v3, v2",
                        "s_endpgm");
    }

    @Test
    void movesNothingAcrossItsDependencies() {
        assertThat(edited(
                        "gfx942",
                        "v_rcp_f32 v1, v0\nv_add_f32 v2, v1, v5\nv_mov_b32 v5, 0\ns_mov_b64 exec, 1\nv_mov_b32 v6, 0"))
                .element(1)
                .isEqualTo("s_nop 0");
        assertThat(edited(
                        "gfx942",
                        "v_rcp_f32 v1, v0\nv_add_f32 v2, s0, v1\ns_cselect_b32 s0, 1, 0\ns_add_u32 s4, s4, 1"))
                .element(1)
                .isEqualTo("s_nop 0");
    }

    @Test
    void measuresALoopAgainAfterMovingItsEnd() {
        String loop =
                ".Ltop:\nv_readlane_b32 s5, v9, s4\nv_rcp_f32 v1, v0\nv_readfirstlane_b32 s4, v1\nv_mov_b32 v4, 0\ns_cbranch_scc0 .Ltop";
        assertThat(edited("gfx942", loop)).containsSubsequence("v_mov_b32_e32 v4, 0", "v_readfirstlane_b32 s4, v1");
    }

    @Test
    void pausesAtLowPriorityAfterExports() {
        assertThat(hinted(Target.of("gfx1150"), "exp pos0 v0, v1, v2, v3\nexp pos1 v0, v1, v2, v3\ns_setprio 1"))
                .containsExactly(
                        "s_setprio 2",
                        "exp pos0 v0, v1, v2, v3",
                        "exp pos1 v0, v1, v2, v3",
                        "s_setprio 0",
                        "s_waitcnt_expcnt null, 0x0",
                        "s_nop 0",
                        "s_nop 0",
                        "s_setprio 2",
                        "s_setprio 3",
                        "s_endpgm");
    }

    @Test
    void keepsAWaitThatIsAlreadyThere() {
        assertThat(hinted(GFX1100, "s_waitcnt vmcnt(3)")).containsExactly("s_waitcnt vmcnt(3)", "s_endpgm");
    }

    @Test
    void countsAFlatAccessThatAvoidsLdsOnce() {
        assertThat(hinted(
                        Target.of("gfx803"),
                        "flat_load_dword v2, v[0:1]\nflat_load_dword v3, v[0:1]\nv_mov_b32 v4, v2"))
                .contains("s_waitcnt vmcnt(1)");
    }

    @Test
    void groupsLoadsOfOneType() {
        String code =
                "s_load_b32 s4, s[0:1], 0\ns_load_b32 s5, s[0:1], 4\ns_load_b32 s6, s[0:1], 8\nglobal_load_b32 v2, v[0:1], off";
        assertThat(hinted(GFX1100, code)).hasSize(6).startsWith("s_clause 0x2");
    }

    @Test
    void formsNoClauseThatCouldNotBeReplayed() {
        String code = "global_load_dword v2, v[0:1], off\nglobal_load_dword v0, v[0:1], off";
        assertThat(hinted(Target.of("gfx1010"), code)).hasSize(3);
        assertThat(hinted(Target.of("gfx1010", "-xnack"), code)).startsWith("s_clause 0x1");
    }

    @Test
    void packsTwoDelaysIntoOneInstruction() {
        assertThat(hinted(GFX1100, "v_mov_b32 v1, 0\nv_mov_b32 v2, 0\nv_add_f32 v3, v1, v1\nv_add_f32 v4, v3, v3"))
                .hasSize(6)
                .element(2)
                .isEqualTo("s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)");
    }
}
