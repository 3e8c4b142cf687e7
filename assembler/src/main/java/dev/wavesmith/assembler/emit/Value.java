package dev.wavesmith.assembler.emit;

import dev.wavesmith.codeobject.RelocationType;
import org.jspecify.annotations.Nullable;

/** An expression reduced to {@code added - subtracted + constant}, which is all that a relocation can express. */
public record Value(
        @Nullable SymbolState added,
        @Nullable SymbolState subtracted,
        long constant,
        @Nullable RelocationType specifier) {
    static Value of(long constant) {
        return new Value(null, null, constant, null);
    }

    public boolean isAbsolute() {
        return added == null && subtracted == null;
    }
}
