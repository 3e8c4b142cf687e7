package dev.wavesmith.ir.bitcode;

import static java.util.Objects.requireNonNull;

import dev.wavesmith.ir.AggregateConstant;
import dev.wavesmith.ir.Constant;
import dev.wavesmith.ir.ConstantExpression;
import dev.wavesmith.ir.IrInstruction;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.IrValue;
import dev.wavesmith.ir.support.Placeholder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The values by number: the module's, and after them those of the function being read. */
final class ValueList {
    private final Bitstream in;
    private final List<IrValue> values = new ArrayList<>();
    private final Map<Integer, Placeholder> awaited = new HashMap<>();
    private int firstOpenConstant = -1;

    ValueList(Bitstream in) {
        this.in = in;
    }

    int size() {
        return values.size();
    }

    void add(IrValue value) {
        Placeholder placeholder = awaited.isEmpty() ? null : awaited.remove(values.size());
        if (placeholder != null) {
            placeholder.replaceWith(checked(value, placeholder.type()));
        }
        values.add(value);
    }

    /** A value that is already defined. */
    IrValue get(long number) {
        if (number < 0 || number >= values.size()) {
            throw in.malformed("unknown value");
        }
        IrValue value = values.get((int) number);
        if (firstOpenConstant < 0) {
            weigh(value, 0);
        }
        return value;
    }

    /** Starts a block of constants, whose parts may come later than they do. */
    void openConstants() {
        firstOpenConstant = values.size();
    }

    void closeConstants() {
        requireAllDefined();
        for (int i = firstOpenConstant; i < values.size(); i++) {
            weigh(values.get(i), 0);
        }
        firstOpenConstant = -1;
    }

    /** Constants share their parts, and may even hold themselves. What walks them later need not fear either. */
    private void weigh(IrValue value, int depth) {
        if (depth > IrType.DEEPEST_NESTING) {
            throw in.malformed("a constant nests deeper than " + IrType.DEEPEST_NESTING + " levels");
        }
        if (value instanceof AggregateConstant aggregate) {
            int count = aggregate.type().count();
            in.charge(count);
            for (int i = 0; i < count; i++) {
                weigh(aggregate.element(i), depth + 1);
            }
        } else if (value instanceof ConstantExpression expression) {
            IrInstruction operation = expression.operation();
            in.charge(operation.operandCount());
            for (int i = 0; i < operation.operandCount(); i++) {
                weigh(operation.operand(i), depth + 1);
            }
        }
    }

    /** A value of this type, which may be defined later. */
    IrValue get(long number, IrType type) {
        if (number < values.size()) {
            return checked(get(number), type);
        }
        awaited.putIfAbsent((int) number, new Placeholder(type, -1));
        return checked(requireNonNull(awaited.get((int) number)), type);
    }

    /** A constant of this type, which may be defined later. */
    IrValue constant(long number, IrType type) {
        IrValue value = get(number, type);
        if (!(value instanceof Constant || value instanceof Placeholder)) {
            throw in.malformed("expected a constant");
        }
        return value;
    }

    private IrValue checked(IrValue value, IrType type) {
        if (value.type() != type) {
            throw in.malformed("a value of type '" + value.type() + "' is used as '" + type + "'");
        }
        return value;
    }

    /** Whether a use is waiting for the value that will be added next. */
    boolean awaitsNext() {
        return !awaited.isEmpty() && awaited.containsKey(values.size());
    }

    void requireAllDefined() {
        if (!awaited.isEmpty()) {
            throw in.malformed("a value is used and never defined");
        }
    }

    void truncate(int count) {
        requireAllDefined();
        values.subList(count, values.size()).clear();
    }
}
