package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Position;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Operands;
import java.util.Arrays;

/** Looks at what a store is about to write, and finds two of its lanes that give one byte different values. */
final class StoredBytes {
    private static final int TABLE = 256;

    private final Reporter reporter;
    private final long[] sorted = new long[64];

    /** The lane that last had each hash of an offset. */
    private final byte[] holders = new byte[TABLE];

    private final int[] stamps = new int[TABLE];
    private int stamp;

    StoredBytes(Reporter reporter) {
        this.reporter = reporter;
    }

    /** False for a store that converts its data, or takes it from scalar registers. */
    static boolean areKnown(Access access) {
        return access.kind() == Access.Kind.STORE && Operands.isVector(access.register());
    }

    static int get(Wave wave, Access access, int lane, int index) {
        return wave.vector[access.register() + index / 4][lane] >>> 8 * (index % 4 + (access.high() ? 2 : 0)) & 0xff;
    }

    void compareLanes(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        if (!mayCollide(wave, access, offsets, lanes)) {
            return;
        }
        int count = 0;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            sorted[count++] = (long) offsets[lane] << 6 | lane;
        }
        Arrays.sort(sorted, 0, count);
        for (int i = 1; i < count; i++) {
            int first = (int) sorted[i - 1] & 63;
            int second = (int) sorted[i] & 63;
            int gap = offsets[second] - offsets[first];
            for (int index = gap; index < access.size(); index++) {
                if (get(wave, access, first, index) != get(wave, access, second, index - gap)) {
                    report(wave, access, region, offsets[first] + index, first, second);
                    return;
                }
            }
        }
    }

    /** A quick look that is exact for aligned stores, so that most need no sorting. */
    private boolean mayCollide(Wave wave, Access access, int[] offsets, long lanes) {
        int size = access.size();
        int lowBits = Integer.bitCount(size) == 1 ? 0 : -1;
        stamp++;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            lowBits |= offsets[lane];
            int slot = offsets[lane] * 0x9e3779b1 >>> 24;
            while (stamps[slot] == stamp && offsets[holders[slot]] != offsets[lane]) {
                slot = (slot + 1) & (TABLE - 1);
            }
            for (int dword = 0; stamps[slot] == stamp && 4 * dword < size; dword++) {
                int[] row = wave.vector[access.register() + dword];
                if (row[lane] != row[holders[slot]]) {
                    return true;
                }
            }
            stamps[slot] = stamp;
            holders[slot] = (byte) lane;
        }
        return (lowBits & (size - 1)) != 0;
    }

    private void report(Wave wave, Access access, Region region, int offset, int first, int second) {
        boolean inLds = region.space == Region.Space.LDS;
        String place = inLds ? "LDS address " + offset : "offset " + region.wholeOffset(offset) + " of " + region.name;
        reporter.report(
                inLds ? Finding.Kind.LDS_RACE : Finding.Kind.GLOBAL_RACE,
                wave,
                second,
                "lanes " + first + " and " + second + " of one " + access + " write different values at " + place,
                Position.of(wave, first));
    }
}
