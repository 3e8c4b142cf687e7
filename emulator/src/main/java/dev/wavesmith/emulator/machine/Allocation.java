package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Backing;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A range of global addresses and its bytes. Instructions reach it through one {@link Region} for each window. */
public final class Allocation {
    public final String name;
    public final long base;
    public final long size;

    /** Everything before this offset is constant. */
    public final long writableFrom;

    /** Null if all its bytes count as written. */
    public volatile @Nullable Unwritten unwritten;

    final Backing backing;

    /** A region has only final fields, so it is safe to see it without the lock. */
    private final @Nullable Region[] windows;

    Allocation(String name, long base, long size, long writableFrom, Backing backing) {
        this.name = name;
        this.base = base;
        this.size = size;
        this.writableFrom = writableFrom;
        this.backing = backing;
        this.windows = new Region[(int) (Math.max(0, size - 1) / Backing.WINDOW) + 1];
    }

    public boolean contains(long address, long length) {
        long offset = address - base;
        return offset >= 0 && length >= 0 && offset <= size - length;
    }

    /** Whether anything has read or written its first window. */
    public boolean isTouched() {
        synchronized (windows) {
            return windows[0] != null;
        }
    }

    /** The window that holds an offset. */
    public Region region(long offset) {
        int index = (int) (offset / Backing.WINDOW);
        Region region = windows[index];
        return region != null ? region : open(index);
    }

    /** The lock is not the one that atomics hold, so it can be taken under any other. */
    private Region open(int index) {
        synchronized (windows) {
            Region region = windows[index];
            if (region == null) {
                long start = (long) index * Backing.WINDOW;
                int length = (int) Math.min(size - start, Backing.WINDOW + Backing.OVERLAP);
                region = new Region(this, start, backing.window(start, length), length);
                windows[index] = region;
            }
            return region;
        }
    }

    /** Fills what remains of a buffer. */
    public void read(long offset, ByteBuffer into) {
        for (long at = offset; into.hasRemaining(); ) {
            ByteBuffer part = part(at, into.remaining());
            at += part.remaining();
            into.put(part);
        }
    }

    /** Takes what remains of a buffer. */
    public void write(long offset, ByteBuffer from) {
        for (long at = offset; from.hasRemaining(); ) {
            ByteBuffer part = part(at, from.remaining());
            int length = part.remaining();
            part.put(from.slice(from.position(), length));
            from.position(from.position() + length);
            at += length;
        }
    }

    private ByteBuffer part(long offset, int most) {
        Objects.checkFromIndexSize(offset, most, size);
        Region region = region(offset);
        int start = (int) (offset % Backing.WINDOW);
        return region.slice(start, Math.min(most, region.size - start));
    }
}
