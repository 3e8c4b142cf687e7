package dev.wavesmith.isa.tables;

import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Notation;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import dev.wavesmith.isa.tables.Formats.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operand or a modifier of one opcode, while the rules of its format are applied. */
final class FieldDraft {
    private static final Map<String, Notation> NOTATIONS = new HashMap<>();
    private static final int SCALAR = Layout.SGPR | Layout.M0 | Layout.EXEC | Layout.NULL;

    static {
        for (Notation notation : Notation.values()) {
            NOTATIONS.put(notation.name().toLowerCase(Locale.ROOT).replace('_', '-'), notation);
        }
    }

    final @Nullable Role role;
    final @Nullable Modifier modifier;
    final List<Piece> pieces = new ArrayList<>();

    @Nullable
    Role tiedTo;

    ValueType type = ValueType.BITS;
    int accepts;
    int flags;
    int slot;

    private Notation notation = Notation.OPERAND;
    private String name = "";
    private String choices = "";
    private int wave32Dwords;
    private int wave64Dwords;
    private int defaultValue;
    private int only = -1;
    private int listed;
    private int special = -1;
    private int specialBits;

    /** A modifier. Later rules can {@link #extend} it. */
    FieldDraft(Modifier modifier, Rule rule, Row row) {
        this.role = null;
        this.modifier = modifier;
        accepts = rule.pieces().isEmpty() ? -1 : 0;
        for (String argument : rule.arguments()) {
            apply(argument, rule, row);
        }
        extend(rule);
    }

    FieldDraft(Role role, OperandType operand, Rule rule, Row row) {
        this.role = role;
        this.modifier = null;
        type = operand.type();
        wave32Dwords = operand.wave32Dwords();
        wave64Dwords = operand.wave64Dwords();
        defaultValue = Operands.OFF;
        boolean destination = role == Role.DST || role == Role.SDST;
        flags = operand.updated() ? Layout.READ | Layout.WRITTEN : destination ? Layout.WRITTEN : Layout.READ;
        for (String argument : rule.arguments()) {
            apply(argument, rule, row);
        }
        if (operand.isLiteral()) {
            fix(type == ValueType.F64 ? Operands.LITERAL64 : Operands.LITERAL);
        } else if (operand.tied() || tiedTo != null) {
            tiedTo = tiedTo == null ? Role.DST : tiedTo;
            flags |= Layout.TIED;
            notation = Notation.HIDDEN;
        } else {
            pieces.addAll(rule.pieces());
            narrow(operand.classes(), row);
        }
    }

    /** Adds the bits of a rule, unless an earlier one has placed them. */
    void extend(Rule rule) {
        for (Piece piece : rule.pieces()) {
            if ((covered() & piece.valueMask()) == 0) {
                pieces.add(piece);
                accepts |= piece.valueMask();
            }
        }
    }

    private void apply(String argument, Rule rule, Row row) {
        int equals = argument.indexOf('=');
        String option = equals < 0 ? argument : argument.substring(0, equals);
        String value = argument.substring(equals + 1);
        switch (option) {
            case "default" -> defaultValue = Integer.decode(value);
            case "max" -> accepts = Integer.decode(value);
            case "only" -> only = row.value(value.substring(1), -1);
            case "listed" -> listed = Integer.decode(value);
            case "of" -> choices = value;
            case "tied" -> tiedTo = Role.valueOf(value);
            case "signed" -> flags |= Layout.SIGNED;
            case "unsigned" -> flags |= Layout.UNSIGNED;
            case "always" -> flags |= Layout.ALWAYS_PRINTED;
            case "dropped" -> flags |= Layout.DROPPED;
            case "optional" -> flags |= Layout.OPTIONAL;
            case "implied-vcc" -> {
                fix(Operands.VCC);
                notation = Notation.HIDDEN;
            }
            case "off", "vcc" -> {
                if (equals < 0) {
                    fix(Operands.VCC);
                } else {
                    special = option.equals("off") ? Operands.OFF : Operands.VCC;
                    specialBits = Integer.decode(value);
                }
            }
            default -> {
                Notation named = NOTATIONS.get(option);
                if (named != null) {
                    notation = named;
                    name = equals < 0 ? "" : value;
                } else if (!OperandType.isBits(argument)) {
                    accepts = classes(argument, rule.line());
                }
            }
        }
    }

    private void fix(int operand) {
        flags |= Layout.FIXED;
        defaultValue = operand;
        accepts = 0;
    }

    /** A row can narrow what the format accepts, or replace it with another register file. */
    private void narrow(String classes, Row row) {
        if (!classes.isEmpty()) {
            int wanted = classes(classes, row.line);
            accepts = (accepts & wanted & ~Layout.LDS_DIRECT) == 0 ? wanted : accepts & wanted;
        }
        if (type.elementBits() != 64) {
            accepts &= ~Layout.LITERAL64;
        }
        if (wave32Dwords > 1 || row.has("reversed")) {
            accepts &= ~Layout.LDS_DIRECT;
        }
    }

    private static int classes(String letters, Line line) {
        int classes = 0;
        for (int i = 0; i < letters.length(); i++) {
            classes |= switch (letters.charAt(i)) {
                case 'v' -> Layout.VGPR;
                case 'a' -> Layout.AGPR;
                case 'r' -> Layout.SGPR;
                case 'w' -> SCALAR;
                case 's' -> SCALAR | Layout.STATE;
                case 'm' -> Layout.M0;
                case 'e' -> Layout.EXEC;
                case 'x' -> Layout.STATE;
                case 'n' -> Layout.NULL;
                case 'c' -> Layout.INLINE;
                case 'l' -> Layout.LITERAL;
                case 'L' -> Layout.LITERAL64;
                case 'd' -> Layout.LDS_DIRECT;
                case 'o' -> Layout.OFF;
                default -> throw line.error("'" + letters + "' is neither an option nor a list of operand classes");
            };
        }
        return classes;
    }

    boolean isPositional() {
        return notation.isPositional();
    }

    private int covered() {
        int covered = 0;
        for (Piece piece : pieces) {
            covered |= piece.valueMask();
        }
        return covered;
    }

    /** In a field's value, bit 8 marks a vector register and bit 9 an AGPR. A field without those bits implies them. */
    private int flipped() {
        int flipped = 0;
        for (Piece piece : pieces) {
            flipped |= piece.inverted() ? piece.valueMask() : 0;
        }
        int vector = role == null ? 0 : accepts & (Layout.VGPR | Layout.AGPR);
        return flipped | ((vector != 0 ? 256 : 0) | (vector == Layout.AGPR ? 512 : 0)) & ~covered();
    }

    int write(Output output) {
        List<Integer> record = new ArrayList<>(List.of(
                role == null ? -1 : role.ordinal(),
                modifier == null ? -1 : modifier.ordinal(),
                notation.ordinal(),
                output.string(name),
                output.string(choices),
                type.ordinal(),
                wave32Dwords,
                wave64Dwords,
                accepts & only,
                flags,
                slot,
                defaultValue,
                flipped(),
                listed == 0 ? covered() : listed,
                special,
                specialBits,
                pieces.size()));
        for (Piece piece : pieces) {
            record.add(piece.position() | piece.width() << 8 | piece.shift() << 16);
        }
        return output.shared(record);
    }
}
