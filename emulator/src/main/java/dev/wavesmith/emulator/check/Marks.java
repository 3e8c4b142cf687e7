package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.Arrays;

/** A byte for each of a workgroup's LDS and scratch: {@link #WRITTEN}, or the kind of junk that it holds. */
final class Marks {
    static final byte WRITTEN = -1;

    /** For LDS, and then each wave's scratch. */
    private byte[][] marks = {};

    /** No byte of LDS before this one is junk. */
    private int ldsWrittenTo;

    /** Changes whenever a byte of LDS may have become junk. */
    int version;

    void start(Workgroup group) {
        if (marks.length == 0) {
            marks = new byte[1 + group.waves.length][];
            // Whole dwords can be read at the very end.
            Arrays.setAll(marks, i -> new byte[4 + (i == 0 ? group.lds.size : group.waves[i - 1].scratch.size)]);
        }
        for (byte[] bytes : marks) {
            Arrays.fill(bytes, JunkRegisters.WHOLE);
        }
        ldsWrittenTo = 0;
        version++;
    }

    byte[] of(Wave wave, Region region) {
        return marks[
                region.space == Region.Space.LDS
                        ? 0
                        : 1 + (region.equals(wave.scratch) ? wave.index : wave.group.ownerOf(region))];
    }

    boolean areWritten(Wave wave, Region region, int[] offsets, long lanes, int size) {
        byte[] bytes = of(wave, region);
        if (region.space == Region.Space.LDS) {
            while (bytes[ldsWrittenTo] == WRITTEN) {
                ldsWrittenTo++;
            }
            if (ldsWrittenTo == region.size) {
                return true;
            }
        }
        int all = WRITTEN;
        for (int skip = 0; skip < size; skip += 4) {
            int beyond = size - skip >= 4 ? 0 : -1 << 8 * (size - skip);
            if (lanes == wave.allLanes) {
                for (int offset : offsets) {
                    all &= Bytes.getInt(bytes, offset + skip) | beyond;
                }
                continue;
            }
            for (long rest = lanes; rest != 0; rest &= rest - 1) {
                all &= Bytes.getInt(bytes, offsets[Long.numberOfTrailingZeros(rest)] + skip) | beyond;
            }
        }
        return all == WRITTEN;
    }

    void set(Wave wave, Region region, int start, int end, byte mark) {
        Arrays.fill(of(wave, region), start, end, mark);
        if (mark != WRITTEN && region.space == Region.Space.LDS) {
            ldsWrittenTo = Math.min(ldsWrittenTo, start);
            version++;
        }
    }
}
