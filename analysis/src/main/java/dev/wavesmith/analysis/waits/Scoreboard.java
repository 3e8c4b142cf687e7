package dev.wavesmith.analysis.waits;

import dev.wavesmith.analysis.code.Counters;
import dev.wavesmith.isa.Operands;
import java.util.Arrays;

/**
 * The outstanding operations at one point, by register and {@link Queue}. Queues go by their ordinals, and sets of them
 * by their bits. Operand codes that name no register serve as slots for what is outstanding without a register.
 */
final class Scoreboard {
    /** The latest load of a queue. */
    static final int ANY_LOAD = Operands.ZERO;
    /** The latest store of a queue. */
    static final int ANY_STORE = Operands.ZERO + 1;
    /** The first of the slots that {@link MemoryOrder} hands out. */
    static final int MEMORY = Operands.ZERO + 2;

    static final long[] EMPTY = {};

    private static final int QUEUE_BITS = 5;
    /** No counter can tell greater ages apart. */
    private static final int OLDEST = 63;
    // A saved entry is a slot and queue, then an age, then an origin: sorting by it sorts by slot, then youngest first.
    private static final int KEY_SHIFT = 40;
    private static final int AGE_SHIFT = 32;

    // An origin is the index of an instruction plus one, under the number of doubtful branches passed since.
    private static final int DOUBT_SHIFT = 29;
    private static final int INDEX_MASK = (1 << DOUBT_SHIFT) - 1;
    private static final long DOUBT_MASK = 3L << DOUBT_SHIFT;

    private final int[] counterOf = new int[Queue.ALL.length];
    private final int[] queuesOf = new int[Counters.COUNT];
    private final int[] maximum = new int[Counters.COUNT];

    /** How many operations each queue has seen. */
    private final int[] clock = new int[Queue.ALL.length];
    /** Operations stamped up to this time are complete. */
    private final int[] retired = new int[Queue.ALL.length];
    /** The queues in which something may be outstanding. */
    private int busy;

    /** Issue stalls while a counter is full. AMD's kernels rely on that for all of them, and llc only for exports. */
    boolean stallsWhenFull;

    /** For each slot, the queues whose stamp and origin are valid. Completed ones are dropped lazily. */
    private final int[] queues;

    private final long[] usedSlots;
    /** By queue and slot, made on first use: the stamp of the operation, above the index of its instruction. */
    private final long[][] operations = new long[Queue.ALL.length][];

    private long[] buffer = new long[64];

    Scoreboard(Counters counters, int slots) {
        queues = new int[slots];
        usedSlots = new long[slots / 64];
        for (Queue queue : Queue.ALL) {
            counterOf[queue.ordinal()] = counters.of(queue.kind);
            queuesOf[counters.of(queue.kind)] |= queue.bit;
        }
        for (int counter = 0; counter < Counters.COUNT; counter++) {
            maximum[counter] = counters.maximum(counter);
        }
    }

    boolean isIdle() {
        return busy == 0;
    }

    int counterOf(int queue) {
        return counterOf[queue];
    }

    int queuesOf(int counter) {
        return queuesOf[counter];
    }

    /** Counts one more operation in each of these queues. */
    void advance(int queueSet) {
        for (int left = queueSet; left != 0; left &= left - 1) {
            int queue = Integer.numberOfTrailingZeros(left);
            clock[queue]++;
            if (counterOf[queue] == Counters.EXPORT || (stallsWhenFull && Queue.ALL[queue].ordered)) {
                retired[queue] = Math.max(retired[queue], clock[queue] - maximum[counterOf[queue]]);
            }
        }
    }

    /** Ties a slot to the latest operation of a queue. */
    void occupy(int slot, Queue queue, int origin) {
        put(slot, queue.ordinal(), clock[queue.ordinal()], origin + 1);
    }

    private void put(int slot, int queue, int stamp, int origin) {
        if (operations[queue] == null) {
            operations[queue] = new long[queues.length];
        }
        operations[queue][slot] = (long) stamp << 32 | Integer.toUnsignedLong(origin);
        queues[slot] |= 1 << queue;
        usedSlots[slot >> 6] |= 1L << slot;
        busy |= 1 << queue;
    }

    /** The queues in which an operation on this slot is outstanding. */
    int pending(int slot) {
        int found = queues[slot];
        if (found == 0) {
            return 0;
        }
        for (int left = found; left != 0; left &= left - 1) {
            int queue = Integer.numberOfTrailingZeros(left);
            if (stamp(slot, queue) <= retired[queue]) {
                found &= ~(1 << queue);
            }
        }
        queues[slot] = found;
        return found;
    }

    /** Notes that what was outstanding on a slot has arrived, whatever the counters say. */
    void release(int slot) {
        queues[slot] = 0;
    }

    /** The first slot from this one on that may have something outstanding, or -1. */
    int nextSlot(int from) {
        for (int word = from >> 6; word < usedSlots.length; word++) {
            long left = word == from >> 6 ? usedSlots[word] & -1L << from : usedSlots[word];
            if (left != 0) {
                return word * 64 + Long.numberOfTrailingZeros(left);
            }
        }
        return -1;
    }

    private int stamp(int slot, int queue) {
        return (int) (operations[queue][slot] >> 32);
    }

    int origin(int slot, int queue) {
        return ((int) operations[queue][slot] & INDEX_MASK) - 1;
    }

    /** The greatest count that proves a pending operation complete. */
    int safeCount(int slot, int queue) {
        return Queue.ALL[queue].ordered
                ? Math.min(clock[queue] - stamp(slot, queue), maximum[counterOf[queue]] - 1)
                : 0;
    }

    /** Notes that a counter has fallen to a count. */
    void retire(int counter, int count) {
        if (count >= maximum[counter]) {
            return;
        }
        for (int left = queuesOf[counter] & busy; left != 0; left &= left - 1) {
            int queue = Integer.numberOfTrailingZeros(left);
            if (count == 0 || Queue.ALL[queue].ordered) {
                retired[queue] = Math.max(retired[queue], clock[queue] - count);
            }
        }
        if (count == 0) {
            busy &= ~queuesOf[counter];
            if (counter == Counters.LOAD) {
                // A store that is complete has read its data.
                retired[Queue.STORE_DATA.ordinal()] = clock[Queue.STORE_DATA.ordinal()];
            }
        }
    }

    void restore(long[] state) {
        for (int slot = nextSlot(0); slot >= 0; slot = nextSlot(slot + 1)) {
            queues[slot] = 0;
        }
        Arrays.fill(usedSlots, 0);
        Arrays.fill(clock, OLDEST + 1);
        Arrays.fill(retired, 0);
        busy = 0;
        for (long entry : state) {
            int key = (int) (entry >> KEY_SHIFT);
            int age = (int) (entry >> AGE_SHIFT) & OLDEST;
            put(key >> QUEUE_BITS, key & (1 << QUEUE_BITS) - 1, OLDEST + 1 - age, (int) entry);
        }
    }

    /** The state, before a branch that may be {@link Doubts doubtful}. What passes two of those is forgotten. */
    long[] save(boolean doubtful) {
        int size = 0;
        for (int slot = isIdle() ? -1 : nextSlot(0); slot >= 0; slot = nextSlot(slot + 1)) {
            for (int left = pending(slot); left != 0; left &= left - 1) {
                int queue = Integer.numberOfTrailingZeros(left);
                long age = Queue.ALL[queue].ordered ? Math.min(clock[queue] - stamp(slot, queue), OLDEST) : 0;
                long origin = Integer.toUnsignedLong((int) operations[queue][slot]) + (doubtful ? 1 << DOUBT_SHIFT : 0);
                if (origin >> DOUBT_SHIFT > 1) {
                    continue;
                }
                reserve(size + 1);
                buffer[size++] = (long) (slot << QUEUE_BITS | queue) << KEY_SHIFT | age << AGE_SHIFT | origin;
            }
        }
        return size == 0 ? EMPTY : Arrays.copyOf(buffer, size);
    }

    /** All that is outstanding in either state, at its younger age; {@code old} itself if that says it all. */
    long[] merge(long[] old, long[] incoming) {
        if (old.length == 0 || incoming.length == 0) {
            return incoming.length == 0 ? old : incoming;
        }
        reserve(old.length + incoming.length);
        boolean grown = false;
        int size = 0;
        int at = 0;
        for (long entry : incoming) {
            while (at < old.length && old[at] >> KEY_SHIFT < entry >> KEY_SHIFT) {
                buffer[size++] = old[at++];
            }
            boolean known = at < old.length && old[at] >> KEY_SHIFT == entry >> KEY_SHIFT;
            if (!known || isMoreUrgent(entry, old[at])) {
                buffer[size++] = entry;
                grown = true;
                at += known ? 1 : 0;
            }
        }
        System.arraycopy(old, at, buffer, size, old.length - at);
        return grown ? Arrays.copyOf(buffer, size + old.length - at) : old;
    }

    /** An operation whose path is in less doubt comes first, and then a younger one. */
    private static boolean isMoreUrgent(long entry, long other) {
        long doubt = (entry & DOUBT_MASK) - (other & DOUBT_MASK);
        return doubt != 0 ? doubt < 0 : entry >> AGE_SHIFT < other >> AGE_SHIFT;
    }

    private void reserve(int capacity) {
        if (capacity > buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * capacity);
        }
    }
}
