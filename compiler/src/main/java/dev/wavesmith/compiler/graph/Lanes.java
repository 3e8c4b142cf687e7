package dev.wavesmith.compiler.graph;

/** The lanes in which a node is computed. */
public enum Lanes {
    ACTIVE,
    /** Each group of four that has an active lane. */
    WHOLE_QUADS,
    WHOLE_WAVE
}
