package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Backing;
import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.LaunchException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The global address space, which all threads share. An address leads only to an allocation's bytes.
 *
 * <p>While slots of 16 GiB are left, each allocation has one to itself: it is found by a shift, and a stray address hits
 * nothing and names what it strayed from. The rest are packed above the slots, with gaps, or lie where the host says.
 * Those are found in a tree, behind a cache. Freed addresses are used again as late as possible.
 */
public final class Memory {
    public static final long LDS_APERTURE = 1L << 48;
    public static final long SCRATCH_APERTURE = 2L << 48;

    /** Where the waves' scratch seems to lie, away from a host's addresses. Only scratch addressing reaches it. */
    public static final long SCRATCH_BACKING = 0xc000_0000_0000L;

    /** Where the hidden arguments for device queues point. Nothing is there. */
    public static final long DEVICE_QUEUES = 0xc100_0000_0000L;

    private static final int SLOTS = 2048;
    private static final int SLOT_BITS = 34;

    /** The runtime has the slots from here on, so that its needs do not move the user's buffers. */
    private static final int RUNTIME_SLOTS = 1920;

    private static final long HALF_SLOT = 1L << (SLOT_BITS - 1);
    private static final long PACKED_START = (long) SLOTS << SLOT_BITS;
    private static final long PACKED_END = 2 * PACKED_START;

    /** The gap before a packed allocation, and its alignment, which the slabs of malloc need. */
    private static final long GAP = 2 << 20;

    private static final int ALIGNMENT = 256;
    private static final int LARGEST_ON_HEAP = 1 << 20;
    private static final int CACHE_BITS = 12;
    private static final int MOST_FREED = 1 << 14;
    private static final Backing HEAP_ZEROS = (offset, length) -> ByteBuffer.allocate(length);

    /** How an allocation is placed. */
    public enum Placement {
        /** Its middle lies at a multiple of 4 GiB, so that a lost carry in address arithmetic shows. */
        BUFFER,
        /** At a multiple of 2 MiB. */
        ALIGNED,
        /** Aligned too, and among what the runtime makes for launches. */
        RUNTIME
    }

    private record Freed(String name, long base, long size) {}

    // Waves read these two without the lock. What they hold is safe to see that way.
    private final @Nullable Allocation[] slots = new Allocation[SLOTS];
    private final @Nullable Region[] cache = new Region[1 << CACHE_BITS];

    /** What was freed lately, by address and in the order of freeing. */
    private final TreeMap<Long, Freed> freed = new TreeMap<>();

    private final Deque<Freed> freedInOrder = new ArrayDeque<>();
    private final TreeMap<Long, Allocation> others = new TreeMap<>();
    private int lastSlot;
    private int usedSlots;
    private long packedNext = PACKED_START;

    /** A backing that costs nothing until it is touched. */
    public static Backing zeros(long size) {
        requireSize(size);
        return size <= LARGEST_ON_HEAP ? HEAP_ZEROS : MappedFile.zeros(size);
    }

    private static void requireSize(long size) {
        if (size < 0 || size > PACKED_START / 2) {
            throw new LaunchException("cannot allocate " + Long.toUnsignedString(size) + " bytes");
        }
    }

    /** A backing over an array of at most one window, which is not copied. */
    public static Backing over(byte[] contents) {
        return (offset, length) -> ByteBuffer.wrap(contents);
    }

    public synchronized Allocation add(
            String name, Placement placement, long size, long writableFrom, Backing backing) {
        requireSize(size);
        return enter(new Allocation(name, place(placement, size), size, writableFrom, backing));
    }

    /** For at most one window of contents that depend on their own address. */
    public synchronized Allocation addImage(String name, long writableFrom, LongFunction<byte[]> contents) {
        long base = place(Placement.ALIGNED, Backing.WINDOW);
        byte[] bytes = contents.apply(base);
        return enter(new Allocation(name, base, bytes.length, Math.min(writableFrom, bytes.length), over(bytes)));
    }

    /** Adds memory at the address that it has in a host's process. */
    public synchronized Allocation addAt(String name, long address, long size, Backing backing) {
        requireSize(size);
        long end = address + size;
        boolean reserved = (end > 1L << SLOT_BITS && address < PACKED_END)
                || (end > SCRATCH_BACKING && address < DEVICE_QUEUES + (1L << 32));
        String where = size + " bytes at address 0x" + Long.toHexString(address);
        if (size == 0 || address <= 0 || address > LDS_APERTURE - size || reserved) {
            throw new LaunchException("cannot map " + where + ": the range is empty, or is the device's own");
        }
        Allocation other = overlapping(address, end);
        if (other != null) {
            throw new LaunchException("cannot map " + where + ": they overlap " + other.name);
        }
        return enter(new Allocation(name, address, size, 0, backing));
    }

    private long place(Placement placement, long size) {
        int slot = size > HALF_SLOT ? 0 : placement == Placement.RUNTIME ? runtimeSlot() : userSlot();
        if (slot == 0) {
            return pack(size);
        }
        long middle = ((long) slot << SLOT_BITS) + HALF_SLOT;
        return placement == Placement.BUFFER ? middle - (size / 2 & -ALIGNMENT) : middle;
    }

    private int runtimeSlot() {
        for (int slot = RUNTIME_SLOTS; slot < SLOTS; slot++) {
            if (slots[slot] == null) {
                return slot;
            }
        }
        return 0;
    }

    private int userSlot() {
        if (usedSlots == RUNTIME_SLOTS - 1) {
            return 0;
        }
        do {
            lastSlot = lastSlot % (RUNTIME_SLOTS - 1) + 1;
        } while (slots[lastSlot] != null);
        return lastSlot;
    }

    private long pack(long size) {
        for (int wraps = 0; wraps < 2; ) {
            long base = (packedNext + 2 * GAP - 1) & -GAP;
            Allocation other = overlapping(base - GAP, base + size + GAP);
            if (base + size + GAP > PACKED_END) {
                packedNext = PACKED_START;
                wraps++;
            } else if (other != null) {
                packedNext = other.base + other.size + 1;
            } else {
                packedNext = base + size + 1;
                return base;
            }
        }
        throw new LaunchException("cannot allocate " + size + " bytes: the device's addresses are used up");
    }

    private @Nullable Allocation overlapping(long start, long end) {
        Map.Entry<Long, Allocation> last = others.lowerEntry(end);
        return last != null && last.getKey() + Math.max(1, last.getValue().size) > start ? last.getValue() : null;
    }

    /** The slot of an address, or 0 if it has none. */
    private static int slot(long address) {
        long slot = address >>> SLOT_BITS;
        return slot < SLOTS ? (int) slot : 0;
    }

    private Allocation enter(Allocation allocation) {
        int slot = slot(allocation.base);
        if (slot == 0) {
            others.put(allocation.base, allocation);
        } else {
            slots[slot] = allocation;
            usedSlots += slot < RUNTIME_SLOTS ? 1 : 0;
        }
        return allocation;
    }

    /** Returns false if it was removed before. */
    public synchronized boolean remove(Allocation allocation) {
        int slot = slot(allocation.base);
        if (slot != 0 && allocation.equals(slots[slot])) {
            slots[slot] = null;
            usedSlots -= slot < RUNTIME_SLOTS ? 1 : 0;
        } else if (slot == 0 && others.remove(allocation.base, allocation)) {
            Arrays.fill(cache, null);
        } else {
            return false;
        }
        if (slot < RUNTIME_SLOTS) {
            remember(new Freed(allocation.name, allocation.base, allocation.size));
        }
        allocation.backing.release();
        return true;
    }

    private void remember(Freed range) {
        freed.put(range.base, range);
        freedInOrder.add(range);
        if (freedInOrder.size() > MOST_FREED) {
            Freed oldest = freedInOrder.remove();
            freed.remove(oldest.base, oldest);
        }
    }

    /** The window that holds the byte at an address, and an access that starts there if its allocation does. */
    public @Nullable Region find(long address) {
        int slot = slot(address);
        if (slot != 0) {
            Allocation allocation = slots[slot];
            return allocation != null && allocation.contains(address, 1)
                    ? allocation.region(address - allocation.base)
                    : null;
        }
        int line = (int) ((address >>> 16) * 0x9e3779b97f4a7c15L >>> -CACHE_BITS);
        Region known = cache[line];
        return known != null && known.contains(address, 1) && address - known.base < Backing.WINDOW
                ? known
                : search(address, line);
    }

    private synchronized @Nullable Region search(long address, int line) {
        Allocation allocation = near(address);
        if (allocation == null || !allocation.contains(address, 1)) {
            return null;
        }
        cache[line] = allocation.region(address - allocation.base);
        return cache[line];
    }

    /** The allocation that holds an address, or else one that the address may have strayed from. */
    public synchronized @Nullable Allocation near(long address) {
        if (slot(address) != 0) {
            return slots[slot(address)];
        }
        Allocation holder = overlapping(address, address + 1);
        if (holder == null) {
            holder = overlapping(address - GAP / 2, address + 1);
        }
        return holder != null ? holder : overlapping(address, address + GAP / 2);
    }

    /** The fault for an access that no allocation holds. */
    public synchronized Fault outOfBounds(int lane, Access access, long address) {
        if (address >>> 32 == DEVICE_QUEUES >>> 32) {
            return Fault.unsupported("the runtime's device queues");
        }
        Allocation near = near(address);
        Map.Entry<Long, Freed> below = freed.floorEntry(address);
        // A slot that is in use again says more about a stray address than what lay there before.
        if (below != null && address - below.getKey() < below.getValue().size && (near == null || slot(address) == 0)) {
            return new Fault(
                    Finding.Kind.USE_AFTER_FREE,
                    lane,
                    access + " at address 0x" + Long.toHexString(address) + ", which is offset "
                            + (address - below.getKey()) + " of " + below.getValue().name + ", and that was freed");
        }
        String where = near != null
                ? "which is offset " + (address - near.base) + " of " + near.name + " (" + near.size + " bytes)"
                : "which is in no buffer";
        return new Fault(
                Finding.Kind.GLOBAL_OUT_OF_BOUNDS,
                lane,
                access + " at address 0x" + Long.toHexString(address) + ", " + where);
    }
}
