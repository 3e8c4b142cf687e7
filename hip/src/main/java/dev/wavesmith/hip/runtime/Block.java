package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.hip.process.Origin;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A range of addresses that the runtime knows. */
public final class Block {
    static final String NAME = "allocation #";

    /** Where its bytes are. */
    public enum Kind {
        DEVICE,
        /** A variable of a module. */
        VARIABLE,
        /** In the arena, as is managed memory. */
        PINNED,
        MANAGED,
        /** The program's own memory. Kernels use a {@link Mirror} of it. */
        REGISTERED
    }

    public final Kind kind;
    public final long number;
    public final long address;
    public final long size;
    public final Origin origin;
    public int flags;

    /** Whether the runtime frees it, so that it is no leak. */
    public boolean isOwned;

    /** The pool that it came from, if any. */
    public @Nullable Pool pool;

    /** What hipMemAdvise and hipMemPrefetchAsync have said, by attribute. It holds for the whole block. */
    public final Map<Integer, Integer> advice = new HashMap<>(0);

    /** The call that has freed it, or has queued that. */
    volatile @Nullable Origin freedBy;

    /** Null once it is gone. */
    private volatile @Nullable Buffer buffer;

    Block(Kind kind, long number, Buffer buffer, Origin origin) {
        this.kind = kind;
        this.number = number;
        this.address = buffer.address();
        this.size = buffer.size();
        this.buffer = buffer;
        this.origin = origin;
    }

    public String name() {
        return NAME + number;
    }

    /** Such as "offset 8 of allocation #3 (64 bytes)". */
    public String describe(long at) {
        return "offset " + (at - address) + " of " + name() + " (" + size + " bytes)";
    }

    public boolean contains(long start, long length) {
        return start >= address && length >= 0 && start - address <= size - length;
    }

    public boolean isHostVisible() {
        return kind != Kind.DEVICE && kind != Kind.VARIABLE;
    }

    public boolean isGone() {
        return buffer == null;
    }

    public Buffer buffer() {
        return Status.INVALID_VALUE.ifNull(buffer);
    }

    void discard() {
        buffer = null;
    }
}
