package dev.wavesmith.emulator.machine;

import dev.wavesmith.emulator.Finding;

/**
 * The flat addresses of scratch on gfx1250, which name one lane's memory whoever uses them. From the top they hold six
 * bits for the aperture, a zero, five bits for the lane, and the wave's base over 32 plus the private address.
 *
 * <p>Workgroups reuse their waves' scratch, so the base also carries the low bits of the workgroup's index.
 */
public final class SharedScratch {
    private static final int APERTURE_SHIFT = 58;
    private static final long APERTURE = 8;
    private static final int LANE_SHIFT = 52;
    private static final int GROUP_SHIFT = 32;
    private static final long GROUP_MASK = (1L << (LANE_SHIFT - GROUP_SHIFT)) - 1;

    /** Each wave has this many low bits to itself, which is more than a work-item can have bytes. */
    private static final int WAVE_SHIFT = 20;

    private SharedScratch() {}

    /** What a wave reads as {@code src_flat_scratch_base}. Its low half is not zero, so code that ignores it fails. */
    public static long base(Wave wave) {
        long place = (wave.group.index & GROUP_MASK) << GROUP_SHIFT | (wave.index + 1L) << WAVE_SHIFT;
        return APERTURE << APERTURE_SHIFT | (wave.scratch.size == 0 ? 0 : place);
    }

    public static long address(Wave owner, int lane, int privateAddress) {
        return base(owner) + ((long) lane << LANE_SHIFT) + privateAddress;
    }

    public static boolean contains(long address) {
        return address >>> APERTURE_SHIFT == APERTURE;
    }

    public static int lane(long address) {
        return (int) (address >>> LANE_SHIFT) & 63;
    }

    /** It is negative for an address a little before the lane's memory. */
    public static int privateAddress(long address) {
        return (int) address << -WAVE_SHIFT >> -WAVE_SHIFT;
    }

    /** The wave whose scratch an address of this lane lies in. */
    public static Wave owner(Wave user, int lane, long address) {
        Workgroup group = user.group;
        int index = (((int) address - privateAddress(address)) >>> WAVE_SHIFT) - 1;
        if (index < 0 || index >= group.waveCount || lane(address) >= user.lanes) {
            throw new Fault(
                    Finding.Kind.SCRATCH_OUT_OF_BOUNDS,
                    lane,
                    "address 0x" + Long.toHexString(address) + " is in the aperture of scratch, but in no work-item's");
        }
        if (((address >>> GROUP_SHIFT ^ group.index) & GROUP_MASK) != 0) {
            throw Fault.unsupported("reaching the scratch of another workgroup");
        }
        return group.waves[index];
    }
}
