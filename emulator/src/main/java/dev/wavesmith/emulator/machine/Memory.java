package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.LaunchException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The global address space. Each region has a slot of 16 GiB to itself, so a stray address hits nothing, and names the
 * region that it strayed from. No address leads to host memory.
 */
public final class Memory {
    public static final long LDS_APERTURE = 1L << 48;
    public static final long SCRATCH_APERTURE = 2L << 48;
    /** Where the waves' scratch seems to lie. Only scratch addressing reaches it. */
    public static final long SCRATCH_BACKING = 0x7f00_0000_0000L;
    /** Where the hidden arguments for malloc, grid barriers and device queues point. Nothing is there. */
    public static final long HOST_SERVICES = 0x7e00_0000_0000L;
    /** The largest scalar load, and so the most by which one that is aligned can pass a buffer's end. */
    public static final int PADDING = 64;

    private static final int SLOTS = 4096;
    private static final int SLOT_BITS = 34;
    private static final int ALIGNMENT = 256;

    private final @Nullable Region[] slots = new Region[SLOTS];

    /** The address that the next region gets if it is added with {@link #add}. */
    public long nextBase() {
        for (int slot = 1; slot < SLOTS; slot++) {
            if (slots[slot] == null) {
                return ((long) slot << SLOT_BITS) + (1L << 33);
            }
        }
        throw new LaunchException("a device holds at most " + (SLOTS - 1) + " buffers");
    }

    public Region add(String name, byte[] contents, int writableFrom) {
        return place(name, nextBase(), contents, writableFrom);
    }

    /** Adds a buffer whose middle lies at a multiple of 4 GiB, so that a lost carry in address arithmetic shows. */
    public Region addBuffer(String name, byte[] contents) {
        return place(name, nextBase() - (contents.length / 2 & -ALIGNMENT), contents, 0);
    }

    private Region place(String name, long base, byte[] contents, int writableFrom) {
        byte[] data = Arrays.copyOf(contents, contents.length + PADDING);
        System.arraycopy(Junk.bytes(PADDING), 0, data, contents.length, PADDING);
        Region region = new Region(Region.Space.GLOBAL, name, base, data, contents.length, writableFrom);
        slots[slot(region)] = region;
        return region;
    }

    public void remove(Region region) {
        slots[slot(region)] = null;
    }

    private static int slot(Region region) {
        return (int) (region.base >>> SLOT_BITS);
    }

    /** The only region that could hold this address. */
    public @Nullable Region near(long address) {
        long slot = address >>> SLOT_BITS;
        return slot < SLOTS ? slots[(int) slot] : null;
    }

    public List<Region> writableRegions() {
        List<Region> regions = new ArrayList<>();
        for (Region region : slots) {
            if (region != null && region.writableFrom < region.size) {
                regions.add(region);
            }
        }
        return regions;
    }

    /** The fault for an access that no region holds. */
    public Fault outOfBounds(int lane, Access access, long address) {
        if (address >>> 32 == HOST_SERVICES >>> 32) {
            return Fault.unsupported("the runtime's services: malloc, grid barriers and device queues");
        }
        Region near = near(address);
        String where = near == null
                ? "which is in no buffer"
                : "which is offset " + (address - near.base) + " of " + near.name + " (" + near.size + " bytes)";
        return new Fault(
                Finding.Kind.GLOBAL_OUT_OF_BOUNDS,
                lane,
                access + " at address 0x" + Long.toHexString(address) + ", " + where);
    }
}
