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

    SpillSlots(int positionCount) {
        packed = new Occupancy(positionCount, PACKED);
    }

    /** A slot for each column. They are neighbours if the packed slots have room for that. */
    int[] take(Group group) {
        int[] slots = new int[group.width()];
        int first = packed.nextCandidate(0, 1, group.column(0));
        while (first + slots.length <= PACKED && !fits(group, first)) {
            first = packed.nextCandidate(first + 1, 1, group.column(0));
        }
        for (int i = 0; i < slots.length; i++) {
            if (first + slots.length <= PACKED) {
                slots[i] = first + i;
                packed.take(slots[i], group.column(i));
            } else {
                slots[i] = takeWhole(group.column(i));
            }
        }
        return slots;
    }

    private boolean fits(Group group, int first) {
        for (int i = 0; i < group.width(); i++) {
            if (!packed.isFree(first + i, group.column(i))) {
                return false;
            }
        }
        return true;
    }

    private int takeWhole(int[] segments) {
        boolean reuses = !busy.isEmpty() && busy.element() >>> 32 <= segments[0];
        int slot = reuses ? busy.remove().intValue() : PACKED + busy.size();
        busy.add((long) segments[segments.length - 2] << 32 | slot);
        return slot;
    }
}
