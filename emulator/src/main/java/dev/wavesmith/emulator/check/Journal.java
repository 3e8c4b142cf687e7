package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Region;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The pages of global memory that a launch has written, as they were before. It costs nothing for the others. */
final class Journal {
    private static final int PAGE_SHIFT = 12;

    /** A part of an allocation. */
    record Page(Allocation allocation, long index) {
        byte[] read() {
            long start = index << PAGE_SHIFT;
            byte[] bytes = new byte[(int) Math.min(1 << PAGE_SHIFT, allocation.size - start)];
            allocation.read(start, ByteBuffer.wrap(bytes));
            return bytes;
        }
    }

    private final Map<Page, byte[]> initial = new ConcurrentHashMap<>();
    private final AtomicLong pagesLeft = new AtomicLong(Runtime.getRuntime().maxMemory() / 8 >> PAGE_SHIFT);

    /** Comes before the write. */
    void writing(Access access, Region region, int[] offsets, long lanes) {
        long last = -1;
        for (long rest = lanes; rest != 0 && isWhole(); rest &= rest - 1) {
            long start = region.wholeOffset(offsets[Long.numberOfTrailingZeros(rest)]);
            for (long index = start >> PAGE_SHIFT; index <= (start + access.size() - 1) >> PAGE_SHIFT; index++) {
                if (index != last) {
                    initial.computeIfAbsent(new Page(region.allocation(), index), this::save);
                    last = index;
                }
            }
        }
    }

    private byte[] save(Page page) {
        pagesLeft.decrementAndGet();
        return page.read();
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
    Map<Page, byte[]> snapshot() {
        Map<Page, byte[]> copies = new HashMap<>();
        initial.keySet().forEach(page -> copies.put(page, page.read()));
        return copies;
    }

    void restore(Map<Page, byte[]> snapshot) {
        initial.forEach((page, before) ->
                page.allocation.write(page.index << PAGE_SHIFT, ByteBuffer.wrap(snapshot.getOrDefault(page, before))));
    }

    boolean matches(Map<Page, byte[]> snapshot) {
        return initial.entrySet().stream()
                .allMatch(entry ->
                        Arrays.equals(entry.getKey().read(), snapshot.getOrDefault(entry.getKey(), entry.getValue())));
    }
}
