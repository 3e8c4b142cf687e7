package dev.wavesmith.compiler.machine.allocate;

import java.util.PriorityQueue;

/**
 * Hands out spill slots to values that come in the order of their starts. The first few slots are packed exactly, holes
 * in lives included. The rest go by whole intervals, so that the search stays short however many there are.
 */
final class SpillSlots {
    private static final int PACKED = 256;

    private final Occupancy packed;
    /** Each holds the position where a slot becomes free, and the slot. */
    private final PriorityQueue<Long> busy = new PriorityQueue<>();

    SpillSlots(Spans spans) {
        packed = new Occupancy(spans, PACKED);
    }

    /** A slot for each column. They are neighbours if the packed slots have room for that. */
    int[] take(Group group) {
        int[] slots = new int[group.width()];
        int first = packed.nextCandidate(group, 0, 1);
        while (first + slots.length <= PACKED && packed.obstacle(group, first) > 0) {
            first = packed.nextCandidate(group, first + 1, 1);
        }
        boolean isPacked = first + slots.length <= PACKED;
        if (isPacked) {
            packed.take(group, first);
        }
        for (int i = 0; i < slots.length; i++) {
            slots[i] = isPacked ? first + i : takeWhole(group.column(i));
        }
        return slots;
    }

    private int takeWhole(int[] segments) {
        boolean reuses = !busy.isEmpty() && busy.element() >>> 32 <= segments[0];
        int slot = reuses ? busy.remove().intValue() : PACKED + busy.size();
        busy.add((long) segments[segments.length - 2] << 32 | slot);
        return slot;
    }
}
