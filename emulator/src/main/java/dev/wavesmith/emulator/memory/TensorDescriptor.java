package dev.wavesmith.emulator.memory;

import dev.wavesmith.emulator.Finding;
import dev.wavesmith.emulator.machine.Fault;
import dev.wavesmith.emulator.machine.Wave;

/** What tells the tensor data mover of a tile: four groups of SGPRs, here one after the other. */
final class TensorDescriptor {
    static final int DIMENSIONS = 5;

    /** Where each group starts, in dwords, and where the last ends. */
    static final int[] GROUPS = {0, 4, 12, 16, 20};

    // The first bit of each group.
    private static final int SECOND = 128;
    private static final int THIRD = 384;
    private static final int FOURTH = 512;

    // The first bit of each dimension's fields. Dimension 0 has no stride.
    private static final int[] TENSOR_SIZES = {SECOND + 48, SECOND + 80, THIRD, THIRD + 32, FOURTH + 48};
    private static final int[] TILE_SIZES = {SECOND + 112, SECOND + 128, SECOND + 144, THIRD + 112, FOURTH + 80};
    private static final int[] STRIDES = {-1, SECOND + 160, SECOND + 208, THIRD + 64, FOURTH};

    private static final int IMAGE_TYPE = 2;

    /** Fifty times all of LDS. Only a descriptor of junk has more, and it could take for ever. */
    private static final int MOST_BYTES = 1 << 24;

    private final int[] words;

    /** There is one more word than the groups have, so that any field can be read from two. */
    TensorDescriptor(int[] words) {
        this.words = words;
    }

    private long field(int first, int width) {
        long low = Wave.join(words[first / 32], words[first / 32 + 1]) >>> first % 32;
        return low & -1L >>> -width;
    }

    /** Such a descriptor moves nothing and signals nothing. AMD's kernels clear the type of those that point astray. */
    boolean isNull() {
        return field(0, 2) == 0 || field(126, 2) != IMAGE_TYPE;
    }

    void validate() {
        if (field(0, 2) != 1 || field(2, 2) != 0) {
            throw illegal("has bits set that are for the trap handler: its count must be 0 or 1");
        }
        if (gathers() && tileSize(1) > 256 / indexBits()) {
            throw illegal("gathers " + tileSize(1) + " rows, but has indices for " + 256 / indexBits());
        }
        double bytes = (double) elementBytes() * iterations();
        for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
            bytes *= Math.max(1, tileSize(dimension));
        }
        if (tileSize(0) > 0 && bytes > MOST_BYTES) {
            throw Fault.unsupported("a tensor copy of more than " + (MOST_BYTES >> 20) + " MiB");
        }
    }

    private static Fault illegal(String problem) {
        return new Fault(Finding.Kind.ILLEGAL_INSTRUCTION, Fault.WHOLE_WAVE, "the tensor descriptor " + problem);
    }

    long ldsAddress() {
        return field(32, 32);
    }

    /** Of the tile's first element, from which the tensor's sizes count too. */
    long globalAddress() {
        return field(64, 57);
    }

    int multicastMask() {
        return (int) field(SECOND, 16);
    }

    int elementBytes() {
        return 1 << field(SECOND + 16, 2);
    }

    boolean arrives() {
        return field(SECOND + 18, 1) != 0;
    }

    int barrierAddress() {
        return 8 * (int) field(SECOND + 32, 16);
    }

    /** The bytes of data between two paddings. */
    int paddingInterval() {
        return 8 << field(SECOND + 22, 3);
    }

    int paddingBytes() {
        return field(SECOND + 20, 1) == 0 ? 0 : 4 * ((int) field(SECOND + 25, 7) + 1);
    }

    /** Zero for a dimension that the tile does not have. Gathering and iterating take the fields of the higher ones. */
    int tileSize(int dimension) {
        int dimensions = gathers() ? 2 : iterates() ? 3 : DIMENSIONS;
        return dimension < dimensions ? (int) field(TILE_SIZES[dimension], 16) : 0;
    }

    long tensorSize(int dimension) {
        return field(TENSOR_SIZES[dimension], 32);
    }

    /** In bytes. */
    long stride(int dimension) {
        return field(STRIDES[dimension], 48) * elementBytes();
    }

    boolean gathers() {
        return field(31, 1) != 0;
    }

    private int indexBits() {
        return 16 << field(30, 1);
    }

    long gatheredRow(int place) {
        return field(THIRD + place * indexBits(), indexBits());
    }

    private boolean iterates() {
        return !gathers() && field(SECOND + 19, 1) != 0;
    }

    int iterations() {
        return iterates() ? (int) field(TILE_SIZES[3], 16) + 1 : 1;
    }

    /** In bytes, from one iteration to the next. */
    long ldsStep() {
        return tensorSize(3) * elementBytes();
    }

    long globalStep() {
        return stride(3);
    }
}
