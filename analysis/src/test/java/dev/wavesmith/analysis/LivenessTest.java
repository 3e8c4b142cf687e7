package dev.wavesmith.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wavesmith.isa.Target;
import org.junit.jupiter.api.Test;

class LivenessTest {
    @Test
    void keepsAValueAliveRoundALoop() {
        Liveness liveness = new Liveness(Snippets.function(Target.of("gfx942"), """
                v_mov_b32 v1, s0
                v_mov_b32 v2, 0
                .Lloop:
                v_add_f32 v2, v1, v2
                v_mov_b32 v3, 0
                s_cbranch_scc0 .Lloop
                v_accvgpr_write_b32 a0, v2
                """));
        assertThat(liveness.counts(0)).containsExactly(new Liveness.Count(1, 1, 0), new Liveness.Count(0, 2, 0));
        assertThat(liveness.counts(1)).map(Liveness.Count::vgprs).containsExactly(2, 3, 2);
        assertThat(liveness.counts(2)).containsExactly(new Liveness.Count(0, 1, 1), new Liveness.Count(0, 0, 0));
    }
}
