package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.Touch;
import dev.wavesmith.emulator.machine.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The last write and two reads of each byte of global memory that a launch has touched. All threads share it. */
final class Shadow {
    static final int PAGE_SHIFT = 12;
    static final int PAGE = 1 << PAGE_SHIFT;
    static final int DIRECTORY_SHIFT = 10;

    /** A guess at what a page takes besides its cells, mostly for the events in them. */
    private static final int PAGE_OVERHEAD = 4096;

    private static final int CELL_BYTES = 12;

    /** Its cells are as large as the ranges that touched it allow: mostly what a wave moves at once. Lock it to use it. */
    final class Page {
        final long index;
        int shift = PAGE_SHIFT;

        /** Each is a write, or a chain of atomics that ends in one. */
        @Nullable
        History[] writes = new History[1];

        /** Two for each cell. */
        @Nullable
        Event[] reads = new Event[2];

        private Page(long index) {
            this.index = index;
            bytesLeft.addAndGet(-PAGE_OVERHEAD);
        }

        /** Splits the cells until these offsets lie between two. */
        void fit(int from, int to) {
            int finer = Integer.numberOfTrailingZeros(from | to | PAGE);
            if (finer >= shift) {
                return;
            }
            @Nullable History[] newWrites = new History[PAGE >> finer];
            @Nullable Event[] newReads = new Event[2 * newWrites.length];
            int parts = 1 << (shift - finer);
            for (int cell = 0; cell < writes.length; cell++) {
                if (writes[cell] != null) {
                    Arrays.fill(newWrites, cell * parts, (cell + 1) * parts, writes[cell]);
                }
                for (int part = 0; part < parts && (reads[2 * cell] != null || reads[2 * cell + 1] != null); part++) {
                    System.arraycopy(reads, 2 * cell, newReads, 2 * (cell * parts + part), 2);
                }
            }
            bytesLeft.addAndGet((long) -CELL_BYTES * (newWrites.length - writes.length));
            writes = newWrites;
            reads = newReads;
            shift = finer;
        }
    }

    /** Neighbouring pages, so that finding one seldom takes a map. */
    final class Directory {
        final long index;

        private final AtomicReferenceArray<@Nullable Page> pages = new AtomicReferenceArray<>(1 << DIRECTORY_SHIFT);

        private Directory(long index) {
            this.index = index;
        }

        /** Null if it is new and the Java heap has no room. */
        @Nullable
        Page page(long pageIndex) {
            int slot = (int) pageIndex & (pages.length() - 1);
            if (pages.get(slot) == null && bytesLeft.get() > 0) {
                pages.compareAndSet(slot, null, new Page(pageIndex));
            }
            return pages.get(slot);
        }
    }

    private final Map<Long, Directory> directories = new ConcurrentSkipListMap<>();
    private final AtomicLong bytesLeft = new AtomicLong(Runtime.getRuntime().maxMemory() / 2);

    Directory directory(long index) {
        return directories.computeIfAbsent(index, Directory::new);
    }

    private List<Page> pages() {
        List<Page> all = new ArrayList<>();
        for (Directory directory : directories.values()) {
            for (int slot = 0; slot < directory.pages.length(); slot++) {
                Page page = directory.pages.get(slot);
                if (page != null) {
                    all.add(page);
                }
            }
        }
        return all;
    }

    /** For when the launch has ended. */
    void list(Consumer<Touch> listener, Function<Position, Finding.Site> sites) {
        Event open = null;
        long start = 0;
        long end = 0;
        for (Page page : pages()) {
            for (int cell = 0; cell < page.writes.length; cell++) {
                History write = page.writes[cell];
                Event event = write != null ? Event.headOf(write) : page.reads[2 * cell];
                long address = (page.index << PAGE_SHIFT) + ((long) cell << page.shift);
                if (event == null) {
                    continue;
                }
                if (open == null || address != end || event.facts.step.address() != open.facts.step.address()) {
                    if (open != null) {
                        listener.accept(touch(open, start, end, sites));
                    }
                    open = event;
                    start = address;
                }
                end = address + (1L << page.shift);
            }
        }
        if (open != null) {
            listener.accept(touch(open, start, end, sites));
        }
    }

    private static Touch touch(Event event, long start, long end, Function<Position, Finding.Site> sites) {
        return new Touch(
                start, end - start, event.access.writes(), event.facts.isMarked, sites.apply(event.position(start)));
    }
}
