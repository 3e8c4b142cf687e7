package dev.wavesmith.base;

import java.util.Arrays;

/** A priority queue of longs, the smallest first, without boxing. */
public final class LongHeap {
    private long[] values = new long[16];
    private int size;

    public boolean isEmpty() {
        return size == 0;
    }

    public void clear() {
        size = 0;
    }

    public void add(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, 2 * size);
        }
        int at = size++;
        for (; at > 0 && values[at - 1 >> 1] > value; at = at - 1 >> 1) {
            values[at] = values[at - 1 >> 1];
        }
        values[at] = value;
    }

    public long removeFirst() {
        long first = values[0];
        long moved = values[--size];
        int at = 0;
        for (int child = 1; child < size; at = child, child = 2 * child + 1) {
            child += child + 1 < size && values[child + 1] < values[child] ? 1 : 0;
            if (values[child] >= moved) {
                break;
            }
            values[at] = values[child];
        }
        values[at] = moved;
        return first;
    }
}
