package dev.wavesmith.hip.runtime;

/** What a stream or a graph's node does. It holds all its arguments, and may run any number of times. */
public interface Operation {
    /** Does nothing, and marks a point in a stream. */
    Operation MARKER = work -> Footprint.NONE;

    /** Called without the device's lock. */
    Footprint run(Work work);

    /** Addresses of memory that it is likely to use. */
    default long[] pointers() {
        return new long[0];
    }
}
