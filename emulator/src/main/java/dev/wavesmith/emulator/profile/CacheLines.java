package dev.wavesmith.emulator.profile;

import dev.wavesmith.emulator.Counters.Measure;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Generation;
import dev.wavesmith.isa.Target;

/** Gathers the bytes that one execution of an instruction touches, which may reach it in several accesses. */
final class CacheLines {
    /** Twice the lines that 64 lanes can touch with four separate dwords each. */
    private static final int SLOTS = 1024;

    private final int shift;

    /** A hash table of lines, by number plus one. Each has two words with a bit for each byte. */
    private final long[] lines = new long[SLOTS];

    private final long[] bytes = new long[2 * SLOTS];
    private final int[] filled = new int[SLOTS];
    private int count;

    CacheLines(Target target) {
        shift = Integer.numberOfTrailingZeros(lineBytes(target));
    }

    /** In the first cache that a vector access meets. */
    static int lineBytes(Target target) {
        return target.generation().atLeast(Generation.GFX10) || target.has(Feature.GFX940_INSTS) ? 128 : 64;
    }

    void add(long base, int[] offsets, long lanes, int size) {
        int start = offsets[Long.numberOfTrailingZeros(lanes)];
        int end = start;
        for (long rest = lanes; rest != 0; rest &= rest - 1) {
            int offset = offsets[Long.numberOfTrailingZeros(rest)];
            // One comparison, as for scattered lanes the side on which they miss cannot be predicted.
            if (((offset - start) | (end - offset)) < 0) {
                add(base + start, base + end);
                start = offset;
                end = offset;
            }
            end = Math.max(end, offset + size);
        }
        add(base + start, base + end);
    }

    private void add(long start, long end) {
        long at = start;
        for (long next = (at | 63) + 1; next < end; next += 64) {
            mark(at, next - at);
            at = next;
        }
        mark(at, end - at);
    }

    private void mark(long address, long length) {
        bytes[2 * slot((address >>> shift) + 1) + (int) (address >>> 6 & 1)] |= -1L >>> -length << address;
    }

    private int slot(long line) {
        int slot = (int) (line * 0x9e3779b97f4a7c15L >>> 54);
        // Whether a line is new cannot be predicted, so only a collision takes a branch.
        while ((-(lines[slot] ^ line) & -lines[slot]) < 0) {
            slot = (slot + 1) & (SLOTS - 1);
        }
        filled[count] = slot;
        count += (int) ((lines[slot] - 1) >>> 63);
        lines[slot] = line;
        return slot;
    }

    /** Charges what has been gathered, and forgets it. */
    void charge(Tally tally) {
        int used = 0;
        for (int i = 0; i < count; i++) {
            int slot = filled[i];
            used += Long.bitCount(bytes[2 * slot]) + Long.bitCount(bytes[2 * slot + 1]);
            lines[slot] = 0;
            bytes[2 * slot] = 0;
            bytes[2 * slot + 1] = 0;
        }
        tally.add(Measure.CACHE_LINE_BYTES, (long) count << shift);
        tally.add(Measure.CACHE_LINE_BYTES_USED, used);
        count = 0;
    }
}
