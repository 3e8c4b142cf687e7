package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where the compiler is more careful on gfx12.5 than the linter asks. */
class Cdna5PassesTest {
    private static final Target TARGET = Target.of("gfx1250");
    private static final String STORE = "global_store_b32 v0, v1, s[0:1]\n";
    private static final String COPY = "global_load_async_to_lds_b32 v2, v3, s[0:1]\n";

    private static List<String> compile(MachineFunction function) {
        function.setKnowledge(new Knowledge() {
            @Override
            public boolean mayEdit(Instruction instruction) {
                return true;
            }
        });
        new LatePasses(TARGET).run(function);
        return Snippets.listing(function);
    }

    private static List<String> compile(String text) {
        return compile(Snippets.function(TARGET, text));
    }

    @Test
    void aCopyMayBeMissingFromXcnt() {
        assertThat(compile(STORE + COPY + "v_mov_b32 v1, 0"))
                .containsSequence("s_wait_xcnt 0x0", "v_mov_b32_e32 v1, 0");
        assertThat(compile(STORE + COPY + "s_wait_asynccnt 0\nv_mov_b32 v1, 0"))
                .containsSequence("s_wait_xcnt 0x0", "v_mov_b32_e32 v1, 0");
        assertThat(compile("s_load_b32 s4, s[2:3], 0\n" + COPY + "s_mov_b32 s2, 0"))
                .containsSubsequence("s_load_b32 s4, s[2:3], 0x0", "s_wait_xcnt 0x0", "s_mov_b32 s2, 0");
    }

    @Test
    void aCopyMayBeCountedInXcnt() {
        assertThat(compile(COPY + STORE + "v_mov_b32 v3, 0"))
                .containsSequence("s_wait_xcnt 0x1", "v_mov_b32_e32 v3, 0");
        assertThat(compile("s_branch .Lon\n.Lon:" + COPY + "s_wait_asynccnt 0\nv_mov_b32 v3, 0"))
                .noneMatch(line -> line.startsWith("s_wait_xcnt"));
    }

    @Test
    void aWaitForStoresServesAsOneForTheirTranslation() {
        MachineFunction function = Snippets.function(TARGET, STORE + STORE);
        function.block(0).add(1, WaitRequest.of(TARGET, WaitRequest.VECTOR_STORES | WaitRequest.TRANSLATIONS));
        assertThat(compile(function)).contains("s_wait_storecnt 0x0").noneMatch(line -> line.startsWith("s_wait_xcnt"));
    }

    @Test
    void aHintToReuseAMatrixStaysOnlyWhereItHolds() {
        assertThat(compile("""
                v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], 0 matrix_a_reuse matrix_b_reuse
                v_wmma_f32_16x16x32_f16 v[32:39], v[8:15], v[24:31], 0
                """)).contains("v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], 0 matrix_a_reuse");
    }
}
