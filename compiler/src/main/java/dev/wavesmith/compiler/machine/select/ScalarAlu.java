package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.ValueType;
import org.jspecify.annotations.Nullable;

/** Integer arithmetic on values that all lanes share. */
final class ScalarAlu {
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
        if (source.isConstant()) {
            boolean isWide = selection.dwords(source) == 2;
            boolean literalIsFree = !isWide && !draft.hardware.hasLiteral();
            if (literalIsFree || selection.machine.isInline(source.immediate, isWide ? ValueType.I64 : ValueType.I32)) {
                draft.hardware.setConstant(role, source.immediate);
                return draft;
            }
        }
        return draft.use(role, selection.in(Bank.SCALAR, source));
    }

    private void emit(String key, int[] result, Node... sources) {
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
                    emit(node.op == Op.ADD ? "s_add_i32" : "s_sub_i32", selection.result(node), node.inputs);
                }
            }
            case MUL_WIDE_UNSIGNED, MUL_WIDE_SIGNED -> {
                int[] result = selection.result(node);
                emit("s_mul_i32", new int[] {result[0]}, node.inputs);
                emit(
                        node.op == Op.MUL_WIDE_SIGNED ? "s_mul_hi_i32" : "s_mul_hi_u32",
                        new int[] {result[1]},
                        node.inputs);
            }
            case FIELD_UNSIGNED -> emit("s_bfe_u32", selection.result(node), node.a(), constant(node.immediate));
            case FIELD_SIGNED -> emit("s_bfe_i32", selection.result(node), node.a(), constant(node.immediate));
            case FUNNEL_RIGHT -> funnel(node);
            default -> emit(key(node.op, wide), selection.result(node), node.inputs);
        }
    }

    /** Selects one instruction for a node and its input {@code inner}, if there is one. */
    private boolean fuse(Node outer, Node inner, Node other) {
        String key = inner.inputs.length == 2 && inner.uses == 1 ? fusedKey(outer.op, inner, other) : null;
        if (key == null || !selection.machine.has(key)) {
            return false;
        }
        int[] result = selection.result(outer);
        switch (inner.op) {
            case XOR -> emit(key, result, other, inner.a());
            case SUB -> emit(key, result, other);
            case AND -> emit(key, result, inner.a(), other.a());
            default -> emit(key, result, inner.a(), other);
        }
        return true;
    }

    private static @Nullable String fusedKey(Op outer, Node inner, Node other) {
        Node second = inner.b();
        return switch (inner.op) {
            case XOR ->
                !second.is(-1) ? null : outer == Op.AND ? "s_and_not1_b32" : outer == Op.OR ? "s_or_not1_b32" : null;
            case SUB -> outer == Op.SMAX && inner.a().is(0) && second == other ? "s_abs_i32" : null;
            case SHL -> outer == Op.ADD && second.isConstant() ? "s_lshl" + second.immediate + "_add_u32" : null;
            case AND ->
                outer == Op.OR
                                && second.is(0xffff)
                                && other.op == Op.SHL
                                && other.b().is(16)
                        ? "s_pack_ll_b32_b16"
                        : null;
            default -> null;
        };
    }

    void bitwise(boolean isXor, int result, Node value, int mask) {
        emit(isXor ? "s_xor_b32" : "s_and_b32", new int[] {result}, value, constant(mask));
    }

    private static String key(Op op, boolean wide) {
        return switch (op) {
            case SHL -> wide ? "s_lshl_b64" : "s_lshl_b32";
            case LSHR -> wide ? "s_lshr_b64" : "s_lshr_b32";
            case ASHR -> wide ? "s_ashr_i64" : "s_ashr_i32";
            case MUL -> "s_mul_i32";
            case MUL_HIGH_UNSIGNED -> "s_mul_hi_u32";
            case MUL_HIGH_SIGNED -> "s_mul_hi_i32";
            case AND -> "s_and_b32";
            case OR -> "s_or_b32";
            case XOR -> "s_xor_b32";
            case SMIN -> "s_min_i32";
            case SMAX -> "s_max_i32";
            case UMIN -> "s_min_u32";
            case UMAX -> "s_max_u32";
            case COUNT_ONES -> "s_bcnt1_i32_b32";
            case LEADING_ZEROS -> "s_clz_i32_u32";
            case TRAILING_ZEROS -> "s_ctz_i32_b32";
            case REVERSE_BITS -> "s_brev_b32";
            default -> throw new IllegalStateException(op + " has no scalar form");
        };
    }

    /** Both halves get their sources first, so that nothing comes between the carry's writer and its reader. */
    private void addWide(Node node) {
        boolean adds = node.op == Op.ADD;
        int[] result = selection.result(node);
        String whole = adds ? "s_add_nc_u64" : "s_sub_nc_u64";
        if (selection.machine.has(whole) && isPair(node.a()) && isPair(node.b())) {
            emit(whole, result, node.inputs);
            return;
        }
        Draft low = half(adds ? "s_add_u32" : "s_sub_u32", node, 0).def(Role.DST, new int[] {result[0]});
        Draft high = half(adds ? "s_addc_u32" : "s_subb_u32", node, 1).def(Role.DST, new int[] {result[1]});
        selection.emit(low);
        selection.emit(high);
    }

    /** Whether the value is an operand as it stands, with no move to put it together. */
    private boolean isPair(Node node) {
        return node.isConstant()
                ? selection.machine.isInline(node.immediate, ValueType.I64)
                : node.op != Op.PACK || !node.a().isFloating() && !node.b().isFloating();
    }

    private Draft half(String key, Node node, int index) {
        return draft(selection.machine.opcode(key), selection.part(node.a(), index), selection.part(node.b(), index));
    }

    private void funnel(Node node) {
        Node pair = selection.graph.newNode(Op.PACK, 2, new Node[] {node.b(), node.a()}, node.block);
        Draft shift = draft(selection.machine.opcode("s_lshr_b64"), pair);
        if (node.c().isConstant()) {
            source(shift, Role.SRC1, constant(node.c().immediate & 31));
        } else {
            int[] amount = selection.registers.create(Bank.SCALAR, 1);
            emit("s_and_b32", amount, node.c(), constant(31));
            shift.use(Role.SRC1, amount);
        }
        int[] shifted = selection.registers.create(Bank.SCALAR, 2);
        selection.emit(shift.def(Role.DST, shifted));
        selection.bind(node, shifted[0]);
    }
}
