package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.ValueType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Arithmetic for each lane. Instructions get their long encoding here, and are shortened once they have registers. */
final class VectorAlu {
    private static final int[] NONE = MachineInstruction.NONE;

    private final Selection selection;
    private final Machine machine;
    private final SubDwords subDwords;
    private final LaneMoves laneMoves;

    /** The masks that instructions write beside their result. */
    private final Map<Node, int[]> secondResults = new HashMap<>();

    VectorAlu(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
        subDwords = new SubDwords(selection);
        laneMoves = new LaneMoves(selection);
    }

    static boolean isHalfToSingle(Node node) {
        return node.op == Op.VECTOR
                && node.immediate == 0
                && node.detail(Opcode.class).is(Key.V_CVT_F32_F16);
    }

    private Node constant(long value) {
        return selection.graph.constant(1, value);
    }

    void select(Node node) {
        int[] result = selection.result(node);
        boolean wide = node.dwords == 2;
        switch (node.op) {
            case ADD, SUB -> add(node, result);
            case SHL -> shift(wide ? Key.V_LSHLREV_B64 : Key.V_LSHLREV_B32, node, result);
            case LSHR -> shift(wide ? Key.V_LSHRREV_B64 : Key.V_LSHRREV_B32, node, result);
            case ASHR -> shift(wide ? Key.V_ASHRREV_I64 : Key.V_ASHRREV_I32, node, result);
            case MUL -> emit(wide ? Key.V_MUL_U64 : multiplyKey(node.a(), node.b()), result, node.inputs);
            case MUL_WIDE_UNSIGNED, MUL_WIDE_SIGNED -> multiplyWide(node, result);
            case FIELD_UNSIGNED ->
                emit(Key.V_BFE_U32, result, node.a(), constant(node.fieldOffset()), constant(node.fieldWidth()));
            case FIELD_SIGNED ->
                emit(Key.V_BFE_I32, result, node.a(), constant(node.fieldOffset()), constant(node.fieldWidth()));
            case COUNT_ONES -> emit(Key.V_BCNT_U32_B32, result, node.a(), constant(0));
            case SELECT ->
                emit(
                        machine.opcode(Key.V_CNDMASK_B32),
                        result,
                        NONE,
                        selection.in(Bank.SCALAR, node.a()),
                        node.c(),
                        node.b());
            case VECTOR, ORDERED_VECTOR -> given(node, result);
            default -> emit(key(node.op), result, node.inputs);
        }
    }

    void bitwise(boolean isXor, int result, Node value, int mask) {
        emit(isXor ? Key.V_XOR_B32 : Key.V_AND_B32, new int[] {result}, constant(mask), value);
    }

    void compare(Key key, Node node) {
        emit(machine.opcode(key), NONE, selection.result(node), NONE, node.inputs);
    }

    void secondResult(Node node) {
        selection.bind(node, secondResults.getOrDefault(node.a(), NONE));
    }

    private static Key key(Op op) {
        return switch (op) {
            case MUL_HIGH_UNSIGNED -> Key.V_MUL_HI_U32;
            case MUL_HIGH_SIGNED -> Key.V_MUL_HI_I32;
            case AND -> Key.V_AND_B32;
            case OR -> Key.V_OR_B32;
            case XOR -> Key.V_XOR_B32;
            case SMIN -> Key.V_MIN_I32;
            case SMAX -> Key.V_MAX_I32;
            case UMIN -> Key.V_MIN_U32;
            case UMAX -> Key.V_MAX_U32;
            case FUNNEL_RIGHT -> Key.V_ALIGNBIT_B32;
            case LEADING_ZEROS -> Key.V_CLZ_I32_U32;
            case TRAILING_ZEROS -> Key.V_CTZ_I32_B32;
            case REVERSE_BITS -> Key.V_BFREV_B32;
            default -> throw new IllegalStateException(op + " has no vector form");
        };
    }

    /** The 24-bit multipliers are four times as fast. */
    private static Key multiplyKey(Node a, Node b) {
        if (a.fitsUnsigned(24) && b.fitsUnsigned(24)) {
            return Key.V_MUL_U32_U24;
        }
        return a.fitsSigned(24) && b.fitsSigned(24) ? Key.V_MUL_I32_I24 : Key.V_MUL_LO_U32;
    }

    /** The oldest wide shifts take the amount second. */
    private void shift(Key reversedKey, Node node, int[] result) {
        if (node.dwords == 1 || machine.has(reversedKey)) {
            emit(reversedKey, result, node.b(), node.a());
        } else {
            emit(
                    node.op == Op.SHL ? Key.V_LSHL_B64 : node.op == Op.LSHR ? Key.V_LSHR_B64 : Key.V_ASHR_I64,
                    result,
                    node.inputs);
        }
    }

    private void multiplyWide(Node node, int[] result) {
        boolean signed = node.op == Op.MUL_WIDE_SIGNED;
        if (machine.has(Key.V_MAD_U64_U32)) {
            emit(machine.wideMultiplyAdd(signed), result, node.a(), node.b(), selection.graph.constant(2, 0));
        } else {
            emit(multiplyKey(node.a(), node.b()), new int[] {result[0]}, node.inputs);
            emit(signed ? Key.V_MUL_HI_I32 : Key.V_MUL_HI_U32, new int[] {result[1]}, node.inputs);
        }
    }

    private void add(Node node, int[] result) {
        boolean adds = node.op == Op.ADD;
        if (node.dwords == 1 && (isCarry(node.b()) || adds && isCarry(node.a()))) {
            Node carry = isCarry(node.b()) ? node.b() : node.a();
            Opcode opcode = machine.opcode(adds == carry.b().is(1) ? Key.V_ADD_CO_CI_U32 : Key.V_SUB_CO_CI_U32);
            Node other = carry == node.b() ? node.a() : node.b();
            emit(opcode, result, NONE, selection.in(Bank.SCALAR, carry.a()), other, constant(0));
        } else if (node.dwords == 1) {
            Opcode carryless = machine.find(adds ? Key.V_ADD_NC_U32 : Key.V_SUB_NC_U32);
            emit(
                    carryless != null ? carryless : machine.opcode(adds ? Key.V_ADD_CO_U32 : Key.V_SUB_CO_U32),
                    result,
                    NONE,
                    NONE,
                    node.inputs);
        } else if (machine.has(adds ? Key.V_ADD_NC_U64 : Key.V_SUB_NC_U64)) {
            emit(adds ? Key.V_ADD_NC_U64 : Key.V_SUB_NC_U64, result, node.inputs);
        } else if (adds && machine.find(Key.V_LSHL_ADD_U64) != null) {
            emit(Key.V_LSHL_ADD_U64, result, node.a(), constant(0), node.b());
        } else {
            int[] carry = selection.newMask();
            Opcode low = machine.opcode(adds ? Key.V_ADD_CO_U32 : Key.V_SUB_CO_U32);
            Opcode high = machine.opcode(adds ? Key.V_ADD_CO_CI_U32 : Key.V_SUB_CO_CI_U32);
            emit(low, new int[] {result[0]}, carry, NONE, selection.part(node.a(), 0), selection.part(node.b(), 0));
            emit(high, new int[] {result[1]}, NONE, carry, selection.part(node.a(), 1), selection.part(node.b(), 1));
        }
    }

    /** Whether it is 1 or -1 where a flag is set, and otherwise 0. */
    private boolean isCarry(Node node) {
        return node.op == Op.SELECT
                && node.vector
                && node.uses == 1
                && node.block == selection.block()
                && (node.b().is(1) || node.b().is(-1))
                && node.c().is(0);
    }

    /** A node that names its instruction. */
    private void given(Node node, int[] result) {
        Opcode opcode = node.detail(Opcode.class);
        MachineInstruction instruction;
        if (node.isFlag()) {
            instruction = emit(opcode, NONE, result, NONE, node.inputs);
        } else if (opcode.is(Trait.MIX)) {
            instruction = mixed(opcode, result, node);
        } else if (opcode.has(Modifier.BITOP3)) {
            instruction =
                    emit(new Draft(opcode).set(Modifier.BITOP3, (int) node.immediate), result, NONE, NONE, node.inputs);
        } else if (node.inputs.length == 4) {
            instruction = withFlagInVcc(opcode, result, node.inputs);
        } else if (opcode.has(Role.SDST) && opcode.operand(Role.DST).type().isFloat()) {
            int[] second = selection.newMask();
            secondResults.put(node, second);
            instruction = emit(opcode, result, second, NONE, node.inputs);
        } else if (node.immediate != 0) {
            instruction = emit(new Draft(opcode).set(Modifier.CLAMP, 1), result, NONE, NONE, node.inputs);
        } else if (opcode.is(Key.V_FMA_F64)) {
            Draft withConstant = fmaWithLiteral(opcode, node);
            instruction = withConstant != null
                    ? finish(withConstant, result, NONE)
                    : emit(opcode, result, NONE, NONE, node.inputs);
        } else if (opcode.is(Key.V_FMA_F32) || opcode.is(Key.V_MAD_F32)) {
            instruction = fma(opcode, result, node);
        } else {
            instruction = emit(opcode, result, NONE, NONE, node.inputs);
        }
        instruction.isBarrier = node.op == Op.ORDERED_VECTOR;
    }

    private MachineInstruction fma(Opcode opcode, int[] result, Node node) {
        Draft withConstant = fmaWithLiteral(opcode, node);
        if (withConstant != null) {
            return finish(withConstant, result, NONE);
        }
        if (machine.has(Feature.VOPD) && continuesSum(node)) {
            Draft draft = new Draft(opcode);
            VectorOperands operands = new VectorOperands(selection, draft);
            operands.add(Role.SRC0, node.a());
            operands.add(Role.SRC1, node.b());
            selection.copy(result, node.c());
            return finish(draft.use(Role.SRC2, result), result, NONE);
        }
        // In the addend's register, it has a short encoding.
        int addend = selection.register(node.c(), 0);
        if (selection.registers.isIn(Bank.VECTOR, addend)) {
            selection.registers.setPartner(result[0], addend);
        }
        return emit(opcode, result, NONE, NONE, node.inputs);
    }

    /** A fourth input is the dword of which it writes one half. */
    private MachineInstruction mixed(Opcode mix, int[] result, Node node) {
        Draft draft = new Draft(mix).def(Role.DST, result);
        VectorOperands operands = new VectorOperands(selection, draft);
        for (int i = 0; i < 3; i++) {
            operands.addMixed(Role.source(i), node.inputs[i]);
        }
        if (node.inputs.length > 3) {
            selection.copy(result, node.inputs[3]);
            draft.useImplicitly(result);
        }
        selection.emit(draft);
        return draft.instruction;
    }

    /** The short forms whose factor or addend is a literal, where the other two sources are plain VGPRs. */
    private @Nullable Draft fmaWithLiteral(Opcode wide, Node node) {
        int literal = node.c().isConstant() ? 2 : 1;
        Node constant = node.inputs[literal];
        Node other = node.inputs[3 - literal];
        if (!constant.isConstant()
                || machine.isInline(constant.immediate, wide.operand(Role.SRC0).type())) {
            return null;
        }
        Opcode opcode = machine.find(
                wide.is(Key.V_FMA_F64)
                        ? (literal == 2 ? Key.V_FMAAK_F64 : Key.V_FMAMK_F64)
                        : wide.is(Key.V_FMA_F32)
                                ? (literal == 2 ? Key.V_FMAAK_F32 : Key.V_FMAMK_F32)
                                : (literal == 2 ? Key.V_MADAK_F32 : Key.V_MADMK_F32));
        if (opcode == null || !isPlainVgpr(node.a()) || !isPlainVgpr(other)) {
            return null;
        }
        Draft draft = new Draft(opcode)
                .use(Role.SRC0, selection.in(Bank.VECTOR, node.a()))
                .use(Role.source(3 - literal), selection.in(Bank.VECTOR, other));
        draft.hardware.setLiteral64(constant.dwords == 2 ? constant.immediate : constant.immediate & 0xffffffffL);
        return draft;
    }

    /** Whether a multiply-add is the only user of another, so that a whole chain can stay in one register and be paired. */
    private boolean continuesSum(Node node) {
        Node addend = node.c();
        return addend.key() == node.key()
                && addend.vector
                && addend.uses == 1
                && addend.block == node.block
                && isPlainVgpr(node.a())
                && isPlainVgpr(node.b());
    }

    private boolean isPlainVgpr(Node node) {
        return node.op != Op.FLOAT_NEGATE && node.op != Op.FLOAT_ABSOLUTE && selection.isInVectorRegisters(node);
    }

    private MachineInstruction withFlagInVcc(Opcode opcode, int[] result, Node[] sources) {
        Draft draft = new Draft(opcode).def(Role.DST, result);
        VectorOperands operands = new VectorOperands(selection, draft);
        operands.reserveMask();
        for (int i = 0; i < 3; i++) {
            operands.add(Role.source(i), sources[i]);
        }
        int[] vcc = vcc();
        selection.copy(vcc, sources[3]);
        selection.emit(draft.useImplicitly(vcc));
        return draft.instruction;
    }

    private void emit(Key key, int[] result, Node... sources) {
        emit(machine.opcode(key), result, NONE, NONE, sources);
    }

    private MachineInstruction emit(Opcode wide, int[] result, int[] maskOut, int[] maskIn, Node... sources) {
        boolean isCompare = result.length == 0;
        boolean hasNoCarry = maskOut.length + maskIn.length == 0;
        Draft special = hasNoCarry ? laneMoves.draft(wide, result, sources) : null;
        special = special == null && (hasNoCarry || isCompare) ? subDwords.draft(wide, sources) : special;
        special = special == null && hasNoCarry ? shortWithLiteral(wide, sources) : special;
        if (special != null) {
            return finish(special, result, isCompare ? maskOut : wide.has(Role.SDST) ? vcc() : NONE);
        }
        return emit(new Draft(wide), result, maskOut, maskIn, sources);
    }

    private MachineInstruction emit(Draft draft, int[] result, int[] maskOut, int[] maskIn, Node... sources) {
        VectorOperands operands = new VectorOperands(selection, draft);
        if (maskIn.length > 0) {
            operands.reserveMask();
            draft.use(Role.SRC2, maskIn);
        }
        for (int i = 0; i < sources.length; i++) {
            operands.add(Role.source(i), sources[i]);
        }
        return finish(draft, result, maskOut);
    }

    private MachineInstruction finish(Draft draft, int[] result, int[] maskOut) {
        Opcode opcode = draft.hardware.opcode();
        if (result.length > 0) {
            draft.def(Role.DST, result);
        }
        if (opcode.has(Role.SDST)) {
            defineMask(draft, maskOut);
        }
        boolean isWideMultiply = result.length == 2
                && opcode.has(Role.SDST)
                && !opcode.operand(Role.DST).type().isFloat();
        draft.instruction.writesEarly =
                opcode.is(Trait.EARLY_CLOBBER) || isWideMultiply && machine.has(Feature.MAD_64_FORWARDING_BUG);
        selection.emit(draft);
        return draft.instruction;
    }

    private int[] vcc() {
        int[] vcc = new int[machine.maskDwords()];
        for (int i = 0; i < vcc.length; i++) {
            vcc[i] = selection.registers.createFixed(Bank.SCALAR, Operands.VCC + i);
        }
        return vcc;
    }

    private void defineMask(Draft draft, int[] mask) {
        if (mask.length == 0 && machine.has(Feature.NULL_REGISTER)) {
            draft.set(Role.SDST, Operands.NULL);
        } else {
            int[] written = mask.length == 0 ? selection.newMask() : mask;
            selection.registers.preferVcc(written[0]);
            draft.def(Role.SDST, written);
        }
    }

    /** Where only short encodings take a literal, or one of 64 bits: one of those, if the other source is a plain VGPR. */
    private @Nullable Draft shortWithLiteral(Opcode wide, Node[] sources) {
        if (sources.length != 2) {
            return null;
        }
        int dwords = machine.has(Feature.VOP3_LITERAL) ? 2 : 1;
        if (dwords == 2 && !machine.has(Feature.LITERAL64)) {
            return null;
        }
        boolean swaps = sources[1].isConstant();
        Node constant = sources[swaps ? 1 : 0];
        Node other = sources[swaps ? 0 : 1];
        if (!constant.isConstant()
                || constant.dwords != dwords
                || other.dwords != dwords
                || !selection.isInVectorRegisters(other)) {
            return null;
        }
        ValueType type = wide.operand(Role.source(swaps ? 1 : 0)).type();
        if (machine.isInline(constant.immediate, type)
                || other.op == Op.FLOAT_NEGATE
                || other.op == Op.FLOAT_ABSOLUTE) {
            return null;
        }
        Opcode ordered = swaps ? machine.swapped(wide) : wide;
        Opcode opcode = ordered == null ? null : Machine.shortForm(ordered);
        if (opcode == null) {
            return null;
        }
        Draft draft = new Draft(opcode).use(Role.SRC1, selection.in(Bank.VECTOR, other));
        draft.hardware.setConstant(Role.SRC0, constant.immediate);
        return draft;
    }
}
