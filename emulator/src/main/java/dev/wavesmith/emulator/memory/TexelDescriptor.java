package dev.wavesmith.emulator.memory;

import dev.wavesmith.isa.Generation;
import org.jspecify.annotations.Nullable;

/** Writes what {@link BufferDescriptor} reads, for a run of texels. */
public final class TexelDescriptor {
    private static final int GFX10_RESOURCE_LEVEL = 1 << 24;

    private TexelDescriptor() {}

    /** Null if the hardware has no such format. */
    public static int @Nullable [] of(
            Generation generation, long address, long bytes, int components, int width, int numberFormat) {
        int format = FormattedTransfer.formatOf(generation, components, width, numberFormat);
        if (format == 0) {
            return null;
        }
        int stride = components * width / 8;
        int selectors = 0;
        for (int channel = 0; channel < 4; channel++) {
            selectors |= (channel < components ? 4 + channel : channel == 3 ? 1 : 0) << 3 * channel;
        }
        boolean hasLevel = generation.atLeast(Generation.GFX10) && generation.isBefore(Generation.GFX11);
        return new int[] {
            (int) address,
            (int) (address >>> 32) | stride << 16,
            (int) Math.min(0xffff_ffffL, generation == Generation.GFX8 ? bytes : bytes / stride),
            selectors | format << 12 | (hasLevel ? GFX10_RESOURCE_LEVEL : 0)
        };
    }
}
