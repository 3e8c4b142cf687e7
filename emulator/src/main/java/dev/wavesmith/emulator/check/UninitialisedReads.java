package dev.wavesmith.emulator.check;

import dev.wavesmith.emulator.machine.Access;
import dev.wavesmith.emulator.machine.Bytes;
import dev.wavesmith.emulator.machine.Observer;
import dev.wavesmith.emulator.machine.Region;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.emulator.machine.Workgroup;
import java.util.Arrays;

/** Notices reads of LDS and scratch bytes that nothing has written. */
final class UninitialisedReads implements Observer {
    /** Hears of each such byte, before it is read. */
    interface Listener {
        void reading(Wave wave, int lane, Region region, int offset);
    }

    private static final int WRITTEN_DWORD = -1;

    private final Listener listener;
    /** For LDS and then each wave's scratch, a byte for each byte: all ones once it is written. */
    private byte[][] written = {};

    UninitialisedReads(Listener listener) {
        this.listener = listener;
    }

    @Override
    public void workgroupStarted(Workgroup group) {
        if (written.length == 0) {
            written = new byte[1 + group.waves.length][];
            Arrays.setAll(written, i -> new byte[i == 0 ? group.lds.size : group.waves[i - 1].scratch.size]);
        }
        for (byte[] marks : written) {
            Arrays.fill(marks, (byte) 0);
        }
    }

    @Override
    public void accessing(Wave wave, Access access, Region region, int[] offsets, long lanes) {
        if (region.space == Region.Space.GLOBAL) {
            return;
        }
        byte[] marks = written[region.space == Region.Space.LDS ? 0 : 1 + wave.index];
        int size = access.size();
        if (lanes == wave.allLanes && size % 4 == 0 && areWritten(marks, offsets, size)) {
            return;
        }
        boolean reads = access.reads();
        boolean writes = access.writes();
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int lane = Long.numberOfTrailingZeros(rest);
            int end = offsets[lane] + size;
            int offset = offsets[lane];
            while (offset + 4 <= end && Bytes.getInt(marks, offset) == WRITTEN_DWORD) {
                offset += 4;
            }
            for (; offset < end; offset++) {
                if (reads && marks[offset] == 0) {
                    listener.reading(wave, lane, region, offset);
                }
                marks[offset] = writes ? (byte) WRITTEN_DWORD : marks[offset];
            }
        }
    }

    private static boolean areWritten(byte[] marks, int[] offsets, int size) {
        int all = WRITTEN_DWORD;
        for (int skip = 0; skip < size; skip += 4) {
            for (int offset : offsets) {
                all &= Bytes.getInt(marks, offset + skip);
            }
        }
        return all == WRITTEN_DWORD;
    }
}
