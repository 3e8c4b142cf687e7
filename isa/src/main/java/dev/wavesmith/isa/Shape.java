package dev.wavesmith.isa;

import dev.wavesmith.isa.tables.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All of an opcode but its name and number. Many opcodes share one. */
final class Shape {
    static final Encoding[] ENCODINGS = Encoding.values();

    final Encoding encoding;
    final Unit unit;
    final int bytes;
    final String suffix;
    final int traits;
    final int counters;
    final int implicit;
    final int detail;
    final long maskLow;
    final long maskHigh;
    final long unusedLow;
    final long unusedHigh;
    /** In the order of the text. */
    final Field[] fields;

    final Field[] operands;
    final Field[] modifiers;
    /** The operands that can be a literal. */
    final Field[] literalSources;

    final List<Field> fieldList;
    final List<Field> operandList;
    final @Nullable Field[] byRole = new Field[Role.ALL.length];
    final @Nullable Field[] byModifier = new Field[Modifier.ALL.length];
    final int[] defaults;
    /** Whether the size of some operand depends on another operand or on a modifier. */
    final boolean hasVariableSizes;

    final boolean hasSourceModifiers;

    Shape(Table table, int at, Field[] fields) {
        encoding = ENCODINGS[table.get(at + Layout.SHAPE_ENCODING)];
        unit = Unit.ALL[table.get(at + Layout.SHAPE_UNIT)];
        bytes = table.get(at + Layout.SHAPE_BYTES);
        suffix = table.string(table.get(at + Layout.SHAPE_SUFFIX));
        traits = table.get(at + Layout.SHAPE_TRAITS);
        counters = table.get(at + Layout.SHAPE_COUNTERS);
        implicit = table.get(at + Layout.SHAPE_IMPLICIT);
        detail = table.get(at + Layout.SHAPE_DETAIL);
        maskLow = table.getLong(at + Layout.SHAPE_MASK);
        maskHigh = table.getLong(at + Layout.SHAPE_MASK + 2);
        unusedLow = table.getLong(at + Layout.SHAPE_UNUSED);
        unusedHigh = table.getLong(at + Layout.SHAPE_UNUSED + 2);
        this.fields = fields;
        List<Field> operandFields = new ArrayList<>();
        List<Field> modifierFields = new ArrayList<>();
        List<Field> literalFields = new ArrayList<>();
        int[] values = new int[fields.length];
        int slots = 0;
        for (Field field : fields) {
            if (field.isOperand) {
                operandFields.add(field);
                byRole[field.role.ordinal()] = field;
                if (field.accepts(Operands.LITERAL) || field.accepts(Operands.LITERAL64)) {
                    literalFields.add(field);
                }
            } else {
                modifierFields.add(field);
                byModifier[field.modifier.ordinal()] = field;
            }
            if (!field.is(Layout.TIED)) {
                values[slots++] = field.defaultValue;
            }
        }
        operands = operandFields.toArray(new Field[0]);
        modifiers = modifierFields.toArray(new Field[0]);
        literalSources = literalFields.toArray(new Field[0]);
        fieldList = List.of(fields);
        operandList = List.of(operands);
        defaults = Arrays.copyOf(values, slots);
        hasSourceModifiers = byModifier[Modifier.NEG.ordinal()] != null || byModifier[Modifier.SEXT.ordinal()] != null;
        hasVariableSizes = encoding.isVectorMemory() || is(Trait.ATOMIC) || is(Trait.MATRIX);
    }

    boolean is(Trait trait) {
        return (traits >> trait.ordinal() & 1) != 0;
    }
}
