package dev.wavesmith.api.ir;

import dev.wavesmith.ir.IrOpcode;
import dev.wavesmith.ir.IrValue;
import java.util.function.Supplier;

/** A whole struct. The elements of an array in it are reached through {@link Pointer#field}. */
public final class StructValue extends Value<StructValue> {
    StructValue(Body body, Type<StructValue> type, Supplier<IrValue> value) {
        super(body, type, value);
    }

    /** Returns one field. */
    public <W extends Value<W>> W get(StructField<W> field) {
        int index = indexOf(field);
        return body.wrap(
                field.type,
                body.append(IrOpcode.EXTRACTVALUE, field.in(body.types), ir()).setIndices(index));
    }

    /** Returns this struct with one field replaced. */
    public <W extends Value<W>> StructValue with(StructField<W> field, W value) {
        int index = indexOf(field);
        return body.wrap(
                type(),
                body.append(IrOpcode.INSERTVALUE, ir().type(), ir(), body.operand(value, field.type))
                        .setIndices(index));
    }

    private int indexOf(StructField<?> field) {
        if (field.count > 0) {
            throw new IllegalArgumentException(field + " is an array; reach it through a pointer to the struct");
        }
        return type().indexOf(field);
    }
}
