package dev.wavesmith.emulator;

/**
 * Bytes after a variable that belong to no other, so that a checked launch which touches them has overflowed it.
 *
 * @param address the variable's, in LDS or as the code object's symbols have it
 * @param size the variable's
 * @param bytes how many follow it
 */
public record Guard(String variable, boolean inLds, long address, long size, int bytes) {}
