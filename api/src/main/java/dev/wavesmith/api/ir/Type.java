package dev.wavesmith.api.ir;

import dev.wavesmith.ir.AddressSpace;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.TypeTable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The type of a value: a number, a boolean, a vector of either, a pointer or a struct. An integer type is signed or unsigned,
 * which decides how its values divide, shift, compare and convert.
 *
 * @param <V> the class of its values
 */
public final class Type<V extends Value<V>> {
    enum Kind {
        BOOL,
        SIGNED,
        UNSIGNED,
        FLOAT,
        POINTER,
        STRUCT
    }

    private interface Wrapper<V extends Value<V>> {
        V wrap(Body body, Type<V> type, Supplier<IrValue> value);
    }

    /** True or false. */
    public static final Type<BoolValue> BOOL = new Type<>("bool", Kind.BOOL, IrType.I1, BoolValue::new);

    /** A signed integer of 8 bits. */
    public static final Type<IntValue> I8 = new Type<>("i8", Kind.SIGNED, IrType.I8, IntValue::new);

    /** A signed integer of 16 bits. */
    public static final Type<IntValue> I16 = new Type<>("i16", Kind.SIGNED, IrType.I16, IntValue::new);

    /** A signed integer of 32 bits. */
    public static final Type<IntValue> I32 = new Type<>("i32", Kind.SIGNED, IrType.I32, IntValue::new);

    /** A signed integer of 64 bits. */
    public static final Type<IntValue> I64 = new Type<>("i64", Kind.SIGNED, IrType.I64, IntValue::new);

    /** An unsigned integer of 8 bits. */
    public static final Type<IntValue> U8 = new Type<>("u8", Kind.UNSIGNED, IrType.I8, IntValue::new);

    /** An unsigned integer of 16 bits. */
    public static final Type<IntValue> U16 = new Type<>("u16", Kind.UNSIGNED, IrType.I16, IntValue::new);

    /** An unsigned integer of 32 bits. */
    public static final Type<IntValue> U32 = new Type<>("u32", Kind.UNSIGNED, IrType.I32, IntValue::new);

    /** An unsigned integer of 64 bits. */
    public static final Type<IntValue> U64 = new Type<>("u64", Kind.UNSIGNED, IrType.I64, IntValue::new);

    /** An IEEE float of 16 bits. */
    public static final Type<FloatValue> F16 = new Type<>("f16", Kind.FLOAT, IrType.HALF, FloatValue::new);

    /** The upper 16 bits of a 32-bit float. */
    public static final Type<FloatValue> BF16 = new Type<>("bf16", Kind.FLOAT, IrType.BFLOAT, FloatValue::new);

    /** An IEEE float of 32 bits. */
    public static final Type<FloatValue> F32 = new Type<>("f32", Kind.FLOAT, IrType.FLOAT, FloatValue::new);

    /** An IEEE float of 64 bits. */
    public static final Type<FloatValue> F64 = new Type<>("f64", Kind.FLOAT, IrType.DOUBLE, FloatValue::new);

    private static final int MOST_LANES = 1024;

    private final String scalarName;
    private final Kind kind;
    /** For a pointer, an integer of its width; for a struct, its widest scalar. */
    private final IrType scalar;

    private final int lanes;
    private final Space space;
    private final Wrapper<V> wrapper;
    private final @Nullable Type<?> pointee;
    private final List<StructField<?>> fields;

    private Type(String name, Kind kind, IrType scalar, Wrapper<V> wrapper) {
        this(name, kind, scalar, 1, Space.FLAT, wrapper, null, List.of());
    }

    private Type(
            String scalarName,
            Kind kind,
            IrType scalar,
            int lanes,
            Space space,
            Wrapper<V> wrapper,
            @Nullable Type<?> pointee,
            List<StructField<?>> fields) {
        this.scalarName = scalarName;
        this.kind = kind;
        this.scalar = scalar;
        this.lanes = lanes;
        this.space = space;
        this.wrapper = wrapper;
        this.pointee = pointee;
        this.fields = fields;
    }

    /** Returns a struct of one or more fields, which lie in order and are padded as in C. */
    public static Type<StructValue> struct(StructField<?>... fields) {
        List<StructField<?>> all = List.of(fields);
        String name = all.stream().map(StructField::toString).collect(Collectors.joining(", ", "{", "}"));
        if (all.isEmpty() || all.stream().map(field -> field.name).distinct().count() < all.size()) {
            throw new IllegalArgumentException("a struct needs fields with different names, not " + name);
        }
        IrType widest = all.stream()
                .map(field -> field.type.scalar)
                .max(Comparator.comparingInt(IrType::scalarBits))
                .orElseThrow();
        return new Type<>(name, Kind.STRUCT, widest, 1, Space.FLAT, StructValue::new, null, all);
    }

    /** Returns a field of this type, for a {@link #struct}. */
    public StructField<V> field(String name) {
        return new StructField<>(name, this, 0);
    }

    /** Returns a field that is an array of this type. */
    public StructField<V> field(String name, int count) {
        return new StructField<>(name, this, FunctionBuilder.positive(count));
    }

    /** Returns the distance in bytes between the elements of an array of this type. */
    public long byteSize() {
        return in(new TypeTable()).size();
    }

    /** Returns where a field lies in this struct, in bytes. */
    public long offsetOf(StructField<?> field) {
        int index = indexOf(field);
        return in(new TypeTable()).offsetOf(index);
    }

    int indexOf(StructField<?> field) {
        if (!fields.contains(field)) {
            throw new IllegalArgumentException(this + " has no field " + field);
        }
        return fields.indexOf(field);
    }

    List<StructField<?>> fields() {
        return fields;
    }

    /** Returns the vector with this type's scalar in each of 1 to 1,024 lanes. With one lane it is the scalar itself. */
    public Type<V> vector(int count) {
        if (count < 1 || count > (kind == Kind.POINTER || kind == Kind.STRUCT ? 1 : MOST_LANES)) {
            throw new IllegalArgumentException("there is no vector of " + count + " " + scalarName);
        }
        return new Type<>(scalarName, kind, scalar, count, space, wrapper, pointee, fields);
    }

    /** Returns the type of a pointer to this type. */
    public Type<Pointer<V>> pointer(Space where) {
        return new Type<Pointer<V>>(
                where.name().toLowerCase(Locale.ROOT) + " pointer to " + this,
                Kind.POINTER,
                AddressSpace.pointerBits(where.number) == Long.SIZE ? IrType.I64 : IrType.I32,
                1,
                where,
                (body, type, value) -> new Pointer<>(body, type, value, this, scalarBytes()),
                this,
                List.of());
    }

    /** Returns the length of a vector, or 1 for a scalar. */
    public int lanes() {
        return lanes;
    }

    Kind kind() {
        return kind;
    }

    Space space() {
        return space;
    }

    int scalarBits() {
        return scalar.scalarBits();
    }

    int bits() {
        if (kind == Kind.STRUCT) {
            throw new IllegalArgumentException(
                    "expected numbers or a pointer, not " + this + "; take its fields one by one");
        }
        return scalarBits() * lanes;
    }

    /** Its name in a kernel's metadata, by which a launch checks its arguments. */
    String openClName() {
        if (pointee != null) {
            return pointee.openClName() + "*";
        }
        String name = switch (kind) {
            case SIGNED, UNSIGNED ->
                (kind == Kind.SIGNED ? "" : "u")
                        + List.of("char", "short", "int", "long").get(Integer.numberOfTrailingZeros(scalarBytes()));
            case FLOAT -> scalar.toString();
            case BOOL -> "bool";
            case POINTER, STRUCT -> "struct";
        };
        return lanes == 1 ? name : name + lanes;
    }

    int scalarBytes() {
        return Math.max(1, scalarBits() / Byte.SIZE);
    }

    /** The one of three things that suits this type of number. */
    <T> T choose(T signed, T unsigned, T floating) {
        return kind == Kind.FLOAT ? floating : kind == Kind.SIGNED ? signed : unsigned;
    }

    IrType in(TypeTable types) {
        if (kind == Kind.STRUCT) {
            return types.struct(
                    false, fields.stream().map(field -> field.in(types)).toArray(IrType[]::new));
        }
        return kind == Kind.POINTER ? types.pointer(space.number) : lanes == 1 ? scalar : types.vector(scalar, lanes);
    }

    V wrap(Body body, Supplier<IrValue> value) {
        return wrapper.wrap(body, this, value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Type<?> type && scalarName.equals(type.scalarName) && lanes == type.lanes;
    }

    @Override
    public int hashCode() {
        return 31 * scalarName.hashCode() + lanes;
    }

    /** Returns its name in messages, such as {@code u32} or {@code f32x4}. */
    @Override
    public String toString() {
        return lanes == 1 ? scalarName : scalarName + "x" + lanes;
    }
}
