package dev.wavesmith.api;

import dev.wavesmith.emulator.Dimensions;

/**
 * A size or a position in three dimensions.
 *
 * @param x the dimension that counts fastest
 * @param y the second dimension
 * @param z the third dimension
 */
public record Dim3(long x, long y, long z) {
    static Dim3 of(Dimensions own) {
        return new Dim3(own.x(), own.y(), own.z());
    }

    Dimensions dimensions() {
        return new Dimensions(x, y, z);
    }
}
