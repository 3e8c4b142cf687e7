package dev.wavesmith.hip.runtime;

import org.jspecify.annotations.Nullable;

/** A lane of work that the program has made, or the null stream. */
public final class Stream {
    public static final int NON_BLOCKING = 1;

    public final int flags;
    public final int priority;

    @Nullable
    Work last;

    public Stream(int flags, int priority) {
        this.flags = flags;
        this.priority = priority;
    }

    /** Whether it and the null stream wait for each other. */
    public boolean isBlocking() {
        return (flags & NON_BLOCKING) == 0;
    }
}
