package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Placement;
import dev.wavesmith.compiler.graph.translate.IntrinsicTable.Kind;
import dev.wavesmith.compiler.graph.translate.IntrinsicTable.Row;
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

/** Translates an intrinsic by the first of its rows in {@link IntrinsicTable} that suits the call and the target. */
final class TabledIntrinsics {
    private static final String SHIFT = "shift";

    private final Translation in;
    private final Builder build;

    TabledIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    Node translate(IntrinsicCall call) {
        List<Row> rows = IntrinsicTable.find(withoutScalarType(call.name));
        boolean exists = false;
        for (Row row : rows) {
            Opcode opcode = in.machine.named(row.key().replace("$", precision(call)));
            exists |= opcode != null;
            if (opcode != null && row.arguments().size() == call.count() && givesResult(row, opcode, call)) {
                return row.kind() == Kind.PURE ? pure(opcode, call) : emit(row, opcode, call);
            }
        }
        if (rows.isEmpty()) {
            throw Intrinsics.unsupported(call.instruction);
        }
        throw exists ? call.unsupported("with these types") : call.unavailable();
    }

    /** In wave64 a matrix can be a lone dword, whose type cannot be told from those that are part of a name. */
    private static String withoutScalarType(String name) {
        return name.contains("wmma") && name.endsWith(".i32")
                ? withoutScalarType(name.substring(0, name.length() - 4))
                : name;
    }

    private static String precision(IntrinsicCall call) {
        IrType type = call.count() > 0 && !call.type(0).isPointer() ? call.type(0) : call.type();
        return type == IrType.HALF ? "f16" : type == IrType.FLOAT ? "f32" : type == IrType.DOUBLE ? "f64" : "";
    }

    private static boolean givesResult(Row row, Opcode opcode, IntrinsicCall call) {
        if (!opcode.has(Role.DST)) {
            return call.type() == (opcode.has(Role.SDST) ? IrType.I1 : IrType.VOID);
        }
        return row.kind() == Kind.DWORDS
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
        if (row.kind() == Kind.DWORDS) {
            Node[] parts = new Node[call.resultDwords()];
            for (int i = 0; i < parts.length; i++) {
                parts[i] = gather(row, opcode, call, i).value(1);
            }
            return build.pack(parts);
        }
        Emission emission = gather(row, opcode, call, -1);
        if (row.kind() == Kind.VALUE && opcode.unit() == Unit.VALU) {
            emission.placed(Placement.VECTOR);
        }
        int dwords = opcode.has(Role.DST) ? opcode.operand(Role.DST).dwords() : 0;
        dwords += row.arguments().contains("+src0") || row.arguments().contains("+addr") ? 1 : 0;
        return row.kind() == Kind.MEMORY || row.kind() == Kind.EFFECT
                ? emission.effect(dwords)
                : emission.value(dwords);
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
                shift = (int) call.immediate(i) * Integer.parseInt(word.substring(SHIFT.length()));
            } else if (role(word) == null && !word.equals("m0")) {
                setModifier(emission, word, call, i);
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
        if (!opcode.is(Trait.MATRIX) || role != Role.SRC0 && role != Role.SRC1) {
            return call.argument(index, opcode.operand(role).dwords());
        }
        // A matrix of narrow elements may come in a vector that is longer than it needs.
        int dwords = instruction.copy().set(role, Operands.VGPR0).dwords(role);
        Node[] parts = in.integers.parts(call.argument(index));
        if (parts.length < dwords) {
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

    private static void setModifier(Emission emission, String word, IntrinsicCall call, int index) {
        int bar = word.indexOf('|');
        if (bar >= 0) {
            boolean hasFirst = emission.instruction().opcode().has(modifier(word.substring(0, bar)));
            setModifier(emission, hasFirst ? word.substring(0, bar) : word.substring(bar + 1), call, index);
        } else if (word.indexOf('.') < 0) {
            emission.set(modifier(word), call.immediate(index));
        } else {
            for (String bits : word.split("&", -1)) {
                if (scatter(emission, bits, call.immediate(index)) != 0) {
                    throw call.unsupported("with " + call.immediate(index) + " as argument " + (index + 1));
                }
            }
        }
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
