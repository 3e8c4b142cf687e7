package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/** Lets a vector instruction pick bytes and halves from its sources itself, in the SDWA encoding. */
final class SubDwords {
    private static final int FIRST_WORD = 4;
    private static final int WHOLE = 6;
    private static final Modifier[] SELECTIONS = {Modifier.SRC0_SEL, Modifier.SRC1_SEL};

    private final Selection selection;
    private final Machine machine;

    SubDwords(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
    }

    /** The instruction with its sources, or null if it would save nothing. */
    @Nullable
    Draft draft(Opcode wide, Node[] sources) {
        if (sources.length > 2 || !machine.has(Feature.SDWA)) {
            return null;
        }
        boolean picksAny = false;
        int scalars = 0;
        for (int i = 0; i < sources.length; i++) {
            ValueType type = wide.operand(Role.source(i)).type();
            Node source = withoutSign(sources[i], type);
            picksAny |= part(source, type) != WHOLE;
            if (source.dwords != 1 || source.isConstant() && !machine.isInline(source.immediate, type)) {
                return null;
            }
            scalars += selection.isInVectorRegisters(source) ? 0 : 1;
        }
        Opcode opcode =
                picksAny && (scalars == 0 || machine.has(Feature.SDWA_SCALAR)) ? encoding(wide, sources.length) : null;
        if (opcode == null) {
            return null;
        }
        Draft draft = new Draft(opcode);
        if (opcode.has(Modifier.DST_UNUSED)) {
            draft.set(Modifier.DST_UNUSED, 0);
        }
        VectorOperands operands = new VectorOperands(selection, draft);
        for (int i = 0; i < sources.length; i++) {
            add(draft, operands, i, sources[i]);
        }
        return draft;
    }

    private @Nullable Opcode encoding(Opcode wide, int sources) {
        if (wide.is(Trait.COMPARE)) {
            // At first the result could only go to VCC.
            return machine.has(Feature.SDWA_SCALAR) ? wide.in(Encoding.VOPC_SDWA) : null;
        }
        return wide.in(sources == 1 ? Encoding.VOP1_SDWA : Encoding.VOP2_SDWA);
    }

    private void add(Draft draft, VectorOperands operands, int index, Node value) {
        Role role = Role.source(index);
        ValueType type = draft.hardware.opcode().operand(role).type();
        Node source = type.isFloat() ? operands.stripSign(role, type.elementBits(), value) : value;
        int part = part(source, type);
        if (part != WHOLE) {
            draft.set(SELECTIONS[index], part);
            if (!type.isHalf() && (source.op == Op.ASHR || source.op == Op.FIELD_SIGNED)) {
                operands.setBit(Modifier.SEXT, 1 << index);
            }
        }
        operands.addPlain(role, part == WHOLE ? source : source.a());
    }

    private static Node withoutSign(Node value, ValueType type) {
        Node source = value;
        while (type.isFloat() && (source.op == Op.FLOAT_NEGATE || source.op == Op.FLOAT_ABSOLUTE)) {
            source = source.a();
        }
        return source;
    }

    /** Which byte or half of its first input the node is. */
    private int part(Node node, ValueType type) {
        if (!node.vector || node.dwords != 1 || node.block.loop != selection.block().loop) {
            return WHOLE;
        }
        int offset;
        int width;
        if (node.op == Op.FIELD_UNSIGNED || node.op == Op.FIELD_SIGNED) {
            offset = node.fieldOffset();
            width = node.fieldWidth();
        } else if (node.isWithConstant(Op.LSHR) || node.isWithConstant(Op.ASHR)) {
            offset = (int) node.b().immediate;
            width = 32 - offset;
        } else if (node.isWithConstant(Op.AND) && (node.b().is(0xff) || node.b().is(0xffff))) {
            offset = 0;
            width = Long.bitCount(node.b().immediate);
        } else {
            return WHOLE;
        }
        if (!selection.isInVectorRegisters(node.a())) {
            return WHOLE;
        }
        if (width == 16 && offset % 16 == 0 && (type == ValueType.I32 || type.isHalf())) {
            return FIRST_WORD + offset / 16;
        }
        return width == 8 && offset % 8 == 0 && type == ValueType.I32 ? offset / 8 : WHOLE;
    }
}
