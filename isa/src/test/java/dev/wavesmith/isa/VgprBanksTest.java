package dev.wavesmith.isa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.base.ByteSink;
import java.util.HexFormat;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VgprBanksTest {
    private static Instruction create(String processor, Key key) {
        return new Instruction(
                Objects.requireNonNull(Target.of(processor).instructions().find(key)));
    }

    private static Instruction decode(String hex) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        return Objects.requireNonNull(Target.of("gfx1250").instructions().decode(bytes, 0, bytes.length));
    }

    /** The texts are llvm-objdump's. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            57; 0105005834120000; v_fmamk_f32 v0, v1 /*v257*/, 0x1234, v2 /*v770*/
            57; 010586c80207000034120000; v_dual_fmamk_f32 v0, v1 /*v257*/, 0x1234, v2 /*v770*/ :: v_dual_mul_f32 v1, v2 /*v258*/, v3 /*v515*/
            121; 00002bd501050200; v_fmac_f32_e64 v0 /*v256*/, v1 /*v257*/, v2 /*v514*/
            229; 7c0019ee0000000100000000; global_store_async_from_lds_b32 v[0:1] /*v[256:257]*/, v2 /*v258*/, off
            229; 7c0018ee0200000000000000; global_load_async_to_lds_b32 v2 /*v770*/, v[0:1] /*v[256:257]*/, off
            57; 7c0019ee0000000100000000; global_store_async_from_lds_b32 v[0:1] /*v[256:257]*/, v2 /*v514*/, off
            57; 000035cc01050204000033cc0831a204; v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:23] /*v[264:279]*/, v[24:39] /*v[536:551]*/, v[40:47] /*v[808:815]*/, v1, v2
            57; 000035cc01050204; v_wmma_ld_scale_paired_b32 v1, v2
            57; 000065cc0821821c; v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15] /*v[264:271]*/, v[16:31] /*v[528:543]*/, v32 /*v800*/
            57; 0000ccda02030001; ds_bpermute_b32 v1, v2 /*v258*/, v3 /*v515*/
            121; 7c400dc40100904002000000; buffer_atomic_add_u32 v1 /*v257*/, v2 /*v258*/, s[0:3], null offen th:TH_ATOMIC_RETURN
            121; 7c400dee0000900002000000; global_atomic_add_u32 v0 /*v256*/, v[2:3] /*v[258:259]*/, v1 /*v513*/, off th:TH_ATOMIC_RETURN
            121; 0000fcdb000000fe; ds_load_b128 v[254:257] /*v[510:513]*/, v0 /*v256*/
            """)
    void resolvesEachOperandByItsSlotAndNeedsTheSameSetting(int setting, String hex, String text) {
        Instruction instruction = VgprBanks.resolve(decode(hex), setting);
        assertThat(instruction).hasToString(text);
        assertThat(instruction.check()).isNull();
        int need = VgprBanks.needs(instruction);
        assertThat(VgprBanks.bitsOf(need)).isEqualTo(setting & VgprBanks.maskOf(need));
        ByteSink bytes = new ByteSink();
        instruction.encode(bytes);
        assertThat(HexFormat.of().formatHex(bytes.toArray())).isEqualTo(hex);
    }

    @Test
    void refusesRegistersThatNoSettingReaches() {
        Instruction scales = create("gfx1250", Key.V_WMMA_LD_SCALE_PAIRED_B32)
                .set(Role.SRC0, Operands.vgpr(256))
                .set(Role.SRC1, Operands.vgpr(0));
        assertThat(scales.check()).contains("s_set_vgpr_msb");
        Instruction move = create("gfx1200", Key.V_MOV_B32)
                .set(Role.DST, Operands.vgpr(256))
                .set(Role.SRC0, Operands.ZERO);
        assertThat(move.check()).contains("v256 runs past");
    }

    @Test
    void takesTheBanksFromAnyWriteOfModeOnlyWithTheErratum() {
        int rounding = 1 | 3 << 11;
        int firstSource = 1 | 14 << 6 | 1 << 11;
        assertThat(afterSetreg("gfx1250", rounding, 0x1003)).isEqualTo(0x40);
        assertThat(afterSetreg("gfx1251", rounding, 0x1003)).isEqualTo(0xff);
        assertThat(afterSetreg("gfx1251", firstSource, 2)).isEqualTo(0xfe);
        assertThat(VgprBanks.fromMode(VgprBanks.toMode(0x1b))).isEqualTo(0x1b);
    }

    private static int afterSetreg(String processor, int field, int value) {
        return VgprBanks.afterSetreg(create(processor, Key.S_SETREG_B32).set(Modifier.IMMEDIATE, field), value, 0xff);
    }

    @Test
    void decodesATensorCopyWhoseUnusedFieldsAreZero() {
        assertThat(decode("000031d00000000020247c7c")).hasToString("tensor_load_to_lds s[32:35], s[36:43]");
    }
}
