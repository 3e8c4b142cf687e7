package dev.wavesmith.hip.check;

import dev.wavesmith.hip.process.Arena;
import dev.wavesmith.hip.process.BadAddress;
import dev.wavesmith.hip.process.HostProcess;
import dev.wavesmith.hip.runtime.Block;
import dev.wavesmith.hip.runtime.Footprint;
import dev.wavesmith.hip.runtime.Work;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tells what the host has done to a block since it last looked: its writes by a copy, its reads by its page tables. */
final class HostWatch {
    /** The same places as {@link Footprint}'s; what is touched may have been read or written. */
    record Activity(List<Footprint.Span> written, List<Footprint.Span> touched) {}

    final Block block;

    /** The work that names the block, and is not settled. */
    final Set<Work> users = new LinkedHashSet<>();

    private final HostProcess process;
    private final byte[] known;
    private boolean seesTouches;

    HostWatch(HostProcess process, Block block) {
        this.process = process;
        this.block = block;
        this.known = new byte[(int) block.size];
        this.seesTouches = block.kind != Block.Kind.REGISTERED && process.forgetTouches(block.address, block.size);
        accept(block.address, block.address + block.size);
    }

    /** Takes in bytes that the device has written. */
    void accept(long start, long end) {
        int from = (int) (Math.max(start, block.address) - block.address);
        int to = (int) (Math.min(end, block.address + block.size) - block.address);
        if (start < block.address + block.size && end > block.address) {
            current(from, to - from).get(known, from, to - from);
        }
    }

    private ByteBuffer current(int offset, int length) {
        if (block.kind != Block.Kind.REGISTERED) {
            return process.arena.window(block.address + offset, length);
        }
        try {
            return process.memory.read(block.address + offset, length);
        } catch (BadAddress unmapped) {
            // Giving memory back changes it as much as any write.
            byte[] other = Arrays.copyOfRange(known, offset, offset + length);
            for (int i = 0; i < length; i++) {
                other[i] ^= -1;
            }
            return ByteBuffer.wrap(other);
        }
    }

    Activity look() {
        Activity activity = new Activity(new ArrayList<>(), new ArrayList<>());
        BitSet touched = seesTouches ? process.touchedGranules(block.address, known.length) : null;
        if (touched != null && !touched.isEmpty()) {
            seesTouches = process.forgetTouches(block.address, block.size);
        }
        for (int offset = 0; offset < known.length; offset += Arena.GRANULE) {
            int length = Math.min(Arena.GRANULE, known.length - offset);
            if (touched == null || touched.get(offset / Arena.GRANULE)) {
                addChanges(offset, current(offset, length), activity.written);
                if (touched != null) {
                    activity.touched.add(new Footprint.Span(block.address + offset, block.address + offset + length));
                }
            }
        }
        return activity;
    }

    private void addChanges(int offset, ByteBuffer now, List<Footprint.Span> changes) {
        int length = now.limit();
        for (int end = 0; ; ) {
            int same = now.slice(end, length - end).mismatch(ByteBuffer.wrap(known, offset + end, length - end));
            if (same < 0) {
                return;
            }
            int start = end + same;
            for (end = start; end < length && now.get(end) != known[offset + end]; end++) {
                known[offset + end] = now.get(end);
            }
            changes.add(new Footprint.Span(block.address + offset + start, block.address + offset + end));
        }
    }
}
