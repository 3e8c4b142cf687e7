package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Builder;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Placement;
import dev.wavesmith.compiler.graph.translate.InstructionChoice.Bit;
import dev.wavesmith.compiler.graph.translate.InstructionChoice.Operand;
import dev.wavesmith.compiler.graph.translate.InstructionChoice.Other;
import dev.wavesmith.compiler.graph.translate.InstructionChoice.Place;
import dev.wavesmith.compiler.graph.translate.InstructionChoice.Use;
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

/** Translates an intrinsic by the first of its {@link Intrinsic#lowerings} that suits the call and the target. */
final class TabledIntrinsics {

    private final Translation in;
    private final Builder build;

    TabledIntrinsics(Translation in) {
        this.in = in;
        build = in.build;
    }

    Node translate(IntrinsicCall call) {
        List<InstructionChoice> rows = InstructionChoice.of(call);
        boolean exists = false;
        for (InstructionChoice row : rows) {
            Opcode opcode = in.machine.named(row.key().replace("$", precision(call)));
            if (opcode != null && opcode.is(Trait.WITHDRAWN)) {
                continue;
            }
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

    private static boolean hasZeros(InstructionChoice row, IntrinsicCall call) {
        for (int i = 0; i < call.count(); i++) {
            if (row.arguments().get(i) == Other.ZERO && !call.argument(i).is(0)) {
                return false;
            }
        }
        return true;
    }

    private static String precision(IntrinsicCall call) {
        IrType type = call.count() > 0 && !call.type(0).isPointer() ? call.type(0) : call.type();
        return switch (type.kind()) {
            case HALF -> "f16";
            case BFLOAT -> "bf16";
            case FLOAT -> "f32";
            case DOUBLE -> "f64";
            default -> "";
        };
    }

    private static boolean givesResult(InstructionChoice row, Opcode opcode, IntrinsicCall call) {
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

    private Node emit(InstructionChoice row, Opcode opcode, IntrinsicCall call) {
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
        for (Use use : row.arguments()) {
            dwords += use instanceof Operand operand
                            && operand.isUpdated()
                            && (operand.role() == Role.SRC0 || operand.role() == Role.ADDR)
                    ? 1
                    : 0;
        }
        if (call.count() > 0 && row.arguments().get(0) instanceof InstructionChoice.Address address) {
            return emission.access(call.type(0).addressSpace(), call.argument(0), address.bytes(), dwords);
        }
        return effect.compareTo(Effect.READS) >= 0 ? emission.effect(dwords) : emission.value(dwords);
    }

    /** Modifiers come first, since they can change the size of an operand. */
    private Emission gather(InstructionChoice row, Opcode opcode, IntrinsicCall call, int dword) {
        Emission emission = new Emission(build, new Instruction(opcode));
        for (InstructionChoice.Setting setting : row.settings()) {
            emission.set(setting.modifier(), setting.value());
        }
        long shift = 0;
        for (int i = 0; i < call.count(); i++) {
            Use use = row.arguments().get(i);
            shift = use instanceof InstructionChoice.Shift part ? call.immediate(i) * part.step() : shift;
            if (use == Other.POLICY) {
                new CachePolicy(in, call.immediate(i)).apply(emission);
            }
            if (shift >= Integer.SIZE
                    || use instanceof InstructionChoice.Constant constant
                            && !place(emission, constant.places(), call.immediate(i, constant.bits()))) {
                throw call.unsupported("with " + call.immediate(i) + " as argument " + (i + 1));
            }
        }
        if (shift != 0 && opcode.has(Modifier.BYTE_SEL)) {
            emission.set(Modifier.BYTE_SEL, shift / Byte.SIZE);
            shift = 0;
        }
        for (int i = 0; i < call.count(); i++) {
            if (row.arguments().get(i) instanceof Operand use) {
                Node value = operand(emission.instruction(), use.role(), call, i, dword);
                value = shift == 0 ? value : build.binary(Op.LSHR, value, shift);
                if (i > 0 && row.arguments().get(i - 1) == Other.NEGATES && call.immediate(i - 1) != 0) {
                    value = negated(value, call.type(i).scalarBits());
                }
                emission = use.isUpdated() ? emission.update(use.role(), value) : emission.read(use.role(), value);
            } else if (row.arguments().get(i) == Other.M0) {
                emission.m0(call.argument(i, 1));
            }
        }
        return emission;
    }

    /** LLVM 22 sets the instruction's {@code neg} bits instead, which the manual says must be clear. */
    private Node negated(Node matrix, int elementBits) {
        Node[] parts = in.integers.parts(matrix);
        for (int i = 0; i < parts.length; i++) {
            parts[i] = build.binary(Op.XOR, parts[i], elementBits == 16 ? Node.HALF_SIGNS : Integer.MIN_VALUE);
        }
        return build.pack(parts);
    }

    private Node operand(Instruction instruction, Role role, IntrinsicCall call, int index, int dword) {
        if (dword >= 0 && (role == Role.DST || role == Role.SRC0)) {
            return build.part(call.argument(index, call.resultDwords()), dword);
        }
        Opcode opcode = instruction.opcode();
        if (role == Role.SRC3
                && opcode.has(Modifier.INDEX_KEY)
                && opcode.operand(role).dwords() == 2) {
            // Clang 22 passes only the first of two registers of indices.
            Node indices = call.argument(index);
            return indices.dwords == 1 ? build.widen(indices, false) : call.argument(index, 2);
        }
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

    /** Returns whether there is room for the value. */
    private static boolean place(Emission emission, List<Place> places, long value) {
        Place place =
                places.get(emission.instruction().opcode().has(places.get(0).modifier()) ? 0 : places.size() - 1);
        if (place.runs().isEmpty()) {
            emission.set(place.modifier(), value);
        }
        for (List<Bit> run : place.runs()) {
            long rest = value;
            for (Bit bit : run) {
                emission.set(
                        bit.modifier(),
                        emission.instruction().get(bit.modifier()) & ~(1 << bit.index()) | (rest & 1) << bit.index());
                rest >>= 1;
            }
            if (rest != 0) {
                return false;
            }
        }
        return true;
    }
}
