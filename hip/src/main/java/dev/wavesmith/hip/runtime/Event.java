package dev.wavesmith.hip.runtime;

import org.jspecify.annotations.Nullable;

/** A point in a stream, which moves each time that it is recorded. */
public final class Event {
    public final boolean hasTime;
    public @Nullable Work recorded;

    public Event(boolean hasTime) {
        this.hasTime = hasTime;
    }
}
