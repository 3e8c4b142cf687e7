package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Integer arithmetic on values that all lanes share. */
final class ScalarAlu {
    private static final Key[] SHIFT_AND_ADD = {
        Key.S_LSHL1_ADD_U32, Key.S_LSHL2_ADD_U32, Key.S_LSHL3_ADD_U32, Key.S_LSHL4_ADD_U32
    };

    private final Selection selection;

    ScalarAlu(Selection selection) {
        this.selection = selection;
    }

    /** An instruction with these sources, which has yet to be given a destination and emitted. */
    Draft draft(Opcode opcode, Node... sources) {
        Draft draft = new Draft(opcode);
        for (int i = 0; i < sources.length; i++) {
            source(draft, Role.source(i), sources[i]);
        }
        return draft;
    }

    Draft source(Draft draft, Role role, Node source) {
        if (source.op == Op.UNDEFINED) {
            return draft.set(role, Operands.ZERO);
        }
        if (Selection.isTrapRegister(source)) {
            return draft.set(role, (int) source.immediate);
        }
        if (source.isConstant()) {
            boolean isWide = selection.dwords(source) == 2;
            boolean literalIsFree = (!isWide || takesWideLiteral(draft, role)) && !draft.hardware.hasLiteral();
            if (literalIsFree || selection.machine.isInline(source.immediate, isWide ? ValueType.I64 : ValueType.I32)) {
                draft.hardware.setConstant(role, source.immediate);
                return draft;
            }
        }
        return draft.use(role, selection.in(Bank.SCALAR, source));
    }

    private static boolean takesWideLiteral(Draft draft, Role role) {
        Opcode opcode = draft.hardware.opcode();
        return opcode.set().hasOperand(Operands.LITERAL64)
                && opcode.operand(role).type() == ValueType.I64
                && opcode.operand(role).accepts(Operands.LITERAL64);
    }

    private void emit(Key key, int[] result, Node... sources) {
        selection.emit(draft(selection.machine.opcode(key), sources).def(Role.DST, result));
    }

    private Node constant(long value) {
        return selection.graph.constant(1, value);
    }

    void select(Node node) {
        boolean wide = node.dwords == 2;
        if (!wide && node.op.isCommutative() && (fuse(node, node.a(), node.b()) || fuse(node, node.b(), node.a()))) {
            return;
        }
        switch (node.op) {
            case ADD, SUB -> {
                if (wide) {
                    addWide(node);
                } else {
                    emit(node.op == Op.ADD ? Key.S_ADD_I32 : Key.S_SUB_I32, selection.result(node), node.inputs);
                }
            }
            case MUL_WIDE_UNSIGNED, MUL_WIDE_SIGNED -> {
                int[] result = selection.result(node);
                emit(Key.S_MUL_I32, new int[] {result[0]}, node.inputs);
                emit(
                        node.op == Op.MUL_WIDE_SIGNED ? Key.S_MUL_HI_I32 : Key.S_MUL_HI_U32,
                        new int[] {result[1]},
                        node.inputs);
            }
            case FIELD_UNSIGNED -> emit(Key.S_BFE_U32, selection.result(node), node.a(), constant(node.immediate));
            case FIELD_SIGNED -> emit(Key.S_BFE_I32, selection.result(node), node.a(), constant(node.immediate));
            case FUNNEL_RIGHT -> funnel(node);
            default -> emit(key(node.op, wide), selection.result(node), node.inputs);
        }
    }

    /** Selects one instruction for a node and its input {@code inner}, if there is one. */
    private boolean fuse(Node outer, Node inner, Node other) {
        if (outer.op == Op.OR && packsHalves(outer, inner, other)) {
            return true;
        }
        Key key = inner.inputs.length == 2 && inner.uses == 1 ? fusedKey(outer.op, inner, other) : null;
        if (key == null || !selection.machine.has(key)) {
            return false;
        }
        int[] result = selection.result(outer);
        switch (inner.op) {
            case XOR -> emit(key, result, other, inner.a());
            case SUB -> emit(key, result, other);

            default -> emit(key, result, inner.a(), other);
        }
        return true;
    }

    private boolean packsHalves(Node outer, Node low, Node high) {
        boolean lowIsLow = low.op == Op.AND && low.b().is(0xffff);
        boolean highIsLow = high.op == Op.SHL && high.b().is(16);
        if (!lowIsLow && !(low.op == Op.LSHR && low.b().is(16))
                || !highIsLow && !(high.op == Op.AND && high.b().is(0xffff0000))) {
            return false;
        }
        Key key = lowIsLow
                ? (highIsLow ? Key.S_PACK_LL_B32_B16 : Key.S_PACK_LH_B32_B16)
                : highIsLow ? Key.S_PACK_HL_B32_B16 : Key.S_PACK_HH_B32_B16;
        if (selection.machine.has(key)) {
            emit(key, selection.result(outer), low.a(), high.a());
        } else if (selection.machine.has(Key.S_PACK_LL_B32_B16)) {
            emit(Key.S_PACK_LL_B32_B16, selection.result(outer), low, high.a());
        } else {
            return false;
        }
        return true;
    }

    private static @Nullable Key fusedKey(Op outer, Node inner, Node other) {
        Node second = inner.b();
        return switch (inner.op) {
            case XOR ->
                !second.is(-1)
                        ? null
                        : outer == Op.AND ? Key.S_AND_NOT1_B32 : outer == Op.OR ? Key.S_OR_NOT1_B32 : null;
            case SUB -> outer == Op.SMAX && inner.a().is(0) && second == other ? Key.S_ABS_I32 : null;
            case SHL ->
                outer == Op.ADD
                                && second.isConstant()
                                && second.immediate >= 1
                                && second.immediate <= SHIFT_AND_ADD.length
                        ? SHIFT_AND_ADD[(int) second.immediate - 1]
                        : null;

            default -> null;
        };
    }

    void bitwise(boolean isXor, int result, Node value, int mask) {
        emit(isXor ? Key.S_XOR_B32 : Key.S_AND_B32, new int[] {result}, value, constant(mask));
    }

    private static Key key(Op op, boolean wide) {
        return switch (op) {
            case SHL -> wide ? Key.S_LSHL_B64 : Key.S_LSHL_B32;
            case LSHR -> wide ? Key.S_LSHR_B64 : Key.S_LSHR_B32;
            case ASHR -> wide ? Key.S_ASHR_I64 : Key.S_ASHR_I32;
            case MUL -> wide ? Key.S_MUL_U64 : Key.S_MUL_I32;
            case MUL_HIGH_UNSIGNED -> Key.S_MUL_HI_U32;
            case MUL_HIGH_SIGNED -> Key.S_MUL_HI_I32;
            case AND -> Key.S_AND_B32;
            case OR -> Key.S_OR_B32;
            case XOR -> Key.S_XOR_B32;
            case SMIN -> Key.S_MIN_I32;
            case SMAX -> Key.S_MAX_I32;
            case UMIN -> Key.S_MIN_U32;
            case UMAX -> Key.S_MAX_U32;
            case COUNT_ONES -> Key.S_BCNT1_I32_B32;
            case LEADING_ZEROS -> Key.S_CLZ_I32_U32;
            case TRAILING_ZEROS -> Key.S_CTZ_I32_B32;
            case REVERSE_BITS -> Key.S_BREV_B32;
            default -> throw new IllegalStateException(op + " has no scalar form");
        };
    }

    /** Both halves get their sources first, so that nothing comes between the carry's writer and its reader. */
    private void addWide(Node node) {
        boolean adds = node.op == Op.ADD;
        int[] result = selection.result(node);
        Key whole = adds ? Key.S_ADD_NC_U64 : Key.S_SUB_NC_U64;
        if (selection.machine.has(whole) && isPair(node.a()) && isPair(node.b())) {
            emit(whole, result, node.inputs);
            return;
        }
        Draft low = half(adds ? Key.S_ADD_U32 : Key.S_SUB_U32, node, 0).def(Role.DST, new int[] {result[0]});
        Draft high = half(adds ? Key.S_ADDC_U32 : Key.S_SUBB_U32, node, 1).def(Role.DST, new int[] {result[1]});
        selection.emit(low);
        selection.emit(high);
    }

    /** Whether the value is an operand as it stands, with no move to put it together. */
    private boolean isPair(Node node) {
        return node.isConstant()
                ? selection.machine.has(Feature.LITERAL64) || selection.machine.isInline(node.immediate, ValueType.I64)
                : node.op != Op.PACK || !node.a().isFloating() && !node.b().isFloating();
    }

    private Draft half(Key key, Node node, int index) {
        return draft(selection.machine.opcode(key), selection.part(node.a(), index), selection.part(node.b(), index));
    }

    private void funnel(Node node) {
        Node pair = selection.graph.newNode(Op.PACK, 2, new Node[] {node.b(), node.a()}, node.block);
        Draft shift = draft(selection.machine.opcode(Key.S_LSHR_B64), pair);
        if (node.c().isConstant()) {
            source(shift, Role.SRC1, constant(node.c().immediate & 31));
        } else {
            int[] amount = selection.registers.create(Bank.SCALAR, 1);
            emit(Key.S_AND_B32, amount, node.c(), constant(31));
            shift.use(Role.SRC1, amount);
        }
        int[] shifted = selection.registers.create(Bank.SCALAR, 2);
        selection.emit(shift.def(Role.DST, shifted));
        selection.bind(node, shifted[0]);
    }

    void floatOperation(Node node) {
        Opcode opcode = selection.machine.opcode(
                Objects.requireNonNull(node.detail(Opcode.class).key().onScalarUnit()));
        int[] result = selection.result(node);
        if (opcode.isTied(Role.SRC2)) {
            Draft draft = draft(opcode, node.a(), node.b());
            selection.copy(result, node.c());
            selection.emit(draft.useImplicitly(result).def(Role.DST, result));
        } else {
            selection.emit(draft(opcode, node.inputs).def(Role.DST, result));
        }
    }
}
