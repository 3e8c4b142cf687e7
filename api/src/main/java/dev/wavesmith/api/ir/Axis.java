package dev.wavesmith.api.ir;

/** A dimension of a launch. */
public enum Axis {
    /** The first, which counts fastest. */
    X,
    /** The second. */
    Y,
    /** The third. */
    Z
}
