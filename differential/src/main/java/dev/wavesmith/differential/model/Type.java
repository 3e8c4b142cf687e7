package dev.wavesmith.differential.model;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A type of the IR, with AMDGPU's layout. Its values are arrays of words: one for a scalar of up to 64 bits, which is
 * zero-extended, two for a wider integer, an area and an offset for a pointer, and the members' in order for the rest.
 */
public final class Type {
    public enum Kind {
        VOID,
        INTEGER,
        FLOAT,
        POINTER,
        VECTOR,
        ARRAY,
        STRUCT
    }

    public static final int FLAT = 0;
    public static final int GLOBAL = 1;
    public static final int LOCAL = 3;
    public static final int CONSTANT = 4;
    public static final int PRIVATE = 5;

    public static final Type VOID = new Type(Kind.VOID, "void", 0, 0, List.of(), false);
    public static final Type I1 = integer(1);
    public static final Type I8 = integer(8);
    public static final Type I16 = integer(16);
    public static final Type I32 = integer(32);
    public static final Type I64 = integer(64);
    public static final Type HALF = new Type(Kind.FLOAT, "half", 16, 11, List.of(), false);
    public static final Type BFLOAT = new Type(Kind.FLOAT, "bfloat", 16, 8, List.of(), false);
    public static final Type FLOAT = new Type(Kind.FLOAT, "float", 32, 24, List.of(), false);
    public static final Type DOUBLE = new Type(Kind.FLOAT, "double", 64, 53, List.of(), false);

    private final Kind kind;
    private final String text;
    private final int bits;
    private final int precisionOrSpace;
    private final List<Type> members;
    private final int[] offsets;
    private final int[] firstWords;
    private final int alignment;
    private final int size;

    private Type(Kind kind, String text, int bits, int precisionOrSpace, List<Type> members, boolean isPacked) {
        this.kind = kind;
        this.text = text;
        this.bits = bits;
        this.precisionOrSpace = precisionOrSpace;
        this.members = members;
        offsets = new int[members.size()];
        firstWords = new int[members.size() + 1];
        int end = 0;
        int strictest = 1;
        for (int i = 0; i < offsets.length; i++) {
            Type member = members.get(i);
            int needed = isPacked ? 1 : member.alignment;
            offsets[i] = kind == Kind.VECTOR ? i * bits / 8 : (end + needed - 1) & -needed;
            end = offsets[i] + member.size;
            strictest = Math.max(strictest, needed);
            firstWords[i + 1] = firstWords[i] + member.words();
        }
        int natural = Integer.highestOneBit(Math.max(1, 2 * storedBytes() - 1));
        alignment = isAggregate() ? strictest : kind == Kind.VECTOR ? natural : Math.min(8, natural);
        size = ((isAggregate() ? end : storedBytes()) + alignment - 1) & -alignment;
    }

    public static Type integer(int bits) {
        return new Type(Kind.INTEGER, "i" + bits, bits, 0, List.of(), false);
    }

    public static Type pointer(int space) {
        String text = space == FLAT ? "ptr" : "ptr addrspace(" + space + ")";
        return new Type(Kind.POINTER, text, space == LOCAL || space == PRIVATE ? 32 : 64, space, List.of(), false);
    }

    public static Type array(int count, Type element) {
        String text = "[" + count + " x " + element + "]";
        return new Type(Kind.ARRAY, text, 0, 0, Collections.nCopies(count, element), false);
    }

    public static Type struct(List<Type> members, boolean isPacked) {
        String text = members.stream().map(Type::toString).collect(Collectors.joining(", ", "{", "}"));
        return new Type(Kind.STRUCT, isPacked ? "<" + text + ">" : text, 0, 0, members, isPacked);
    }

    /** A vector of this scalar, or for a count of 1 the scalar itself. */
    public Type times(int count) {
        String vector = "<" + count + " x " + text + ">";
        return count == 1 ? this : new Type(Kind.VECTOR, vector, bits, 0, Collections.nCopies(count, this), false);
    }

    /** As many integers of this width as this type has elements. */
    public Type asIntegers(int width) {
        return integer(width).times(elements());
    }

    public Kind kind() {
        return kind;
    }

    public Type scalar() {
        return kind == Kind.VECTOR ? members.get(0) : this;
    }

    public boolean isInteger() {
        return scalar().kind == Kind.INTEGER;
    }

    public boolean isFloat() {
        return scalar().kind == Kind.FLOAT;
    }

    public boolean isAggregate() {
        return kind == Kind.ARRAY || kind == Kind.STRUCT;
    }

    /** Of a scalar, or of one element of a vector. */
    public int bits() {
        return bits;
    }

    public int elements() {
        return kind == Kind.VECTOR ? members.size() : 1;
    }

    /** The bits of a float's significand, the hidden one included. */
    int precision() {
        return scalar().precisionOrSpace;
    }

    public int space() {
        return precisionOrSpace;
    }

    public List<Type> members() {
        return members;
    }

    public int offsetOf(int member) {
        return offsets[member];
    }

    int firstWordOf(int member) {
        return firstWords[member];
    }

    public int words() {
        return switch (kind) {
            case INTEGER, FLOAT -> (bits + 63) / 64;
            case POINTER -> 2;
            default -> firstWords[members.size()];
        };
    }

    /** What a store writes. */
    public int storedBytes() {
        return isAggregate() ? size : (bits * elements() + 7) / 8;
    }

    /** The distance between two in an array. */
    public int size() {
        return size;
    }

    public int alignment() {
        return alignment;
    }

    /** As in the names of intrinsics. */
    String suffix() {
        return switch (kind) {
            case VECTOR -> "v" + elements() + scalar().suffix();
            case FLOAT -> (equals(BFLOAT) ? "bf" : "f") + bits;
            case POINTER -> "p" + space();
            default -> text;
        };
    }

    long unsigned(long word) {
        return bits >= 64 ? word : word & (1L << bits) - 1;
    }

    long signed(long word) {
        return bits >= 64 ? word : word << -bits >> -bits;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Type type && text.equals(type.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
