package dev.wavesmith.hip.runtime;

/** Follows the life of each piece of work, under the device's lock. */
public interface Watcher {
    void issued(Work work);

    default void starting(Work work) {}

    void finished(Work work);

    /** The host is about to learn that some work has ended. */
    default void settling() {}

    /** It has learnt that. */
    void settled();
}
