package dev.wavesmith.compiler.graph;

/**
 * A function or global whose address the linker or loader supplies.
 *
 * @param preemptible whether the address must be read from the global offset table
 */
public record Symbol(String name, boolean preemptible) {}
