package dev.wavesmith.emulator;

import dev.wavesmith.emulator.memory.TexelDescriptor;
import dev.wavesmith.isa.Target;
import org.jspecify.annotations.Nullable;

/** The format of a linear texture: one to four components, each of {@code width} bits. */
public record Texels(int components, int width, Kind kind) {
    /** How a component is read. */
    public enum Kind {
        UNSIGNED_FRACTION(0),
        SIGNED_FRACTION(1),
        UNSIGNED(4),
        SIGNED(5),
        FLOAT(7);

        private final int numberFormat;

        Kind(int numberFormat) {
            this.numberFormat = numberFormat;
        }
    }

    /** The four dwords through which a kernel reads such texels, or null if the processor has no such format. */
    public int @Nullable [] descriptor(Target target, long address, long bytes) {
        return TexelDescriptor.of(target.generation(), address, bytes, components, width, kind.numberFormat);
    }
}
