package dev.wavesmith.emulator.machine;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Target;
import java.util.Arrays;

/** What registers and memory hold before they are written: arbitrary, but the same in every run. */
public final class Junk {
    private static int[] shared = {};

    private Junk() {}

    public static int word(int position) {
        int mixed = (position + 0x1234567) * 0x9e3779b1;
        mixed = (mixed ^ mixed >>> 15) * 0x85ebca6b;
        return mixed ^ mixed >>> 13;
    }

    /** What a scalar register starts as. */
    public static int scalar(int code) {
        return word(code << 24);
    }

    /**
     * The bits of a scalar register that are junk unless the launch sets them; the others are zero. Triton's kernels read
     * their position in a cluster from TTMP6 even if there is none.
     */
    public static int scalarBits(int code, Target target) {
        return code == Operands.ttmp(6) && target.has(Feature.CLUSTERS) ? ~0xfff : -1;
    }

    public static byte byteAt(int position) {
        return (byte) (word(position >> 2) >> 8 * position);
    }

    /** At least this many words. All callers share the array, and must not change it. */
    public static synchronized int[] words(int count) {
        if (shared.length < count) {
            shared = new int[count];
            Arrays.setAll(shared, Junk::word);
        }
        return shared;
    }
}
