package dev.wavesmith.analysis.flow;

import dev.wavesmith.analysis.CodeSection;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Unit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is known of the scalar registers at one point: enough to work out addresses that count from the program counter. Immutable. */
final class Scalars {
    enum Kind {
        NUMBER,
        /** A number that was known before the last branch. */
        TESTED_NUMBER,
        /** The low half of what {@code s_getpc_b64} gave. */
        COUNTER,
        /** That, with a known distance added. */
        ADDRESS,
        /** That, with an unknown distance added. */
        LOST,
        /** Where a call returns to. */
        LINK
    }

    /** @param symbol what the number counts from, if that is outside the section; else empty */
    record Value(Kind kind, int number, String symbol) {
        boolean isNumber() {
            return kind == Kind.NUMBER || kind == Kind.TESTED_NUMBER;
        }

        boolean isPlace() {
            return kind == Kind.COUNTER || kind == Kind.ADDRESS;
        }
    }

    static final Scalars UNKNOWN = new Scalars(Map.of());
    static final Value LOST = new Value(Kind.LOST, 0, "");
    static final Value LINK = new Value(Kind.LINK, 0, "");

    private static final int MOST_VALUES = 32;

    /** A register has one number, or any of several addresses. */
    private final Map<Integer, Set<Value>> registers;

    private Scalars(Map<Integer, Set<Value>> registers) {
        this.registers = registers;
    }

    Set<Value> of(int register) {
        return registers.getOrDefault(register, Set.of());
    }

    /** What holds on either of two paths; this very object if the other adds nothing. */
    Scalars merge(Scalars other) {
        if (other == this || (registers.isEmpty() && other.registers.isEmpty())) {
            return this;
        }
        Map<Integer, Set<Value>> merged = new HashMap<>();
        Set<Integer> known = new HashSet<>(registers.keySet());
        known.addAll(other.registers.keySet());
        for (int register : known) {
            Set<Value> values = new HashSet<>(of(register));
            if (!values.equals(other.of(register))) {
                values.addAll(other.of(register));
                values.removeIf(Value::isNumber);
            }
            if (!values.isEmpty()) {
                merged.put(register, values.size() > MOST_VALUES || values.contains(LOST) ? Set.of(LOST) : values);
            }
        }
        return merged.equals(registers) ? this : new Scalars(merged);
    }

    /** Numbers matter only on their way to a counter, and forgetting the rest keeps loops from being walked again. */
    Scalars pastBranch() {
        if (registers.isEmpty()) {
            return this;
        }
        boolean awaitsDistance =
                registers.values().stream().flatMap(Set::stream).anyMatch(value -> value.kind == Kind.COUNTER);
        Map<Integer, Set<Value>> kept = new HashMap<>();
        registers.forEach((register, values) -> {
            Value first = values.iterator().next();
            if (!first.isNumber()) {
                kept.put(register, values);
            } else if (awaitsDistance) {
                kept.put(register, Set.of(new Value(Kind.TESTED_NUMBER, first.number, first.symbol)));
            }
        });
        return new Scalars(kept);
    }

    /** After an instruction, whose tag is its offset. */
    Scalars after(Instruction instruction, CodeSection section, RegisterList scratch) {
        Set<Value> result = instruction.opcode().unit() == Unit.SALU
                        || instruction.opcode().is(Key.S_CALL_B64)
                        || instruction.opcode().is(Key.S_SWAPPC_B64)
                ? evaluate(instruction, section)
                : Set.of();
        if (registers.isEmpty() && result.isEmpty()) {
            return this;
        }
        Map<Integer, Set<Value>> changed = registers;
        instruction.listRegisters(scratch);
        for (int i = 0; i < scratch.size(); i++) {
            for (int register = scratch.first(i);
                    scratch.isWritten(i) && register < Math.min(scratch.first(i) + scratch.dwords(i), Operands.ZERO);
                    register++) {
                if (changed.containsKey(register)) {
                    changed = changed == registers ? new HashMap<>(registers) : changed;
                    changed.remove(register);
                }
            }
        }
        if (!result.isEmpty()) {
            changed = changed == registers ? new HashMap<>(registers) : changed;
            changed.put(instruction.get(Role.DST), result);
        }
        return changed == registers ? this : new Scalars(changed);
    }

    /** Where a jump or a call through a register may go. */
    Set<Value> destinations(Instruction jump, CodeSection section) {
        if (!jump.opcode().is(Key.S_ADD_PC_I64)) {
            return of(jump.get(Role.SRC0));
        }
        return add(Set.of(new Value(Kind.COUNTER, jump.tag() + jump.size(), "")), source(jump, Role.SRC0, section), 1);
    }

    /** The values that a scalar instruction may leave in its destination's low dword. */
    Set<Value> evaluate(Instruction instruction, CodeSection section) {
        Set<Value> first = source(instruction, Role.SRC0, section);
        Set<Value> second = source(instruction, Role.SRC1, section);
        Set<Value> immediate = Set.of(new Value(Kind.NUMBER, (short) instruction.get(Modifier.IMMEDIATE), ""));
        return switch (instruction.opcode().key()) {
            case S_GETPC_B64 -> Set.of(new Value(Kind.COUNTER, instruction.tag() + instruction.size(), ""));
            case S_CALL_B64, S_SWAPPC_B64 -> Set.of(LINK);
            case S_MOV_B32, S_MOV_B64 -> first;
            case S_MOVK_I32 -> immediate;
            case S_ADDK_I32 -> add(of(instruction.get(Role.DST)), immediate, 1);
            case S_ADD_U32, S_ADD_I32, S_ADD_NC_U64 -> isNumber(first) ? add(second, first, 1) : add(first, second, 1);
            case S_SUB_U32, S_SUB_I32, S_SUB_NC_U64 -> add(first, second, -1);
            case S_ABS_I32 -> isNumber(first) ? magnitude(first.iterator().next()) : Set.of();
            case S_CSELECT_B32, S_CSELECT_B64 ->
                Stream.concat(first.stream(), second.stream())
                        .filter(value -> !value.isNumber())
                        .collect(Collectors.toSet());
            default -> isInSection(first) || isInSection(second) ? lostIfResult(instruction) : Set.of();
        };
    }

    private static Set<Value> lostIfResult(Instruction instruction) {
        return instruction.opcode().has(Role.DST) ? Set.of(LOST) : Set.of();
    }

    /** Behind a test of its sign, a distance is negative wherever its magnitude is taken. */
    private static Set<Value> magnitude(Value value) {
        return Set.of(new Value(
                Kind.NUMBER, value.kind == Kind.TESTED_NUMBER ? -value.number : Math.abs(value.number), value.symbol));
    }

    private static boolean isNumber(Set<Value> values) {
        return values.size() == 1 && values.iterator().next().isNumber();
    }

    private static boolean isInSection(Set<Value> values) {
        for (Value value : values) {
            if (!value.isNumber() && value.symbol.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private static Set<Value> add(Set<Value> bases, Set<Value> distances, int sign) {
        if (!isNumber(distances)) {
            return isInSection(bases) || isInSection(distances) ? Set.of(LOST) : Set.of();
        }
        Value distance = distances.iterator().next();
        Set<Value> sums = new HashSet<>();
        for (Value base : bases) {
            Kind kind = base.isNumber() ? Kind.NUMBER : Kind.ADDRESS;
            sums.add(
                    base.isNumber() || base.isPlace()
                            ? new Value(
                                    kind,
                                    base.number + sign * distance.number,
                                    base.symbol.isEmpty() ? distance.symbol : base.symbol)
                            : LOST);
        }
        return sums;
    }

    private Set<Value> source(Instruction instruction, Role role, CodeSection section) {
        int operand = instruction.get(role);
        if (Operands.isLiteral(operand)) {
            int bytes = operand == Operands.LITERAL ? 4 : 8;
            CodeSection.Relocated relocated = section.relocated(instruction.tag() + instruction.size() - bytes);
            return Set.of(
                    relocated == null
                            ? new Value(Kind.NUMBER, instruction.literal(), "")
                            : new Value(Kind.NUMBER, relocated.distance(), relocated.symbol()));
        }
        if (operand >= Operands.ZERO && operand <= Operands.integer(-16)) {
            int number = operand <= Operands.integer(64) ? operand - Operands.ZERO : Operands.integer(64) - operand;
            return Set.of(new Value(Kind.NUMBER, number, ""));
        }
        return of(operand);
    }
}
