package dev.wavesmith.compiler.graph;

/**
 * What the program tells the scheduler. A mask has a bit for each kind of instruction, as LLVM numbers them.
 *
 * @param size for a group, the most instructions that it takes
 * @param pipeline for a group: it is ordered with the other groups that have this number
 */
public record SchedulingHint(Kind kind, int mask, int size, int pipeline) {
    /** What the mask means. */
    public enum Kind {
        /** Only these kinds may cross. */
        BARRIER,
        /** Instructions of these kinds, from before the hint, come next in a pipeline. */
        GROUP,
        /** These kinds go between the matrix instructions. */
        INTERLEAVE
    }

    public static final int ANY_ARITHMETIC = 0x1;
    public static final int VECTOR_ARITHMETIC = 0x2;
    public static final int SCALAR_ARITHMETIC = 0x4;
    public static final int MATRIX = 0x8;
    public static final int VECTOR_MEMORY = 0x10;
    public static final int VECTOR_READ = 0x20;
    public static final int VECTOR_WRITE = 0x40;
    public static final int LDS = 0x80;
    public static final int LDS_READ = 0x100;
    public static final int LDS_WRITE = 0x200;
    public static final int TRANSCENDENTAL = 0x400;

    public static SchedulingHint barrier(int mask) {
        return new SchedulingHint(Kind.BARRIER, mask, 0, 0);
    }

    public static SchedulingHint interleave(int mask) {
        return new SchedulingHint(Kind.INTERLEAVE, mask, 0, 0);
    }
}
