package dev.wavesmith.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wavesmith.codeobject.KernelDescriptor.Field;
import dev.wavesmith.isa.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelSettingsTest {
    private static KernelSettings settings(String processor, int vgprs, int sgprs) {
        return new KernelSettings(Target.of(processor))
                .set(KernelSetting.NEXT_FREE_VGPR, vgprs)
                .set(KernelSetting.NEXT_FREE_SGPR, sgprs)
                .setWhereSupported(KernelSetting.ACCUM_OFFSET, 4);
    }

    /** The expected registers are those that llvm-mc 22 writes. */
    @ParameterizedTest
    @CsvSource({
        "gfx600, ac00c8",
        "gfx802, ac02c8",
        "gfx900, ac0108",
        "gfx942, ac0104",
        "gfx1030, e0ac0004",
        "gfx1200, e00c0004",
        "gfx1250, c00c0002"
    })
    void countsRegistersInEachGenerationsGranules(String processor, String expected) {
        assertThat(Integer.toHexString(settings(processor, 33, 27).encode().get(Field.COMPUTE_PGM_RSRC1)))
                .isEqualTo(expected);
    }

    @Test
    void descriptorsOfEveryProcessorDecodeToThemselves() {
        for (String processor : Target.processors()) {
            for (int count = 0; count <= 90; count += 5) {
                KernelDescriptor descriptor =
                        settings(processor, 2 * count, count).encode();
                assertThat(KernelSettings.decode(descriptor, Target.of(processor))
                                .encode()
                                .encode())
                        .isEqualTo(descriptor.encode());
            }
        }
    }

    @Test
    void aReservedBitHasNoSettings() {
        KernelDescriptor descriptor = settings("gfx900", 1, 1).encode().set(Field.COMPUTE_PGM_RSRC3, 1);
        assertThat(KernelSettings.decode(descriptor, Target.of("gfx900"))).isNull();
    }

    @Test
    void refusesWhatDoesNotFit() {
        assertThatThrownBy(() -> settings("gfx900", 257, 1).encode()).hasMessageContaining("next_free_vgpr");
        assertThatThrownBy(() -> settings("gfx900", 1, 103).encode()).hasMessageContaining("at most 102");
        assertThatThrownBy(() -> settings("gfx1200", 1, 1).set(KernelSetting.IEEE_MODE, 1))
                .hasMessageContaining("gfx1200");
    }

    @ParameterizedTest
    @CsvSource({
        "gfx900, 24, 10, 0, 10, NONE", "gfx900, 65, 10, 0, 3, VGPRS", "gfx900, 4, 90, 0, 8, SGPRS",
        "gfx900, 4, 10, 32768, 2, LDS", "gfx942, 129, 10, 0, 3, VGPRS", "gfx1100, 97, 10, 0, 12, VGPRS"
    })
    void occupancyNamesItsLimit(String processor, int vgprs, int sgprs, int lds, int waves, Occupancy.Limit limit) {
        KernelDescriptor descriptor = settings(processor, vgprs, sgprs)
                .set(KernelSetting.GROUP_SEGMENT_FIXED_SIZE, lds)
                .encode();
        KernelMetadata metadata = new KernelMetadata(
                new Metadata.Mapping().put(".sgpr_count", sgprs).put(".max_flat_workgroup_size", 256));
        Occupancy occupancy = KernelResources.of(
                        new CodeObject.Kernel("k", 0, descriptor, metadata), Target.of(processor))
                .occupancy();
        assertThat(occupancy.waves()).isEqualTo(waves);
        assertThat(occupancy.limit()).isEqualTo(limit);
    }
}
