package dev.wavesmith.isa;

/** A generation of the instruction set, oldest first. CDNA belongs to {@link #GFX9}. */
public enum Generation {
    GFX6(6),
    GFX7(7),
    GFX8(8),
    GFX9(9),
    GFX10(10),
    GFX11(11),
    GFX12(12),
    GFX12_5(12);

    private final int major;

    Generation(int major) {
        this.major = major;
    }

    public int major() {
        return major;
    }

    public boolean atLeast(Generation other) {
        return ordinal() >= other.ordinal();
    }

    public boolean isBefore(Generation other) {
        return ordinal() < other.ordinal();
    }
}
