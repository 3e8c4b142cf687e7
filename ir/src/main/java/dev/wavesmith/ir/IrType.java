package dev.wavesmith.ir;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A type. Types from one {@link TypeTable} compare with {@code ==}. Sizes and alignments are AMDGPU's, but for what {@link DataLayout} lets a module choose.
 */
public final class IrType {
    /** The families of types. */
    public enum Kind {
        VOID,
        LABEL,
        METADATA,
        TOKEN,
        INTEGER,
        HALF,
        BFLOAT,
        FLOAT,
        DOUBLE,
        FP128,
        X86_FP80,
        PPC_FP128,
        POINTER,
        VECTOR,
        ARRAY,
        STRUCT,
        FUNCTION,
        /** {@code target("name", ...)}. */
        TARGET
    }

    /** How deeply types, constants and metadata may nest, so that code can recurse over them. */
    public static final int DEEPEST_NESTING = 200;

    /** The widest integer, as in LLVM. */
    public static final int WIDEST_INTEGER = 1 << 23;

    /** The longest vector; constants hold a vector's elements one by one. */
    public static final int LONGEST_VECTOR = 1 << 20;

    /** Types can share their parts, so a few lines could define one that no message or printer could spell. */
    private static final int LONGEST_SPELLING = 1 << 22;

    private static final IrType[] NO_MEMBERS = {};

    public static final IrType VOID = new IrType(Kind.VOID, 0, "void");
    public static final IrType LABEL = new IrType(Kind.LABEL, 0, "label");
    public static final IrType METADATA = new IrType(Kind.METADATA, 0, "metadata");
    public static final IrType TOKEN = new IrType(Kind.TOKEN, 0, "token");
    public static final IrType HALF = new IrType(Kind.HALF, 16, "half");
    public static final IrType BFLOAT = new IrType(Kind.BFLOAT, 16, "bfloat");
    public static final IrType FLOAT = new IrType(Kind.FLOAT, 32, "float");
    public static final IrType DOUBLE = new IrType(Kind.DOUBLE, 64, "double");
    public static final IrType FP128 = new IrType(Kind.FP128, 128, "fp128");
    public static final IrType X86_FP80 = new IrType(Kind.X86_FP80, 80, "x86_fp80");
    public static final IrType PPC_FP128 = new IrType(Kind.PPC_FP128, 128, "ppc_fp128");
    public static final IrType I1 = newInteger(1);
    public static final IrType I8 = newInteger(8);
    public static final IrType I16 = newInteger(16);
    public static final IrType I32 = newInteger(32);
    public static final IrType I64 = newInteger(64);
    /** The flat pointer; {@link TypeTable#pointer} gives the others. */
    public static final IrType PTR = newPointer(0);

    private final Kind kind;
    private final @Nullable String name;
    /** An element count, or a pointer's address space. */
    private final long count;

    private final @Nullable IrType element;
    private IrType[] members = NO_MEMBERS;
    /** Packed for a struct, variadic for a function. */
    private boolean variant;

    private boolean opaque;
    private final int scalarBits;

    // Aggregates are laid out on first use, since a named struct may get its body after it is mentioned.
    private long size = -1;
    private int alignment;
    private int depth;
    private int nesting;

    /** Roughly the length of {@link #toString}. */
    private long spelling;

    private long @Nullable [] offsets;

    private IrType(Kind kind, int bits, @Nullable String name) {
        this(kind, bits, name, 0, null);
    }

    private IrType(Kind kind, int scalarBits, @Nullable String name, long count, @Nullable IrType element) {
        this.kind = kind;
        this.scalarBits = scalarBits;
        this.name = name;
        this.count = count;
        this.element = element;
        nesting = element == null ? 0 : element.nesting + 1;
        spelling = 4 + (name == null ? 0 : name.length()) + (element == null ? 0 : element.spelling);
        if (kind != Kind.ARRAY && kind != Kind.STRUCT) {
            long bytes = (bits() + 7) / 8;
            int natural = bytes <= 1 ? 1 : (int) Math.min(Long.highestOneBit(bytes - 1) * 2, 1 << 30);
            alignment = kind == Kind.INTEGER ? Math.min(natural, 8) : natural;
            size = (bytes + alignment - 1) & -alignment;
        }
    }

    static IrType newInteger(int bits) {
        return new IrType(Kind.INTEGER, bits, null);
    }

    static IrType newPointer(int addressSpace) {
        return new IrType(Kind.POINTER, AddressSpace.pointerBits(addressSpace), null, addressSpace, null);
    }

    static IrType newSequence(Kind kind, IrType element, long count) {
        return new IrType(kind, kind == Kind.VECTOR ? element.scalarBits : 0, null, count, element);
    }

    static IrType newComposite(Kind kind, @Nullable IrType result, IrType[] members, boolean variant) {
        IrType type = new IrType(kind, 0, null, 0, result);
        type.members = members;
        type.variant = variant;
        for (IrType member : members) {
            type.nesting = Math.max(type.nesting, member.nesting + 1);
            type.spelling += member.spelling;
        }
        return type;
    }

    static IrType newNamedStruct(String name) {
        IrType type = new IrType(Kind.STRUCT, 0, name);
        type.opaque = true;
        return type;
    }

    static IrType newTarget(String spelling) {
        // A named barrier, the only target type that AMDGPU stores, takes 16 bytes.
        return new IrType(Kind.TARGET, 128, spelling);
    }

    /** Gives an integer of more than 64 bits this alignment, and has an aggregate laid out anew. */
    void alignWideIntegers(int bytes) {
        if (isAggregate()) {
            size = -1;
        } else if (kind == Kind.INTEGER && scalarBits > Long.SIZE) {
            alignment = bytes;
            size = (storeSize() + bytes - 1) & -bytes;
        }
    }

    /** Defines a named struct, which is opaque until then. */
    public void setBody(IrType[] fields, boolean packed) {
        members = fields;
        variant = packed;
        opaque = false;
    }

    public Kind kind() {
        return kind;
    }

    public boolean isVoid() {
        return this == VOID;
    }

    public boolean isInteger() {
        return kind == Kind.INTEGER;
    }

    /** Whether this is a scalar of any floating-point format. */
    public boolean isFloatingPoint() {
        return kind.ordinal() >= Kind.HALF.ordinal() && kind.ordinal() <= Kind.PPC_FP128.ordinal();
    }

    public boolean isPointer() {
        return kind == Kind.POINTER;
    }

    public boolean isVector() {
        return kind == Kind.VECTOR;
    }

    public boolean isArray() {
        return kind == Kind.ARRAY;
    }

    public boolean isStruct() {
        return kind == Kind.STRUCT;
    }

    public boolean isFunction() {
        return kind == Kind.FUNCTION;
    }

    /** Whether this is an array or a struct. */
    public boolean isAggregate() {
        return kind == Kind.ARRAY || kind == Kind.STRUCT;
    }

    /** Whether values of this type can be in memory. */
    public boolean isSized() {
        if (!isAggregate()) {
            return scalarBits != 0;
        }
        return size >= 0 || layOut(0);
    }

    /** A vector's element, or else this type. */
    public IrType scalar() {
        return kind == Kind.VECTOR ? element() : this;
    }

    /** The width of a scalar, pointers included, or of a whole vector; 0 for other types. */
    public long bits() {
        return kind == Kind.VECTOR ? scalarBits * count : scalarBits;
    }

    /** The width of a scalar, or of one element of a vector. */
    public int scalarBits() {
        return scalarBits;
    }

    /** The address space of a pointer or of a vector of pointers. */
    public int addressSpace() {
        return (int) scalar().count;
    }

    /** The element of a vector or array. */
    public IrType element() {
        return requireNonNull(element);
    }

    /** The number of elements or fields, at most {@code Integer.MAX_VALUE}; 1 for a scalar. */
    public int count() {
        return (int) Math.min(longCount(), Integer.MAX_VALUE);
    }

    public long longCount() {
        return switch (kind) {
            case VECTOR, ARRAY -> count;
            case STRUCT -> members.length;
            default -> 1;
        };
    }

    /** The type of a struct's field, or of any element of an array or vector. */
    public IrType member(int index) {
        return kind == Kind.STRUCT ? members[index] : element();
    }

    /** The bytes from one element of an array or vector to the next. A vector's elements have no padding. */
    public long stride() {
        return kind == Kind.VECTOR ? element().storeSize() : element().size();
    }

    /** The byte offset of a struct's field, or of an element. */
    public long offsetOf(int index) {
        if (kind != Kind.STRUCT) {
            return index * stride();
        }
        size();
        return requireNonNull(offsets)[index];
    }

    /** The bytes between consecutive values in an array, padding included. */
    public long size() {
        if (size < 0 && !layOut(0)) {
            throw new IllegalStateException(this + " has no size");
        }
        return size;
    }

    /** The bytes that a store writes. */
    public long storeSize() {
        return isAggregate() ? size() : (bits() + 7) / 8;
    }

    /** The ABI alignment in bytes. */
    public int alignment() {
        size();
        return alignment;
    }

    /** Lays out a member. Refusing deep nesting also refuses a struct that contains itself. */
    private boolean admit(IrType member, int level) {
        boolean sized = member.isAggregate()
                ? member.size >= 0 || level < DEEPEST_NESTING && member.layOut(level + 1)
                : member.scalarBits != 0;
        if (sized) {
            depth = Math.max(depth, member.depth + 1);
        }
        return sized && depth <= DEEPEST_NESTING;
    }

    private boolean layOut(int level) {
        if (kind == Kind.ARRAY) {
            if (!admit(element(), level) || count > Long.MAX_VALUE / Math.max(1, element().size)) {
                return false;
            }
            alignment = element().alignment;
            size = element().size * count;
            return true;
        }
        if (opaque) {
            return false;
        }
        long[] starts = new long[members.length];
        long end = 0;
        int widest = 1;
        for (int i = 0; i < members.length; i++) {
            if (!admit(members[i], level)) {
                return false;
            }
            int align = variant ? 1 : members[i].alignment;
            starts[i] = (end + align - 1) & -align;
            end = starts[i] + members[i].size;
            widest = Math.max(widest, align);
            if ((starts[i] | end | end + widest - 1) < 0) {
                return false;
            }
        }
        offsets = starts;
        alignment = widest;
        size = (end + widest - 1) & -widest;
        return true;
    }

    /** The limit that the type's spelling exceeds, as a message, or null. A named struct counts as its name. */
    public @Nullable String exceededLimit() {
        if (nesting > DEEPEST_NESTING) {
            return "a type nests deeper than " + DEEPEST_NESTING + " levels";
        }
        return spelling > LONGEST_SPELLING
                ? "a type takes more than " + (LONGEST_SPELLING >> 20) + " MiB to spell"
                : null;
    }

    public boolean isPacked() {
        return kind == Kind.STRUCT && variant;
    }

    public boolean isOpaque() {
        return opaque;
    }

    /** The name of a named struct, without its {@code %}; null for every other type. */
    public @Nullable String structName() {
        return kind == Kind.STRUCT ? name : null;
    }

    public IrType returnType() {
        return element();
    }

    public int parameterCount() {
        return members.length;
    }

    public IrType parameter(int index) {
        return members[index];
    }

    public boolean isVariadic() {
        return kind == Kind.FUNCTION && variant;
    }

    /** The type as IR text spells it. */
    @Override
    public String toString() {
        return switch (kind) {
            case INTEGER -> "i" + scalarBits;
            case POINTER -> count == 0 ? "ptr" : "ptr addrspace(" + count + ")";
            case VECTOR -> "<" + count + " x " + element + ">";
            case ARRAY -> "[" + count + " x " + element + "]";
            case STRUCT -> name != null ? "%" + Names.quoteIfNeeded(name) : bodyText();
            case FUNCTION ->
                element + " (" + memberList() + (!variant ? "" : members.length > 0 ? ", ..." : "...") + ")";
            default -> requireNonNull(name);
        };
    }

    /** A struct's fields as IR text spells them, whether or not it has a name. */
    public String bodyText() {
        if (opaque) {
            return "opaque";
        }
        String body = members.length == 0 ? "{}" : "{ " + memberList() + " }";
        return variant ? "<" + body + ">" : body;
    }

    private String memberList() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < members.length; i++) {
            text.append(i == 0 ? "" : ", ").append(members[i]);
        }
        return text.toString();
    }

    /** Compares the parts of two derived types, which are themselves interned. */
    boolean hasShape(Kind otherKind, @Nullable IrType otherElement, long otherCount, IrType[] others, boolean flag) {
        return kind == otherKind
                && element == otherElement
                && (kind == Kind.INTEGER ? scalarBits : count) == otherCount
                && variant == flag
                && Arrays.equals(members, others);
    }
}
