package dev.wavesmith.compiler.machine.allocate;

import java.util.PriorityQueue;

/**
 * Hands out spill slots to values that come in the order of their starts. The first few slots are packed exactly, holes
 * in lives included. The rest go by whole intervals, so that the search stays short however many there are.
 */
final class SpillSlots {
    private static final int PACKED = 128;

    private final Occupancy packed;
    /** Each holds the position where a slot becomes free, and the slot. */
    private final PriorityQueue<Long> busy = new PriorityQueue<>();

    SpillSlots(int positionCount) {
        packed = new Occupancy(positionCount);
    }

    int take(int[] segments) {
        for (int slot = 0; slot < PACKED; slot++) {
            if (packed.isFree(slot, segments)) {
                packed.take(slot, segments);
                return slot;
            }
        }
        boolean reuses = !busy.isEmpty() && busy.element() >>> 32 <= segments[0];
        int slot = reuses ? busy.remove().intValue() : PACKED + busy.size();
        busy.add((long) segments[segments.length - 2] << 32 | slot);
        return slot;
    }
}
