package dev.wavesmith.hip.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The sparse file that the program and this process both map. Pinned and managed memory are parts of it. */
public final class Arena {
    /** Parts start at multiples of this, with at least as much between them. Linux maps this much around a fault. */
    public static final int GRANULE = 1 << 16;

    /** Java cannot unmap, so a few overlapping views serve all parts. Any window of a part lies within one. */
    private static final int VIEW_STRIDE = 1 << 29;

    private final FileChannel file;
    private final long base;
    private final long size;
    private final Map<Long, ByteBuffer> views = new HashMap<>();

    /** The start and end of each part, as offsets. */
    private final TreeMap<Long, Long> parts = new TreeMap<>();

    private long next;

    Arena(FileChannel file, long base, long size) {
        this.file = file;
        this.base = base;
        this.size = size;
    }

    /** The program's address of a new part, or 0 if there is no room. Freed addresses are used as late as possible. */
    public synchronized long allocate(long length) {
        for (int wraps = 0; wraps < 2 && length >= 0 && length < size; ) {
            long end = (next + length + 2L * GRANULE - 1) & -GRANULE;
            Map.Entry<Long, Long> other = parts.lowerEntry(end);
            if (end > size) {
                next = 0;
                wraps++;
            } else if (other != null && other.getValue() > next) {
                next = other.getValue();
            } else {
                long start = next;
                parts.put(start, end);
                next = end;
                return base + start + GRANULE;
            }
        }
        return 0;
    }

    synchronized void free(long address) {
        parts.remove(address - GRANULE - base);
    }

    /** At most a gibibyte and a half, from one of the program's addresses on. */
    public synchronized ByteBuffer window(long address, int length) {
        long offset = address - base;
        ByteBuffer view = views.computeIfAbsent(offset & -VIEW_STRIDE, start -> {
            try {
                return file.map(FileChannel.MapMode.READ_WRITE, start, Math.min(Integer.MAX_VALUE, size - start));
            } catch (IOException problem) {
                throw new UncheckedIOException(problem);
            }
        });
        return view.slice((int) (offset % VIEW_STRIDE), length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
