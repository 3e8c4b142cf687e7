package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Backing;
import dev.wavesmith.hip.process.BadAddress;
import dev.wavesmith.hip.process.HostMemory;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** What kernels see of registered memory: a copy, made at their first touch, and reconciled around each launch. */
final class Mirror implements Backing {
    private final HostMemory host;
    private final long address;
    private byte[] device = {};

    /** Both sides as they were when they last agreed. */
    private byte[] agreed = {};

    Mirror(HostMemory host, long address) {
        this.host = host;
        this.address = address;
    }

    @Override
    public synchronized ByteBuffer window(long offset, int length) {
        device = new byte[length];
        try {
            host.read(address, ByteBuffer.wrap(device));
        } catch (BadAddress unmapped) {
            // The program has given the memory back while it was registered. The check for host races says so.
        }
        agreed = device.clone();
        return ByteBuffer.wrap(device);
    }

    /** Carries each side's changes to the other, and writes no byte that has not changed. */
    synchronized void reconcile() {
        try {
            carry(device, (start, end) -> host.write(address + start, ByteBuffer.wrap(agreed, start, end - start)));
            byte[] hosts = host.getBytes(address, agreed.length);
            carry(hosts, (start, end) -> System.arraycopy(agreed, start, device, start, end - start));
        } catch (BadAddress unmapped) {
            // As above.
        }
    }

    private interface Run {
        void changed(int start, int end);
    }

    private void carry(byte[] side, Run other) {
        for (int end = 0; ; ) {
            int same = Arrays.mismatch(side, end, side.length, agreed, end, side.length);
            if (same < 0) {
                return;
            }
            int start = end + same;
            for (end = start; end < side.length && side[end] != agreed[end]; end++) {
                agreed[end] = side[end];
            }
            other.changed(start, end);
        }
    }
}
