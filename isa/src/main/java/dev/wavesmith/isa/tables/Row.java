package dev.wavesmith.isa.tables;

import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One row of the instruction tables, as one instruction set has it. */
final class Row {
    final Line line;
    final String key;
    final List<String> aliases = new ArrayList<>();
    final Map<Role, OperandType> operands = new EnumMap<>(Role.class);
    /** The row's flags, those that follow from its signature, and those that its format implies. */
    final Map<String, String> tags = new HashMap<>();

    String mnemonic;
    /** Empty if the set lacks the instruction. */
    String format = "";

    int number;
    private String signature;
    private final Set<String> refused = new HashSet<>();

    /** @param renamed whether the set is one of those that have gfx11's names, for {@code was=} */
    Row(Line line, Formats formats, boolean renamed) {
        this.line = line;
        key = line.word(0);
        mnemonic = key;
        signature = line.word(1);
        for (String word : line.from(2)) {
            int equals = word.indexOf('=');
            String name = equals < 0 ? word : word.substring(0, equals);
            String value = equals < 0 ? "" : word.substring(equals + 1);
            if (name.equals("name") || (name.equals("was") && !renamed)) {
                mnemonic = value;
            } else if (name.equals("alias") || name.equals("was")) {
                aliases.add(value);
            } else if (name.equals("is")) {
                signature = value;
            } else if (name.startsWith("-")) {
                refused.add(known(name.substring(1), formats));
            } else if (equals >= 0 && formats.has(name)) {
                if (!format.isEmpty()) {
                    throw line.error("two opcodes hold for one instruction set");
                }
                format = name;
                number = Integer.parseInt(value);
                tags.put(name, "");
            } else {
                tags.put(known(name, formats), value);
            }
        }
    }

    private String known(String flag, Formats formats) {
        if (!formats.asksAbout(flag) && !OpcodeDraft.hasMeaning(flag) && !KeyWriter.isRelation(flag)) {
            throw line.error("no format asks about '" + flag + "'");
        }
        return flag;
    }

    void imply(String flag) {
        String[] parts = flag.split("=", -1);
        if (!refused.contains(parts[0])) {
            tags.putIfAbsent(parts[0], parts.length > 1 ? parts[1] : "");
        }
    }

    boolean has(String tag) {
        return tags.containsKey(tag);
    }

    int value(String tag, int otherwise) {
        String value = tags.get(tag);
        return value == null ? otherwise : Integer.parseInt(value);
    }

    /** Gives the signature's operands the roles that a format lists, such as {@code DST,SDST<SRC0,SRC1}. */
    void assignRoles(String roles) {
        for (int side = 0; side < 2; side++) {
            String[] names = roles.split("<", -1)[side].split(",", -1);
            String[] types = signature.split("<", -1)[side].split(",", -1);
            if (types.length > names.length) {
                throw line.error("the format has only the operands " + roles);
            }
            for (int i = 0; i < types.length; i++) {
                if (!types[i].isEmpty() && !types[i].equals("_")) {
                    boolean tied = types[i].equals("acc");
                    add(Role.valueOf(names[i]), tied ? accumulator() : OperandType.parse(types[i]));
                }
            }
        }
        tagIf("carry", has("DST") && has("SDST"));
    }

    private OperandType accumulator() {
        OperandType destination = operands.get(Role.DST);
        if (destination == null) {
            throw line.error("an accumulator needs a destination");
        }
        return destination.asAccumulator();
    }

    private void add(Role role, OperandType operand) {
        operands.put(role, operand);
        boolean mask = operand.type() == ValueType.LANE_MASK;
        tagIf(role.name(), true);
        tagIf(role + ".float", operand.type().isFloat());
        tagIf(role + ".mask", mask);
        tagIf(role + ".tied", operand.tied());
        tagIf("half", operand.type().isHalf());
        tagIf("wide", operand.wave32Dwords() > 1);
        tagIf("literal", operand.isLiteral());
    }

    private void tagIf(String tag, boolean condition) {
        if (condition) {
            tags.put(tag, "");
        }
    }
}
