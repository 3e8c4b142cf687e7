package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.ByteSources;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Encoding;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;

/**
 * Gives one vector instruction its sources in the cheapest legal form: with modifiers folded in, as inline constants,
 * over the constant bus while it has room, and otherwise in VGPRs.
 */
final class VectorOperands {
    private static final int DEEPEST_HALF = 3;

    private final Selection selection;
    private final Machine machine;
    private final Draft draft;
    private final Opcode opcode;
    private int busRoom;
    private int scalarOnBus = MachineInstruction.UNDEFINED;

    VectorOperands(Selection selection, Draft draft) {
        this.selection = selection;
        this.machine = selection.machine;
        this.draft = draft;
        opcode = draft.hardware.opcode();
        busRoom = opcode.is(Trait.ONE_SCALAR_SOURCE) ? 1 : machine.constantBusLimit();
        busRoom -= opcode.readsImplicitly(Operands.M0) ? 1 : 0;
    }

    /** Takes room on the bus for a lane mask; call it before adding the other sources. */
    void reserveMask() {
        busRoom--;
    }

    void add(Role role, Node value) {
        Field field = opcode.operand(role);
        boolean isPair = field.type() == ValueType.PACKED_F32;
        Node source = isPair ? foldPair(role, value) : foldModifiers(role, field, value);
        if (isPair && source.dwords == 1) {
            draft.hardware.set(role, opcode.set().inlineConstant(source.immediate, ValueType.F32));
        } else if (isPair && machine.has(Feature.ONE_SCALAR_FOR_PAIRS) && !selection.isInVectorRegisters(source)) {
            addScalarPair(role, source);
        } else {
            addPlain(role, source);
        }
    }

    /** Two scalars that differ need VGPRs. */
    private void addScalarPair(Role role, Node pair) {
        int forLow = draft.hardware.get(Modifier.OP_SEL) >> role.sourceIndex() & 1;
        int forHigh = draft.hardware.get(Modifier.OP_SEL_HI) >> role.sourceIndex() & 1;
        Node single = selection.part(pair, forLow);
        Node first = packed(pair, single, selection.graph.undefined(1));
        if (forLow == forHigh && single.isConstant() && takesAsConstant(opcode.operand(role), single)) {
            clearHalves(role);
            draft.hardware.setConstant(role, single.immediate);
        } else if (forLow == forHigh && takesAsScalar(first)) {
            clearHalves(role);
            draft.use(role, selection.in(Bank.SCALAR, first));
        } else {
            draft.use(role, selection.in(Bank.VECTOR, pair));
        }
    }

    private void clearHalves(Role role) {
        draft.set(Modifier.OP_SEL, draft.hardware.get(Modifier.OP_SEL) & ~(1 << role.sourceIndex()));
        selectHalves(role, 0, 0);
    }

    /** A source of {@code v_fma_mix_f32}, which may be either half of a dword, converted. */
    void addMixed(Role role, Node value) {
        int bit = 1 << role.sourceIndex();
        Node source = stripSign(role, 32, value);
        boolean takesBfloats = opcode.operand(role).type() == ValueType.BF16;
        if (takesBfloats && source.isWidenedBfloat() && source.op == Op.AND) {
            source = source.a();
            setBit(Modifier.OP_SEL_HI, bit);
            setBit(Modifier.OP_SEL, bit);
        } else if (takesBfloats ? source.isWidenedBfloat() : VectorAlu.isHalfToSingle(source)) {
            source = source == value ? stripSign(role, 16, source.a()) : source.a();
            setBit(Modifier.OP_SEL_HI, bit);
            if (source.op == Op.LSHR && source.b().is(16)) {
                source = source.a();
                setBit(Modifier.OP_SEL, bit);
            }
        }
        // Whether a constant would be read as a half or a float varies, so only zero is inline.
        if (source.is(Integer.MIN_VALUE) && source == value) {
            setBit(Modifier.NEG, bit);
            draft.set(role, Operands.ZERO);
        } else if (source.isConstant() && !source.is(0)) {
            draft.use(role, selection.in(busRoom-- > 0 ? Bank.SCALAR : Bank.VECTOR, source));
        } else {
            addPlain(role, source);
        }
    }

    /** A source as it is, with no modifier. */
    void addPlain(Role role, Node source) {
        Field field = opcode.operand(role);
        boolean takesConstants = field.dwords() <= 2 && field.type() != ValueType.I16 && field.accepts(Operands.ZERO);
        if (source.op == Op.UNDEFINED && takesConstants) {
            draft.set(role, Operands.ZERO);
        } else if (source.isConstant() && takesConstants && takesAsConstant(field, source)) {
            draft.hardware.setConstant(role, source.immediate);
        } else if (!selection.isInVectorRegisters(source) && field.accepts(Operands.SGPR0) && takesAsScalar(source)) {
            if (Selection.isTrapRegister(source)) {
                draft.set(role, (int) source.immediate);
            } else {
                draft.use(role, selection.in(Bank.SCALAR, source));
            }
        } else {
            draft.use(role, selection.in(Bank.VECTOR, source));
        }
    }

    private boolean takesAsConstant(Field field, Node constant) {
        if (machine.isInline(constant.immediate, field.type())) {
            // What an inline constant puts in the upper element differs between generations. Of a bfloat, LLVM and the
            // manual disagree on the half that holds it.
            return !field.type().isPacked() && field.type() != ValueType.BF16 || constant.is(0);
        }
        // The literal of a double is its high half.
        boolean fits = constant.dwords == 1
                || field.type() == ValueType.F64 && (int) constant.immediate == 0
                || field.type() == ValueType.I64 && constant.fitsUnsigned(31) && machine.has(Feature.LITERAL64);
        if (fits && busRoom > 0 && !draft.hardware.hasLiteral() && field.accepts(Operands.LITERAL)) {
            busRoom--;
            return true;
        }
        return false;
    }

    private boolean takesAsScalar(Node source) {
        int register = source.dwords == 1 ? selection.register(source, 0) : MachineInstruction.CONSTANT;
        if (register >= 0 && register == scalarOnBus) {
            return true;
        }
        scalarOnBus = busRoom > 0 ? register : scalarOnBus;
        return busRoom-- > 0;
    }

    private Node foldModifiers(Role role, Field field, Node value) {
        ValueType type = field.type();
        if (type.isPacked()) {
            return opcode.is(Trait.PACKED) ? foldHalves(role, type, value) : value;
        }
        // A choice moves bits, but can change the sign of a float on the way.
        boolean isChoice = opcode.is(Key.V_CNDMASK_B32);
        Node source = type.isFloat() || isChoice ? stripSign(role, type.elementBits(), value) : value;
        int bit = 1 << Math.max(0, role.sourceIndex());
        if (type.isHalf() && isHighHalf(source) && selectsHalves(field) && opcode.accepts(Modifier.OP_SEL, bit)) {
            setBit(Modifier.OP_SEL, bit);
            return source.a();
        }
        return source;
    }

    private boolean isHighHalf(Node node) {
        return node.op == Op.LSHR && node.dwords == 1 && node.b().is(16) && selection.isInVectorRegisters(node.a());
    }

    /** Some instructions give the same bits other meanings, and assembly can name a half register only in true16 mode. */
    private boolean selectsHalves(Field field) {
        return opcode.encoding() == Encoding.VOP3
                && (!field.isHalfRegister() || machine.target().true16())
                && !opcode.is(Trait.WHOLE_REGISTER_OP_SEL)
                && !opcode.is(Trait.DOT)
                && !opcode.is(Trait.STOCHASTIC)
                && !opcode.is(Trait.SCALING);
    }

    /** Each half of a packed instruction's result can read either half of a source, and negate it. */
    private Node foldHalves(Role role, ValueType type, Node value) {
        int bit = 1 << role.sourceIndex();
        Node source = value;
        if (type.isFloat() && source.op == Op.XOR && source.b().is(Node.HALF_SIGNS)) {
            setBit(Modifier.NEG, bit);
            setBit(Modifier.NEG_HI, bit);
            source = source.a();
        }
        ByteSources bytes = ByteSources.movesBytes(source) ? ByteSources.of(source, DEEPEST_HALF) : null;
        Node whole = bytes == null ? null : bytes.low();
        if (bytes == null || whole == null || whole.isFloating() || bytes.half(0) < 0 || bytes.half(1) < 0) {
            return source;
        }
        selectHalves(role, bytes.half(0), bytes.half(1));
        return whole;
    }

    Node stripSign(Role role, int bits, Node value) {
        int bit = 1 << Math.max(0, role.sourceIndex());
        Node source = value;
        if (source.op == Op.FLOAT_NEGATE && source.immediate == bits && opcode.accepts(Modifier.NEG, bit)) {
            setBit(Modifier.NEG, bit);
            source = source.a();
        }
        if (source.op == Op.FLOAT_ABSOLUTE && source.immediate == bits && opcode.accepts(Modifier.ABS, bit)) {
            setBit(Modifier.ABS, bit);
            source = source.a();
        }
        return source;
    }

    /** Each of the two results can read either dword of an aligned pair, whatever is in the other. */
    private Node foldPair(Role role, Node value) {
        if (value.op != Op.PACK && !value.isConstant()) {
            return value;
        }
        Node low = selection.part(value, 0);
        Node high = selection.part(value, 1);
        if (isNegatedSingle(low) || isNegatedSingle(high)) {
            int bit = 1 << role.sourceIndex();
            setBit(Modifier.NEG, isNegatedSingle(low) ? bit : 0);
            setBit(Modifier.NEG_HI, isNegatedSingle(high) ? bit : 0);
            return foldPair(
                    role, packed(value, isNegatedSingle(low) ? low.a() : low, isNegatedSingle(high) ? high.a() : high));
        }
        int pair = pairOf(low);
        if (pair >= 0 && pair == pairOf(high) && low.a() == high.a()) {
            selectHalves(role, (int) low.immediate % 2, (int) high.immediate % 2);
            return packed(value, selection.part(low.a(), pair), selection.part(low.a(), pair + 1));
        }
        if (low != high && high.op != Op.UNDEFINED) {
            return value;
        }
        selectHalves(role, 0, 0);
        return low.isConstant() && machine.isInline(low.immediate, ValueType.F32)
                ? low
                : packed(value, low, selection.graph.undefined(1));
    }

    private static boolean isNegatedSingle(Node node) {
        return node.op == Op.FLOAT_NEGATE && node.immediate == 32;
    }

    /** The first dword of the aligned pair of a wider value that the node is part of, or -1. */
    private static int pairOf(Node dword) {
        return dword.op == Op.PART && (dword.immediate | 1) < dword.a().dwords ? (int) dword.immediate & -2 : -1;
    }

    private Node packed(Node original, Node low, Node high) {
        return selection.graph.newNode(Op.PACK, 2, new Node[] {low, high}, original.block);
    }

    private void selectHalves(Role role, int forLow, int forHigh) {
        int bit = 1 << role.sourceIndex();
        setBit(Modifier.OP_SEL, forLow * bit);
        draft.set(Modifier.OP_SEL_HI, draft.hardware.get(Modifier.OP_SEL_HI) & ~bit | forHigh * bit);
    }

    void setBit(Modifier modifier, int bit) {
        draft.set(modifier, draft.hardware.get(modifier) | bit);
    }
}
