package dev.wavesmith.hip.runtime;

/** A pool of stream-ordered memory. It keeps nothing back, so that each use after a free shows. */
public final class Pool {
    /** The values of hipMemPoolAttr that a program sets, by their numbers from 1 to 4. */
    public final long[] policies = {0, 1, 1, 1, 0};

    public long usedBytes;
    public long mostUsedBytes;
}
