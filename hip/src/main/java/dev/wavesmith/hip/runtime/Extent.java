package dev.wavesmith.hip.runtime;

/** The size of a copy or a fill: bytes in a row, rows in a slice, and slices. */
public record Extent(long width, long height, long depth) {
    public static Extent of(long bytes) {
        return new Extent(bytes, 1, 1);
    }

    public boolean isEmpty() {
        return width == 0 || height == 0 || depth == 0;
    }
}
