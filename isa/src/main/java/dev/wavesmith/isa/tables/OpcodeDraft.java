package dev.wavesmith.isa.tables;

import dev.wavesmith.isa.Counter;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.tables.Formats.Format;
import dev.wavesmith.isa.tables.Formats.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One row in one format: the result of applying the format's rules to it. */
final class OpcodeDraft {
    private static final Map<String, Role> ROLES =
            Arrays.stream(Role.values()).collect(Collectors.toMap(Role::name, role -> role));
    private static final List<String> TRAIT_TAGS = tags("", Trait.values());
    private static final List<String> COUNTER_TAGS = tags("count-", Counter.values());
    private static final List<String> READ_TAGS = tags("reads-", Layout.IMPLICIT_NAMES.split(" ", -1));
    private static final List<String> WRITE_TAGS = tags("writes-", Layout.IMPLICIT_NAMES.split(" ", -1));
    private static final List<String> IMAGE_TAGS = tags("", Layout.IMAGE_TAGS.split(" ", -1));
    private static final List<String> OTHER_TAGS = List.of("passes", "extra", "neg-hi", "never-decoded", "vop3-alias");

    final Row row;
    final Format format;
    final int[] bits = new int[4];
    /** The bits that identify the opcode: fixed ones, and those that nothing uses, which must be zero. */
    final int[] mask = new int[4];
    /** The rules that name this row's other formats. */
    final List<Rule> variants = new ArrayList<>();
    /** The bits below the top nine on which a decoder can dispatch. */
    int dispatchBits;

    private final int[] free = new int[4];
    private final int[] unused = new int[4];
    private final Map<String, FieldDraft> fieldsByName = new HashMap<>();
    private final List<FieldDraft> fields = new ArrayList<>();
    private @Nullable String suffix;

    OpcodeDraft(Row row, Format format, int number) {
        this.row = row;
        this.format = format;
        for (Rule rule : format.rules()) {
            if (rule.appliesTo(row.tags.keySet())) {
                apply(rule, number);
            }
        }
        if (row.has("opsel") || !row.has("half-opsel")) {
            row.imply("whole-register-op-sel");
        }
        fields.sort(Comparator.comparing(field -> !field.isPositional()));
        assignSlots();
        markHalves();
        for (FieldDraft field : fields) {
            write(field.pieces, free, -1);
        }
        for (int word = 0; word < format.bytes() / 4; word++) {
            unused[word] = ~free[word] & ~mask[word];
            mask[word] |= unused[word];
        }
    }

    /** Whether a tag goes into the resource, or to the compiler, by itself. */
    static boolean hasMeaning(String tag) {
        return List.of(TRAIT_TAGS, COUNTER_TAGS, READ_TAGS, WRITE_TAGS, IMAGE_TAGS, OTHER_TAGS).stream()
                .anyMatch(tags -> tags.contains(tag));
    }

    private void apply(Rule rule, int number) {
        switch (rule.subject()) {
            case "roles" -> {}
            case "imply" -> row.imply(rule.arguments().get(0));
            case "variant" -> variants.add(rule);
            case "suffix" -> suffix = suffix == null ? rule.arguments().get(0).replace("none", "") : suffix;
            case "ignore" -> write(rule.pieces(), free, -1);
            case "preset" -> {
                write(rule.pieces(), bits, Integer.decode(rule.arguments().get(0)));
                write(rule.pieces(), free, -1);
            }
            case "usual" ->
                write(rule.pieces(), bits, Integer.decode(rule.arguments().get(0)));
            case "fixed" -> {
                write(rule.pieces(), bits, Integer.decode(rule.arguments().get(0)));
                write(rule.pieces(), mask, -1);
            }
            case "opcode" -> placeOpcode(rule, number);
            default -> addField(rule);
        }
    }

    private void placeOpcode(Rule rule, int number) {
        if ((number & ~rule.pieces().stream().mapToInt(Piece::valueMask).sum()) != 0) {
            throw row.line.error("the opcode " + number + " does not fit its field");
        }
        write(rule.pieces(), bits, number);
        write(rule.pieces(), mask, -1);
        int[] words = new int[4];
        rule.pieces().get(0).write(words, -1);
        dispatchBits = words[0] & ((1 << Layout.DISPATCH_SHIFT) - 1);
    }

    private static void write(List<Piece> pieces, int[] words, int value) {
        for (Piece piece : pieces) {
            piece.write(words, value);
        }
    }

    /** The first rule for a role decides it; all the rules for a modifier add up. */
    private void addField(Rule rule) {
        Role role = ROLES.get(rule.subject());
        FieldDraft field = fieldsByName.get(rule.subject());
        if (field != null) {
            if (role == null) {
                field.extend(rule);
            }
            return;
        }
        if (role == null) {
            field = new FieldDraft(Modifier.valueOf(rule.subject()), rule, row);
        } else {
            OperandType operand = row.operands.get(role);
            for (String argument : rule.arguments()) {
                operand = OperandType.isBits(argument) ? OperandType.parse(argument) : operand;
            }
            if (operand == null) {
                return;
            }
            field = new FieldDraft(role, operand, rule, row);
        }
        fieldsByName.put(rule.subject(), field);
        fields.add(field);
    }

    private void assignSlots() {
        int slots = 0;
        for (FieldDraft field : fields) {
            field.slot = field.tiedTo == null ? slots++ : -1;
        }
        for (FieldDraft field : fields) {
            if (field.tiedTo != null) {
                FieldDraft partner = fieldsByName.get(field.tiedTo.name());
                if (partner == null) {
                    throw row.line.error(field.role + " is tied to an operand that is missing");
                }
                field.slot = partner.slot;
                field.accepts = partner.accepts;
            }
        }
    }

    private void markHalves() {
        FieldDraft selects = fieldsByName.get("OP_SEL");
        if (!fieldsByName.containsKey("HALF_NAMES")) {
            return;
        }
        boolean inField = selects != null && selects.pieces.isEmpty();
        int selectable = 0;
        for (FieldDraft field : fields) {
            if (field.role != null && field.type.isHalf() && (field.accepts & Layout.VGPR) != 0) {
                field.flags |= inField ? Layout.HALF | Layout.HALF_IN_FIELD : Layout.HALF;
                selectable |= field.role == Role.DST || field.tiedTo != null ? 8 : 1 << field.role.sourceIndex();
            }
        }
        if (selects != null && inField) {
            selects.accepts = selectable;
        }
    }

    /** Whether some bytes would decode as both opcodes. */
    boolean overlaps(OpcodeDraft other) {
        for (int word = 0; word < 4; word++) {
            if (((bits[word] ^ other.bits[word]) & mask[word] & other.mask[word]) != 0) {
                return false;
            }
        }
        return format.bytes() == other.format.bytes();
    }

    int writeShape(Output output) {
        List<Integer> record = new ArrayList<>(List.of(
                format.encoding().ordinal(),
                format.unit().ordinal(),
                format.bytes(),
                output.string(suffix == null ? "" : suffix),
                present(TRAIT_TAGS) & ~(spellsSelects() ? 0 : 1 << Trait.WHOLE_REGISTER_OP_SEL.ordinal()),
                present(COUNTER_TAGS),
                present(READ_TAGS) | present(WRITE_TAGS) << 8,
                row.value("passes", row.value("extra", 0) | present(IMAGE_TAGS) << 2),
                mask[0],
                mask[1],
                mask[2],
                mask[3],
                unused[0],
                unused[1],
                unused[2],
                unused[3],
                fields.size()));
        for (FieldDraft field : fields) {
            record.add(field.write(output));
        }
        return output.shared(record);
    }

    private boolean spellsSelects() {
        FieldDraft selects = fieldsByName.get("OP_SEL");
        return selects != null && !selects.pieces.isEmpty();
    }

    private int present(List<String> tags) {
        if (tags.size() > Integer.SIZE) {
            throw new IllegalStateException("a word of the resource cannot hold " + tags);
        }
        int present = 0;
        for (int i = 0; i < tags.size(); i++) {
            present |= row.has(tags.get(i)) ? 1 << i : 0;
        }
        return present;
    }

    private static List<String> tags(String prefix, Object[] names) {
        return Arrays.stream(names)
                .map(name -> prefix + name.toString().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
    }
}
