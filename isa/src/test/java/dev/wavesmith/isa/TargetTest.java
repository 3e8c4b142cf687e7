package dev.wavesmith.isa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class TargetTest {
    @Test
    void oldNamesStandForNumberedProcessors() {
        assertThat(Target.of("fiji").name()).isEqualTo("gfx803");
        assertThat(Target.of("polaris11")).isEqualTo(Target.of("gfx803"));
        assertThat(Target.of("").generation()).isEqualTo(Generation.GFX6);
    }

    @Test
    void targetIdsAndAttributesSetModes() {
        assertThat(Target.of("gfx90a:xnack+", "-sramecc").targetId()).isEqualTo("gfx90a:sramecc-:xnack+");
        assertThat(Target.of("gfx90a").xnack()).isEqualTo(Target.Setting.ANY);
        assertThat(Target.of("gfx1100", "+xnack").xnack()).isEqualTo(Target.Setting.UNSUPPORTED);
        assertThat(Target.of("gfx1100").waveSize()).isEqualTo(32);
        assertThat(Target.of("gfx1100", "-wavefrontsize32,+wavefrontsize64").waveSize())
                .isEqualTo(64);
        assertThat(Target.of("gfx900", "+wavefrontsize32").waveSize()).isEqualTo(64);
    }

    @Test
    void unknownNamesAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Target.of("gfx999"))
                .withMessageContaining("gfx999");
        assertThatIllegalArgumentException().isThrownBy(() -> Target.of(".gfx9"));
        assertThatIllegalArgumentException().isThrownBy(() -> Target.of("gfx1100:xnack+"));
    }

    @Test
    void everyProcessorHasItsOwnElfMachineAndAnInstructionSet() {
        for (String name : Target.processors()) {
            Target target = Target.of(name);
            assertThat(Target.processorOfElfMachine(target.elfMachine())).isEqualTo(name);
            assertThat(target.instructions().find("s_endpgm")).isNotNull();
            assertThat(Target.of(name, target.attributes()).instructions()).isSameAs(target.instructions());
        }
    }

    @Test
    void traitsFitTheirBitSet() {
        assertThat(Trait.values()).hasSizeLessThanOrEqualTo(Integer.SIZE);
    }
}
