package dev.wavesmith.compiler.graph;

/** What only newer scalar units can do. Without it, the vector unit computes the value even if it is uniform. */
public record ScalarUnit(boolean hasHighMultiply, boolean hasWideEquality) {}
