package dev.wavesmith.ir;

import java.util.Locale;

/** How a global takes part in linking. */
public enum Linkage {
    EXTERNAL,
    PRIVATE,
    INTERNAL,
    AVAILABLE_EXTERNALLY,
    LINKONCE,
    LINKONCE_ODR,
    WEAK,
    WEAK_ODR,
    COMMON,
    APPENDING,
    EXTERN_WEAK;

    public String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether other modules cannot see the symbol. */
    public boolean isLocal() {
        return this == PRIVATE || this == INTERNAL;
    }

    /** Whether an unused definition may be dropped. */
    public boolean isDiscardable() {
        return isLocal() || this == LINKONCE || this == LINKONCE_ODR || this == AVAILABLE_EXTERNALLY;
    }

    /** Whether the linker may choose another definition that behaves differently. */
    public boolean isInterposable() {
        return this == LINKONCE || this == WEAK || this == COMMON || this == EXTERN_WEAK;
    }
}
