package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Unwritten;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The pages of global memory that a launch has written, as they were before. It costs nothing for the others. */
final class Journal {
    private static final int PAGE_SHIFT = 12;
    private static final long[] NO_GAPS = {};

    /** A page's bytes, and the runs of them that are unwritten. */
    static final class Contents {
        private final byte[] bytes;
        private final long[] gaps;

        private Contents(byte[] bytes, long[] gaps) {
            this.bytes = bytes;
            this.gaps = gaps;
        }
    }

    /** A part of an allocation. */
    record Page(Allocation allocation, long index) {
        long start() {
            return index << PAGE_SHIFT;
        }

        Contents read() {
            byte[] bytes = new byte[(int) Math.min(1 << PAGE_SHIFT, allocation.size - start())];
            allocation.read(start(), ByteBuffer.wrap(bytes));
            Unwritten unwritten = allocation.unwritten;
            return new Contents(bytes, unwritten == null ? NO_GAPS : unwritten.runs(start(), start() + bytes.length));
        }

        void write(Contents contents) {
            allocation.write(start(), ByteBuffer.wrap(contents.bytes));
            Unwritten unwritten = allocation.unwritten;
            if (unwritten != null) {
                unwritten.mark(start(), start() + contents.bytes.length, true);
                unwritten.markRuns(contents.gaps, 0);
            }
        }
    }

    private final Map<Page, Contents> initial = new ConcurrentHashMap<>();
    private final AtomicLong pagesLeft = new AtomicLong(Runtime.getRuntime().maxMemory() / 8 >> PAGE_SHIFT);

    /** Comes before the write. */
    void writing(Region region, Ranges ranges) {
        long last = -1;
        for (int run = 0; run < ranges.count && isWhole(); run++) {
            long end = region.wholeOffset(ranges.ends[run]);
            for (long index = region.wholeOffset(ranges.starts[run]) >> PAGE_SHIFT;
                    index << PAGE_SHIFT < end;
                    index++) {
                if (index != last) {
                    save(new Page(region.allocation(), index));
                    last = index;
                }
            }
        }
    }

    void writing(Region region, int offset) {
        save(new Page(region.allocation(), region.wholeOffset(offset) >> PAGE_SHIFT));
    }

    private void save(Page page) {
        if (!initial.containsKey(page)) {
            initial.computeIfAbsent(page, Page::read);
            pagesLeft.decrementAndGet();
        }
    }

    /** False once it has stopped recording, to leave the Java heap to others. */
    boolean isWhole() {
        return pagesLeft.get() > 0;
    }

    /** From now on it records every write, so that a run can be undone whatever it does. */
    void removeLimit() {
        pagesLeft.set(Long.MAX_VALUE);
    }

    /** The memory as it is now. A page that is not in the map is as it was before the launch. */
    Map<Page, Contents> snapshot() {
        Map<Page, Contents> copies = new HashMap<>();
        initial.keySet().forEach(page -> copies.put(page, page.read()));
        return copies;
    }

    void restore(Map<Page, Contents> snapshot) {
        initial.forEach((page, before) -> page.write(snapshot.getOrDefault(page, before)));
    }

    /** Whether memory is as in one snapshot, but for the bytes that are unwritten in another. */
    boolean matches(Map<Page, Contents> snapshot, Map<Page, Contents> excusing) {
        for (Map.Entry<Page, Contents> entry : initial.entrySet()) {
            Page page = entry.getKey();
            byte[] expected = snapshot.getOrDefault(page, entry.getValue()).bytes;
            byte[] actual = page.read().bytes;
            long[] gaps = excusing.getOrDefault(page, entry.getValue()).gaps;
            for (int i = 0; i < gaps.length; i += 2) {
                int from = (int) (gaps[i] - page.start());
                System.arraycopy(expected, from, actual, from, (int) (gaps[i + 1] - gaps[i]));
            }
            if (!Arrays.equals(actual, expected)) {
                return false;
            }
        }
        return true;
    }
}
