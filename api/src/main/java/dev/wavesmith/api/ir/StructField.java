package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.TypeTable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A named member of a {@linkplain Type#struct struct}, which {@link Type#field} makes.
 *
 * @param <V> the class of its values
 */
public final class StructField<V extends Value<V>> {
    final String name;
    final Type<V> type;
    /** Zero if it is no array. */
    final int count;

    StructField(String name, Type<V> type, int count) {
        this.name = Objects.requireNonNull(name);
        this.type = type;
        this.count = count;
    }

    IrType in(TypeTable types) {
        return count == 0 ? type.in(types) : types.array(type.in(types), count);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StructField<?> field
                && name.equals(field.name)
                && type.equals(field.type)
                && count == field.count;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, type, count);
    }

    /** Returns its declaration, such as {@code f32 x}. */
    @Override
    public String toString() {
        return type + " " + name + (count == 0 ? "" : "[" + count + "]");
    }
}
