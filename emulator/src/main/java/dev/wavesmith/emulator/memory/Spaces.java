package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Settings;
import dev.wavesmith.emulator.machine.SharedScratch;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;

/** Resolves the addresses of a transfer in each address space, and checks their bounds. */
final class Spaces {
    private final boolean ldsNeedsM0;

    private final boolean forcesAlignment;
    private final boolean forcesGlobalAlignment;
    private final boolean misplacesWideLds;

    Spaces(Settings settings) {
        this.ldsNeedsM0 = settings.has(Feature.LDS_NEEDS_M0);
        this.forcesAlignment = settings.isBefore(Generation.GFX9);
        this.forcesGlobalAlignment = settings.isBefore(Generation.GFX7);
        this.misplacesWideLds =
                settings.has(Feature.LDS_MISALIGNED_BUG) && !settings.target().cuMode();
    }

    /** Whether an LDS access of this size goes to its address as it is. */
    boolean takesAnyLdsAddress(int size) {
        return !forcesAlignment && !(misplacesWideLds && size > 4);
    }

    /** Whether cache bits make an access visible to the whole device. */
    static boolean isCoherent(Instruction instruction, Settings settings) {
        if (settings.has(Feature.SPLIT_COUNTERS)) {
            return instruction.get(Modifier.SCOPE) >= 2;
        }
        return instruction.get(settings.has(Feature.GFX940_INSTS) ? Modifier.SC1 : Modifier.GLC) != 0;
    }

    /** At {@link Wave#addresses}. */
    void global(Wave wave, Transfer transfer, long lanes) {
        long[] addresses = wave.addresses;
        int[] offsets = wave.offsets;
        Access access = transfer.access;
        long remaining = lanes;
        while (remaining != 0) {
            int first = Long.numberOfTrailingZeros(remaining);
            Region region = wave.group.memory.find(addresses[first]);
            if (region == null || !region.contains(addresses[first], access.size())) {
                throw wave.group.memory.outOfBounds(first, access, addresses[first]);
            }
            long inside = resolve(addresses, region, access.size(), offsets) & remaining;
            remaining &= ~inside;
            within(wave, transfer, region, inside);
        }
    }

    /**
     * The usual global access: each lane adds an unsigned dword to one base, and all land in one region. Returns false,
     * having done nothing, if they do not.
     */
    boolean globalInOneRegion(Wave wave, Transfer transfer, long lanes, long base, int[] added) {
        Region region = wave.group.memory.find(base + Integer.toUnsignedLong(added[Long.numberOfTrailingZeros(lanes)]));
        if (region == null) {
            return false;
        }
        // These bounds leave out the offsets that a sum of 32 bits reaches only by wrapping round.
        long distance = base - region.base;
        int lowest = (int) Math.max(0, distance);
        int highest = (int) Math.min(region.size - transfer.access.size(), distance + 0xffffffffL);
        if (highest < lowest || !place(wave, lanes, added, (int) distance, lowest, highest)) {
            return false;
        }
        within(wave, transfer, region, lanes);
        return true;
    }

    /** Sets {@link Wave#offsets}, and returns whether those of these lanes are within the bounds. */
    private static boolean place(Wave wave, long lanes, int[] added, int distance, int lowest, int highest) {
        int[] offsets = wave.offsets;
        int signs = 0;
        if (lanes == wave.allLanes) {
            for (int lane = 0; lane < offsets.length; lane++) {
                int offset = added[lane] + distance;
                offsets[lane] = offset;
                signs |= (offset - lowest) | (highest - offset);
            }
            return signs >= 0;
        }
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            offsets[lane] = added[lane] + distance;
            signs |= (offsets[lane] - lowest) | (highest - offsets[lane]);
        }
        return signs >= 0;
    }

    /** At {@link Wave#offsets}, which are in bounds. */
    private void within(Wave wave, Transfer transfer, Region region, long lanes) {
        Access access = transfer.access;
        if (forcesGlobalAlignment) {
            align(wave.offsets, Math.min(4, access.size()));
        }
        if (access.writes() && region.writableFrom > 0) {
            requireWritable(wave, access, region, lanes);
        }
        if (access.coherent()) {
            synchronized (region.allocation()) {
                run(wave, transfer, region, lanes);
            }
        } else {
            run(wave, transfer, region, lanes);
        }
    }

    /** Turns addresses into offsets, and returns the lanes that the region holds. */
    private static long resolve(long[] addresses, Region region, int size, int[] offsets) {
        long last = (long) region.size - size;
        long signs = 0;
        for (int lane = 0; lane < addresses.length; lane++) {
            long offset = addresses[lane] - region.base;
            offsets[lane] = (int) offset;
            signs |= offset | (last - offset);
        }
        if (signs >= 0) {
            return -1;
        }
        long inside = 0;
        for (int lane = 0; lane < addresses.length; lane++) {
            inside |= region.contains(addresses[lane], size) ? 1L << lane : 0;
        }
        return inside;
    }

    static void requireWritable(Wave wave, Access access, Region region, long lanes) {
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            if (wave.offsets[lane] < region.writableFrom) {
                throw new Fault(
                        Finding.Kind.MEMORY_VIOLATION,
                        lane,
                        access + " at address 0x" + Long.toHexString(region.base + wave.offsets[lane])
                                + ", which is constant memory of " + region.name);
            }
        }
    }

    /** At {@link Wave#offsets}. Out of range, the hardware reads zero and drops writes. */
    void lds(Wave wave, Transfer transfer, long lanes) {
        int[] offsets = wave.offsets;
        int size = transfer.access.size();
        Region lds = wave.group.lds;
        int limit = lds.size;
        if (ldsNeedsM0 && Integer.compareUnsigned(wave.scalar[Operands.M0], limit) < 0) {
            limit = wave.scalar[Operands.M0];
        }
        if (!takesAnyLdsAddress(size) && !transfer.access.isAtomic()) {
            align(offsets, size == 12 ? 16 : size);
        }
        long outside = outside(offsets, limit - size, lanes);
        if (outside != 0) {
            int lane = Long.numberOfTrailingZeros(outside);
            String bound =
                    limit == lds.size ? "the workgroup has " + limit + " bytes" : "m0 limits it to " + limit + " bytes";
            Fault fault = new Fault(
                    Finding.Kind.LDS_OUT_OF_BOUNDS,
                    lane,
                    transfer.access + " at LDS address " + offsets[lane] + ", but " + bound);
            for (Observer observer : wave.group.observers) {
                observer.tolerated(wave, fault);
            }
            transfer.miss(wave, outside);
        }
        run(wave, transfer, lds, lanes & ~outside);
    }

    /** At {@link Wave#offsets}, each within its lane's private memory. */
    void scratch(Wave wave, Transfer transfer, long lanes) {
        int[] offsets = wave.offsets;
        int size = transfer.access.size();
        int privateSize = wave.group.privateSize;
        if (forcesAlignment) {
            align(offsets, Math.min(4, size));
        }
        long outside = outside(offsets, privateSize - size, lanes);
        if (outside != 0) {
            int lane = Long.numberOfTrailingZeros(outside);
            throw outsideScratch(wave, transfer, lane, offsets[lane]);
        }
        for (int lane = 0; lane < offsets.length; lane++) {
            offsets[lane] += lane * privateSize;
        }
        run(wave, transfer, wave.scratch, lanes);
    }

    /** At {@link Wave#addresses}, each of which names a lane of a wave. */
    void sharedScratch(Wave wave, Transfer transfer, long lanes) {
        int privateSize = wave.group.privateSize;
        int size = transfer.access.size();
        for (long remaining = lanes; remaining != 0; ) {
            int first = Long.numberOfTrailingZeros(remaining);
            if (transfer.access.isAtomic() && size > 4) {
                throw new Fault(Finding.Kind.MEMORY_VIOLATION, first, transfer.access + " in scratch");
            }
            Wave owner = SharedScratch.owner(wave, first, wave.addresses[first]);
            long together = 0;
            for (long rest = remaining; rest != 0; rest &= rest - 1) {
                int lane = Long.numberOfTrailingZeros(rest);
                long address = wave.addresses[lane];
                int within = SharedScratch.privateAddress(address);
                if (within < 0 || within > privateSize - size) {
                    throw outsideScratch(wave, transfer, lane, within);
                }
                wave.offsets[lane] = SharedScratch.lane(address) * privateSize + within;
                together |= SharedScratch.owner(wave, lane, address).equals(owner) ? 1L << lane : 0;
            }
            run(wave, transfer, owner.scratch, together);
            remaining &= ~together;
        }
    }

    private static Fault outsideScratch(Wave wave, Transfer transfer, int lane, int address) {
        return new Fault(
                Finding.Kind.SCRATCH_OUT_OF_BOUNDS,
                lane,
                transfer.access + " at private address " + address + ", but a work-item has " + wave.group.privateSize
                        + " bytes");
    }

    /**
     * The private address that a scratch base stands for. Scratch interleaves the lanes' dwords, so the base moves by a
     * whole wave's bytes for each byte of a work-item.
     */
    static int privateAddress(Wave wave, long base, String what) {
        if (wave.scratch.size == 0) {
            throw new Fault(
                    Finding.Kind.SCRATCH_OUT_OF_BOUNDS,
                    Fault.WHOLE_WAVE,
                    "the kernel's descriptor asks for no scratch");
        }
        long distance = base - wave.scratch.base;
        if (distance < 0 || distance > wave.scratch.size || distance % (4L * wave.lanes) != 0) {
            throw new Fault(
                    Finding.Kind.SCRATCH_OUT_OF_BOUNDS,
                    Fault.WHOLE_WAVE,
                    what + " is 0x" + Long.toHexString(base) + ", which is no row of this wave's " + wave.scratch.size
                            + " bytes of scratch at 0x" + Long.toHexString(wave.scratch.base));
        }
        return (int) (distance / wave.lanes);
    }

    private static void align(int[] offsets, int alignment) {
        for (int lane = 0; lane < offsets.length; lane++) {
            offsets[lane] &= -alignment;
        }
    }

    /** The lanes whose offset is not from 0 to {@code last}. */
    private static long outside(int[] offsets, int last, long lanes) {
        int signs = last;
        for (int offset : offsets) {
            signs |= offset | (last - offset);
        }
        if (signs >= 0) {
            return 0;
        }
        long outside = 0;
        for (int lane = 0; lane < offsets.length; lane++) {
            outside |= offsets[lane] < 0 || offsets[lane] > last ? 1L << lane : 0;
        }
        return outside & lanes;
    }

    private static void run(Wave wave, Transfer transfer, Region region, long lanes) {
        if (lanes != 0) {
            for (Observer observer : wave.group.observers) {
                observer.accessing(wave, transfer.access, region, wave.offsets, lanes);
            }
            transfer.run(wave, region, wave.offsets, lanes);
        }
    }
}
