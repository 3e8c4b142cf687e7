package dev.wavesmith.isa.tables;

/**
 * The layout of a compiled instruction set: a count of ints, those ints, then the bytes of all strings. An int that
 * refers to a record is its index; one that refers to a string is its offset times 256 plus its length.
 */
public final class Layout {
    public static final int OPCODE_COUNT = 0;
    public static final int OPCODES = 1;
    /** A hash table of {@link #NAME_SLOTS} references to a string, its spelled opcodes and its keyed opcodes. */
    public static final int NAMES = 2;
    /** For each value of an instruction's top nine bits: a shift, a mask, and an array of lists of opcodes. */
    public static final int DISPATCH = 3;
    /** The list of the opcodes that are the second half of a dual instruction. */
    public static final int SECOND_HALVES = 4;
    /** A count, then the kind, name and value of each symbol. */
    public static final int SYMBOLS = 5;

    public static final int HEADER_SIZE = 6;
    public static final int NAME_SLOTS = 8192;
    public static final int DISPATCH_SHIFT = 23;

    public static final int OPCODE_MNEMONIC = 0;
    public static final int OPCODE_KEY = 1;
    public static final int OPCODE_SHAPE = 2;
    /** Four words. */
    public static final int OPCODE_BITS = 3;

    public static final int OPCODE_SIZE = 7;

    public static final int SHAPE_ENCODING = 0;
    public static final int SHAPE_UNIT = 1;
    public static final int SHAPE_BYTES = 2;
    public static final int SHAPE_SUFFIX = 3;
    public static final int SHAPE_TRAITS = 4;
    public static final int SHAPE_COUNTERS = 5;
    /** A bit for each of {@link #IMPLICIT_NAMES} that is read, and from bit 8 for each that is written. */
    public static final int SHAPE_IMPLICIT = 6;
    /** The passes of a matrix instruction, or the {@code IMAGE_} bits of an image instruction. */
    public static final int SHAPE_DETAIL = 7;
    /** Four words: the bits that identify the opcode. */
    public static final int SHAPE_MASK = 8;
    /** Four words: those of them that are only there because nothing uses them. */
    public static final int SHAPE_UNUSED = 12;
    /** A count, then a reference to each field, in the order of the text. */
    public static final int SHAPE_FIELDS = 16;

    public static final String IMPLICIT_NAMES = "scc vcc exec m0 flat-scratch";

    public static final int FIELD_ROLE = 0;
    public static final int FIELD_MODIFIER = 1;
    public static final int FIELD_NOTATION = 2;
    public static final int FIELD_NAME = 3;
    public static final int FIELD_CHOICES = 4;
    public static final int FIELD_TYPE = 5;
    public static final int FIELD_DWORDS_WAVE32 = 6;
    public static final int FIELD_DWORDS_WAVE64 = 7;
    /** The classes that an operand accepts, or the bits that a modifier may have set. */
    public static final int FIELD_ACCEPTS = 8;

    public static final int FIELD_FLAGS = 9;
    public static final int FIELD_SLOT = 10;
    public static final int FIELD_DEFAULT = 11;
    /** The bits of the value that are inverted, or that are implied to be set. */
    public static final int FIELD_FLIPPED = 12;
    /** The bits of a mask that its text lists. */
    public static final int FIELD_LISTED = 13;
    /** An operand that has an encoding of its own here, or -1, and then that encoding. */
    public static final int FIELD_SPECIAL = 14;
    /** A count, then each piece: its position, plus its width times 256, plus its place in the value times 65536. */
    public static final int FIELD_PIECES = 16;

    public static final int READ = 1;
    public static final int WRITTEN = 2;
    public static final int SIGNED = 4;
    public static final int UNSIGNED = 8;
    public static final int ALWAYS_PRINTED = 16;
    public static final int OPTIONAL = 32;
    public static final int TIED = 64;
    public static final int FIXED = 128;
    public static final int HALF = 256;
    /** The top bit of the register number selects the half. */
    public static final int HALF_IN_FIELD = 512;
    /** Text may have the modifier, but it has no bit. */
    public static final int DROPPED = 1024;

    public static final int VGPR = 1;
    public static final int AGPR = 2;
    public static final int SGPR = 4;
    public static final int M0 = 8;
    public static final int EXEC = 16;
    public static final int NULL = 32;
    /** SCC, the apertures and the other values that can only be read. */
    public static final int STATE = 64;

    public static final int INLINE = 128;
    public static final int LITERAL = 256;
    public static final int LITERAL64 = 512;
    public static final int LDS_DIRECT = 1024;
    public static final int OFF = 2048;

    /** How many of offset, bias and comparison value come before the coordinates. */
    public static final int IMAGE_EXTRA = 3;

    public static final int IMAGE_GRADIENTS = 4;
    public static final int IMAGE_G16 = 8;
    public static final int IMAGE_LOD = 16;
    public static final int IMAGE_NO_COORDINATES = 32;
    public static final int IMAGE_MSAA = 64;
    public static final int IMAGE_BVH = 128;
    public static final int IMAGE_NODE64 = 256;
    public static final int IMAGE_INSTANCE = 512;
    public static final int IMAGE_TWO_NODES = 1024;
    public static final int IMAGE_VSAMPLE = 2048;
    /** The tags of the bits from {@link #IMAGE_GRADIENTS} up. */
    static final String IMAGE_TAGS = "gradients g16 lod no-coordinates msaa bvh node64 instance two-nodes vsample";

    private Layout() {}

    /** The first slot to try for a name, whatever its case. */
    public static int nameSlot(byte[] name, int start, int end) {
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + (name[i] | 32);
        }
        return (hash * 0x9e3779b1) >>> 19;
    }
}
