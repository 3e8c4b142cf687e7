package dev.wavesmith.emulator;

/**
 * A range of writable global memory that one instruction of a launch read, or was the last to write.
 *
 * @param atomic whether it is an atomic update, or has the cache bits of an atomic load or store
 * @param site one of the work-items that did so
 */
public record Touch(long address, long size, boolean writes, boolean atomic, Finding.Site site) {}
