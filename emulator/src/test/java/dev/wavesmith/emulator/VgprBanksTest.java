package dev.wavesmith.emulator;

import static dev.wavesmith.emulator.TestKernel.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.emulator.Finding.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The 1,024 VGPRs of gfx1250. */
class VgprBanksTest {
    private static TestKernel kernel(String processor, String body) {
        return new TestKernel(processor, body + " / s_set_vgpr_msb 0" + STORE).with("next_free_vgpr", 1024);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gfx1250 | s_set_vgpr_msb 0xc0 / v_mov_b32 v2, 5 / s_set_vgpr_msb 0x40 / v_mov_b32 v2, 7 / s_set_vgpr_msb 0x07 / v_sub_nc_u32 v2, v2, v2 | -2
            gfx1250 | s_set_vgpr_msb 0 / v_mov_b32 v254, 1 / s_set_vgpr_msb 0x40 / v_mov_b32 v0, 9 / s_set_vgpr_msb 0 / s_mov_b32 m0, 2 / v_movrels_b32 v2, v254 | 9
            gfx1250 | s_set_vgpr_msb 0x1b / s_getreg_b32 s8, hwreg(1, 12, 8) / s_set_vgpr_msb 0 / v_mov_b32 v2, s8 | 108
            gfx1250 | s_set_vgpr_msb 0x80 / s_branch 0 / v_mov_b32 v2, 3 / s_set_vgpr_msb 2 / v_mov_b32 v2, v2 | 3
            # On gfx1250 any write of MODE takes the banks from bits 19:12 of its source.
            gfx1250 | v_mov_b32 v2, 1 / s_set_vgpr_msb 0x40 / s_setreg_imm32_b32 hwreg(1, 0, 2), 0 / v_mov_b32 v2, 2 | 2
            gfx1251 | v_mov_b32 v2, 1 / s_set_vgpr_msb 0x40 / s_setreg_imm32_b32 hwreg(1, 0, 2), 0 / v_mov_b32 v2, 2 | 1
            gfx1251 | v_mov_b32 v2, 1 / s_setreg_imm32_b32 hwreg(1, 12, 2), 3 / v_mov_b32 v2, 2 | 1
            """)
    void selectRegisters(String processor, String body, int expected) {
        assertThat(kernel(processor, body).run().word(0)).isEqualTo(expected);
        assertThat(kernel(processor, body).stepByStep().run().word(0)).isEqualTo(expected);
    }

    /** Two loops have the same bytes but for their banks, and each leaves results that only another bank's code reads. */
    @Test
    void hotLoopsKeepTheirBanks() {
        String loop = """
                s_set_vgpr_msb 0x%1$s0 / v_mov_b32 v8, 0 / s_mov_b32 s8, 20000
                %2$s: s_set_vgpr_msb 0x%1$s%3$s / v_add_nc_u32 v8, v8, v0 / v_add_nc_u32 v9, v8, v0
                s_set_vgpr_msb 0 / v_mov_b32 v9, 0
                s_sub_co_u32 s8, s8, 1 / s_cmp_lg_u32 s8, 0 / s_cbranch_scc1 %2$s
                """;
        String body = loop.formatted("4", "first", "1") + loop.formatted("8", "second", "2")
                + "s_set_vgpr_msb 0x09 / v_add_nc_u32 v2, v9, v9";
        assertThat(kernel("gfx1250", body).run().word(3)).isEqualTo(2 * 3 * 20001);
        TestKernel.Run checked = kernel("gfx1250", body).check();
        assertThat(checked.word(3)).isEqualTo(2 * 3 * 20001);
        assertThat(checked.kinds()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            512  | s_set_vgpr_msb 0x80 / v_mov_b32 v4, 0                       | REGISTER_OUT_OF_RANGE | v516 does not exist
            272  | s_set_vgpr_msb 3 / s_branch 0 / v_not_b32 v4, v4 / v_not_b32 v5, v5 / v_not_b32 v6, v6 | REGISTER_OUT_OF_RANGE | v772 does not exist
            1024 | s_set_vgpr_msb 0xc0 / global_load_b128 v[254:257], v1, s[4:5] | ILLEGAL_INSTRUCTION | v[1022:1025] runs past
            1024 | s_set_vgpr_msb 1 / v_mov_b32 v2, v0                         | UNINITIALISED_REGISTER | v256
            1024 | s_set_vgpr_msb 0x40 / global_load_b32 v2, v1, s[4:5] / s_set_vgpr_msb 1 / v_mov_b32 v2, v2 | MISSING_WAIT | v258 is read
            """)
    void findingsNameRealRegisters(int vgprs, String body, Kind kind, String detail) {
        Finding finding =
                kernel("gfx1250", body).with("next_free_vgpr", vgprs).check().onlyFinding();
        assertThat(finding.kind()).isEqualTo(kind);
        assertThat(finding.detail()).contains(detail);
    }

    @Test
    void aFaultInTheMiddleOfABlockHasItsOwnBanks() {
        String body = "s_set_vgpr_msb 0x40 / global_load_b32 v2, v1, s[4:5] offset:8192 / s_set_vgpr_msb 0x80";
        assertThat(kernel("gfx1250", body).run().onlyFinding().site().instruction())
                .contains("v258");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, function, ''",
        "1, 0, function, helper is called",
        "0, 4, function, helper returns",
        "1, 4, notype, ''"
    })
    void functionsMeetInTheFirstBank(int atCall, int atReturn, String type, String expected) {
        String body = """
                v_mov_b32 v2, 0 / s_set_vgpr_msb %d / s_call_i64 s[30:31], helper / s_branch done
                .type helper,@%s
                helper: s_set_vgpr_msb %d / s_set_pc_i64 s[30:31]
                .size helper, .-helper
                done:
                """.formatted(atCall, type, atReturn);
        TestKernel.Run run = kernel("gfx1250", body).check();
        if (expected.isEmpty()) {
            assertThat(run.kinds()).isEmpty();
        } else {
            assertThat(run.onlyFinding().kind()).isEqualTo(Kind.CALLING_CONVENTION);
            assertThat(run.onlyFinding().detail()).startsWith(expected);
        }
    }
}
