package dev.wavesmith.emulator.machine;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** The bytes of an allocation that nothing has written. Only a page that is partly written has a bit for each. */
public final class Unwritten {
    private static final int PAGE_SHIFT = 12;
    private static final int PAGE = 1 << PAGE_SHIFT;

    private final long size;
    private final BitSet writtenPages = new BitSet();

    /** The written bytes of those pages. */
    private final Map<Integer, BitSet> partlyWritten = new HashMap<>();

    private volatile long pagesLeft;

    /** At first all of them. */
    public Unwritten(long size) {
        this.size = size;
        this.pagesLeft = (size + PAGE - 1) >> PAGE_SHIFT;
    }

    public boolean isEmpty() {
        return pagesLeft == 0;
    }

    /** The first unwritten byte from {@code start} on, or {@code end} if there is none before it. */
    public synchronized long next(long start, long end) {
        for (long at = start; at < end; at = (at | (PAGE - 1)) + 1) {
            int page = (int) (at >> PAGE_SHIFT);
            if (!writtenPages.get(page)) {
                BitSet written = partlyWritten.get(page);
                int within = (int) at & (PAGE - 1);
                int found = written == null ? within : written.nextClearBit(within);
                if (found < PAGE) {
                    return Math.min(end, at - within + found);
                }
            }
        }
        return end;
    }

    /** Likewise the first written byte. */
    public synchronized long nextWritten(long start, long end) {
        for (long at = start; at < end; at = (at | (PAGE - 1)) + 1) {
            int page = (int) (at >> PAGE_SHIFT);
            BitSet written = partlyWritten.get(page);
            int within = (int) at & (PAGE - 1);
            int found = writtenPages.get(page) ? within : written == null ? -1 : written.nextSetBit(within);
            if (found >= 0) {
                return Math.min(end, at - within + found);
            }
        }
        return end;
    }

    public synchronized void mark(long start, long end, boolean written) {
        for (long at = start; at < end; at = (at | (PAGE - 1)) + 1) {
            int page = (int) (at >> PAGE_SHIFT);
            long pageStart = at & -PAGE;
            int length = (int) Math.min(PAGE, size - pageStart);
            int from = (int) (at - pageStart);
            int to = (int) Math.min(length, end - pageStart);
            boolean wasWhole = writtenPages.get(page);
            if (wasWhole && written) {
                continue;
            }
            BitSet bytes = partlyWritten.computeIfAbsent(page, unused -> new BitSet(length));
            if (wasWhole) {
                bytes.set(0, length);
            }
            bytes.set(from, to, written);
            boolean isWhole = bytes.nextClearBit(0) >= length;
            if (isWhole || bytes.isEmpty()) {
                partlyWritten.remove(page);
            }
            writtenPages.set(page, isWhole);
            pagesLeft = pagesLeft + (wasWhole ? 1 : 0) - (isWhole ? 1 : 0);
        }
    }

    /** The start and end of each unwritten run within a range. */
    public synchronized long[] runs(long start, long end) {
        LongStream.Builder bounds = LongStream.builder();
        for (long from = next(start, end); from < end; ) {
            long to = nextWritten(from, end);
            bounds.add(from).add(to);
            from = next(to, end);
        }
        return bounds.build().toArray();
    }

    /** Marks what {@link #runs} gave as unwritten, {@code distance} further on. */
    public synchronized void markRuns(long[] runs, long distance) {
        for (int i = 0; i < runs.length; i += 2) {
            mark(runs[i] + distance, runs[i + 1] + distance, false);
        }
    }
}
