package dev.wavesmith.hip.process;

/**
 * A call that the program made.
 *
 * @param callers return addresses, the innermost first; zeros follow the last that is known
 */
public record Origin(String function, long[] callers) {}
