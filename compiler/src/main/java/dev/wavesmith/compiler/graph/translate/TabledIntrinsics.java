package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Placement;
import dev.wavesmith.ir.Intrinsic.Effect;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Translates an intrinsic by the first of its {@link Intrinsic#lowerings} that suits the call and the target. */
final class TabledIntrinsics {
    private static final String SHIFT = "shift";

    /**
     * One way to translate an intrinsic.
     *
     * @param isPlain whether it is vector arithmetic with sources only
     * @param repeats whether the instruction runs once for each dword of the value
     * @param arguments where each of the call's arguments goes
     * @param settings modifiers with fixed values
     */
    private record Row(boolean isPlain, boolean repeats, String key, List<String> arguments, List<String> settings) {
        static Row of(List<String> words) {
            boolean isPlain = words.get(0).equals("plain");
            boolean repeats = words.get(0).equals("each");
            int key = isPlain || repeats ? 1 : 0;
            int end = words.size();
            while (words.get(end - 1).contains("=")) {
                end--;
            }
            return new Row(
                    isPlain, repeats, words.get(key), words.subList(key + 1, end), words.subList(end, words.size()));
        }
    }

    private final Translation in;
    private final Builder build;

    TabledIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    Node translate(IntrinsicCall call) {
        List<List<String>> rows = call.instruction.intrinsicDefinition().lowerings();
        boolean exists = false;
        for (List<String> words : rows) {
            Row row = Row.of(words);
            Opcode opcode = in.machine.named(row.key().replace("$", precision(call)));
            exists |= opcode != null;
            if (opcode != null && hasZeros(row, call) && givesResult(row, opcode, call)) {
                return row.isPlain() ? pure(opcode, call) : emit(row, opcode, call);
            }
        }
        if (rows.isEmpty()) {
            throw Intrinsics.unsupported(call.instruction);
        }
        throw exists ? call.unsupported("with these types") : call.unavailable();
    }

    private static boolean hasZeros(Row row, IntrinsicCall call) {
        for (int i = 0; i < call.count(); i++) {
            if (row.arguments().get(i).equals("zero") && !call.argument(i).is(0)) {
                return false;
            }
        }
        return true;
    }

    private static String precision(IntrinsicCall call) {
        IrType type = call.count() > 0 && !call.type(0).isPointer() ? call.type(0) : call.type();
        return type == IrType.HALF ? "f16" : type == IrType.FLOAT ? "f32" : type == IrType.DOUBLE ? "f64" : "";
    }

    private static boolean givesResult(Row row, Opcode opcode, IntrinsicCall call) {
        if (!opcode.has(Role.DST)) {
            return call.type() == (opcode.has(Role.SDST) ? IrType.I1 : IrType.VOID);
        }
        return row.repeats()
                || call.type().isStruct()
                || opcode.operand(Role.DST).dwords() == call.resultDwords();
    }

    private Node pure(Opcode opcode, IntrinsicCall call) {
        Node[] sources = new Node[call.count()];
        for (int i = 0; i < sources.length; i++) {
            sources[i] = call.argument(i, opcode.operand(Role.source(i)).dwords());
        }
        return in.floats.vector(opcode, sources);
    }

    private Node emit(Row row, Opcode opcode, IntrinsicCall call) {
        if (row.repeats()) {
            Node[] parts = new Node[call.resultDwords()];
            for (int i = 0; i < parts.length; i++) {
                parts[i] = gather(row, opcode, call, i).value(1);
            }
            return build.pack(parts);
        }
        Emission emission = gather(row, opcode, call, -1);
        Effect effect = call.instruction.intrinsicDefinition().effect();
        if (effect == Effect.PURE && opcode.unit() == Unit.VALU) {
            emission.placed(Placement.VECTOR);
        }
        int dwords = opcode.has(Role.DST) ? opcode.operand(Role.DST).dwords() : 0;
        dwords += row.arguments().contains("+src0") || row.arguments().contains("+addr") ? 1 : 0;
        return effect.compareTo(Effect.READS) >= 0 ? emission.effect(dwords) : emission.value(dwords);
    }

    /** Modifiers come first, since they can change the size of an operand. */
    private Emission gather(Row row, Opcode opcode, IntrinsicCall call, int dword) {
        Emission emission = new Emission(build, new Instruction(opcode));
        for (String setting : row.settings()) {
            int equals = setting.indexOf('=');
            emission.set(modifier(setting.substring(0, equals)), Integer.parseInt(setting.substring(equals + 1)));
        }
        int shift = 0;
        for (int i = 0; i < call.count(); i++) {
            String word = row.arguments().get(i);
            if (word.startsWith(SHIFT)) {
                long distance = call.immediate(i) * Integer.parseInt(word.substring(SHIFT.length()));
                if (distance >= Integer.SIZE) {
                    throw call.unsupported("with " + call.immediate(i) + " as argument " + (i + 1));
                }
                shift = (int) distance;
            } else if (role(word) == null && !word.equals("m0") && !word.equals("any") && !word.equals("zero")) {
                int colon = word.indexOf(':');
                long value =
                        colon < 0 ? call.immediate(i) : call.immediate(i, Integer.parseInt(word.substring(colon + 1)));
                if (!setModifier(emission, colon < 0 ? word : word.substring(0, colon), value)) {
                    throw call.unsupported("with " + value + " as argument " + (i + 1));
                }
            }
        }
        for (int i = 0; i < call.count(); i++) {
            String word = row.arguments().get(i);
            Role role = role(word);
            if (role != null) {
                Node value = operand(emission.instruction(), role, call, i, dword);
                value = shift == 0 ? value : build.binary(Op.LSHR, value, shift);
                emission = word.startsWith("+") ? emission.update(role, value) : emission.read(role, value);
            } else if (word.equals("m0")) {
                emission.m0(call.argument(i, 1));
            }
        }
        return emission;
    }

    private Node operand(Instruction instruction, Role role, IntrinsicCall call, int index, int dword) {
        if (dword >= 0 && (role == Role.DST || role == Role.SRC0)) {
            return build.part(call.argument(index, call.resultDwords()), dword);
        }
        Opcode opcode = instruction.opcode();
        if (!opcode.is(Trait.MATRIX) || !opcode.hasVariableSizes() || role != Role.SRC0 && role != Role.SRC1) {
            return call.argument(index, opcode.operand(role).dwords());
        }
        // Where a modifier chooses the format, a matrix may come in a vector that is long enough for a wider one.
        int dwords = instruction.copy().set(role, Operands.VGPR0).dwords(role);
        Node[] parts = in.integers.parts(call.argument(index));
        if (parts.length < dwords || parts.length > opcode.operand(role).dwords()) {
            throw call.wrongType(index);
        }
        return build.pack(Arrays.copyOf(parts, dwords));
    }

    private static @Nullable Role role(String word) {
        return switch (word.startsWith("+") ? word.substring(1) : word) {
            case "dst" -> Role.DST;
            case "src0", "src1", "src2", "src3", "src4" -> Role.source(word.charAt(word.length() - 1) - '0');
            case "addr" -> Role.ADDR;
            case "data0" -> Role.DATA0;
            case "data1" -> Role.DATA1;
            default -> null;
        };
    }

    private static Modifier modifier(String word) {
        int dot = word.indexOf('.');
        return Modifier.valueOf((dot < 0 ? word : word.substring(0, dot)).toUpperCase(Locale.ROOT));
    }

    /** Returns whether the listed bits have room for the value. */
    private static boolean setModifier(Emission emission, String word, long value) {
        int bar = word.indexOf('|');
        if (bar >= 0) {
            boolean hasFirst = emission.instruction().opcode().has(modifier(word.substring(0, bar)));
            return setModifier(emission, hasFirst ? word.substring(0, bar) : word.substring(bar + 1), value);
        }
        if (word.indexOf('.') < 0) {
            emission.set(modifier(word), value);
            return true;
        }
        boolean fits = true;
        for (String bits : word.split("&", -1)) {
            fits &= scatter(emission, bits, value) == 0;
        }
        return fits;
    }

    /** Puts a value's bits, lowest first, in the listed bits of modifiers, and returns those that are left over. */
    private static long scatter(Emission emission, String list, long value) {
        Modifier modifier = modifier(list);
        long rest = value;
        for (String place : list.split(",", -1)) {
            modifier = place.indexOf('.') < 0 ? modifier : modifier(place);
            int bit = place.charAt(place.length() - 1) - '0';
            emission.set(modifier, emission.instruction().get(modifier) & ~(1 << bit) | (rest & 1) << bit);
            rest >>= 1;
        }
        return rest;
    }
}
