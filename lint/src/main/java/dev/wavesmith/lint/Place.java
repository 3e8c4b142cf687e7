package dev.wavesmith.lint;

/**
 * Where an instruction is.
 *
 * @param address its address in a linked code object, or else its offset in its section
 * @param instruction its text; empty where it is not known
 */
public record Place(String function, String section, long address, String instruction) {}
