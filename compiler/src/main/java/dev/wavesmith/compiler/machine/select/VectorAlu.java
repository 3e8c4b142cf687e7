package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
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
                && node.detail(Opcode.class).key().text().equals("v_cvt_f32_f16");
    }

    private Node constant(long value) {
        return selection.graph.constant(1, value);
    }

    void select(Node node) {
        int[] result = selection.result(node);
        boolean wide = node.dwords == 2;
        switch (node.op) {
            case ADD, SUB -> add(node, result);
            case SHL -> shift(wide ? "v_lshlrev_b64" : "v_lshlrev_b32", node, result);
            case LSHR -> shift(wide ? "v_lshrrev_b64" : "v_lshrrev_b32", node, result);
            case ASHR -> shift(wide ? "v_ashrrev_i64" : "v_ashrrev_i32", node, result);
            case MUL -> emit(multiplyKey(node.a(), node.b()), result, node.inputs);
            case MUL_WIDE_UNSIGNED, MUL_WIDE_SIGNED -> multiplyWide(node, result);
            case FIELD_UNSIGNED ->
                emit("v_bfe_u32", result, node.a(), constant(node.fieldOffset()), constant(node.fieldWidth()));
            case FIELD_SIGNED ->
                emit("v_bfe_i32", result, node.a(), constant(node.fieldOffset()), constant(node.fieldWidth()));
            case COUNT_ONES -> emit("v_bcnt_u32_b32", result, node.a(), constant(0));
            case SELECT ->
                emit(
                        machine.opcode("v_cndmask_b32"),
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
        emit(isXor ? "v_xor_b32" : "v_and_b32", new int[] {result}, constant(mask), value);
    }

    void compare(String key, Node node) {
        emit(machine.opcode(key), NONE, selection.result(node), NONE, node.inputs);
    }

    void secondResult(Node node) {
        selection.bind(node, secondResults.getOrDefault(node.a(), NONE));
    }

    private static String key(Op op) {
        return switch (op) {
            case MUL_HIGH_UNSIGNED -> "v_mul_hi_u32";
            case MUL_HIGH_SIGNED -> "v_mul_hi_i32";
            case AND -> "v_and_b32";
            case OR -> "v_or_b32";
            case XOR -> "v_xor_b32";
            case SMIN -> "v_min_i32";
            case SMAX -> "v_max_i32";
            case UMIN -> "v_min_u32";
            case UMAX -> "v_max_u32";
            case FUNNEL_RIGHT -> "v_alignbit_b32";
            case LEADING_ZEROS -> "v_clz_i32_u32";
            case TRAILING_ZEROS -> "v_ctz_i32_b32";
            case REVERSE_BITS -> "v_bfrev_b32";
            default -> throw new IllegalStateException(op + " has no vector form");
        };
    }

    /** The 24-bit multipliers are four times as fast. */
    private static String multiplyKey(Node a, Node b) {
        if (a.fitsUnsigned(24) && b.fitsUnsigned(24)) {
            return "v_mul_u32_u24";
        }
        return a.fitsSigned(24) && b.fitsSigned(24) ? "v_mul_i32_i24" : "v_mul_lo_u32";
    }

    /** The oldest wide shifts take the amount second. */
    private void shift(String reversedKey, Node node, int[] result) {
        if (node.dwords == 1 || machine.has(reversedKey)) {
            emit(reversedKey, result, node.b(), node.a());
        } else {
            emit(reversedKey.replace("rev", ""), result, node.inputs);
        }
    }

    private void multiplyWide(Node node, int[] result) {
        boolean signed = node.op == Op.MUL_WIDE_SIGNED;
        if (machine.has("v_mad_u64_u32")) {
            emit(
                    signed ? "v_mad_i64_i32" : "v_mad_u64_u32",
                    result,
                    node.a(),
                    node.b(),
                    selection.graph.constant(2, 0));
        } else {
            emit(multiplyKey(node.a(), node.b()), new int[] {result[0]}, node.inputs);
            emit(signed ? "v_mul_hi_i32" : "v_mul_hi_u32", new int[] {result[1]}, node.inputs);
        }
    }

    private void add(Node node, int[] result) {
        boolean adds = node.op == Op.ADD;
        if (node.dwords == 1 && (isCarry(node.b()) || adds && isCarry(node.a()))) {
            Node carry = isCarry(node.b()) ? node.b() : node.a();
            Opcode opcode = machine.opcode(adds == carry.b().is(1) ? "v_add_co_ci_u32" : "v_sub_co_ci_u32");
            Node other = carry == node.b() ? node.a() : node.b();
            emit(opcode, result, NONE, selection.in(Bank.SCALAR, carry.a()), other, constant(0));
        } else if (node.dwords == 1) {
            Opcode carryless = machine.find(adds ? "v_add_nc_u32" : "v_sub_nc_u32");
            emit(
                    carryless != null ? carryless : machine.opcode(adds ? "v_add_co_u32" : "v_sub_co_u32"),
                    result,
                    NONE,
                    NONE,
                    node.inputs);
        } else if (adds && machine.find("v_lshl_add_u64") != null) {
            emit("v_lshl_add_u64", result, node.a(), constant(0), node.b());
        } else {
            int[] carry = selection.newMask();
            Opcode low = machine.opcode(adds ? "v_add_co_u32" : "v_sub_co_u32");
            Opcode high = machine.opcode(adds ? "v_add_co_ci_u32" : "v_sub_co_ci_u32");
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
        } else if (node.inputs.length == 4) {
            instruction = withFlagInVcc(opcode, result, node.inputs);
        } else if (opcode.has(Role.SDST) && opcode.operand(Role.DST).type().isFloat()) {
            int[] second = selection.newMask();
            secondResults.put(node, second);
            instruction = emit(opcode, result, second, NONE, node.inputs);
        } else if (node.immediate != 0) {
            instruction = emit(new Draft(opcode).set(Modifier.CLAMP, 1), result, NONE, NONE, node.inputs);
        } else if (opcode.key().text().equals("v_fma_f32")
                || opcode.key().text().equals("v_mad_f32")) {
            instruction = fma(opcode, result, node);
        } else {
            instruction = emit(opcode, result, NONE, NONE, node.inputs);
        }
        instruction.isBarrier = node.op == Op.ORDERED_VECTOR;
    }

    private MachineInstruction fma(Opcode opcode, int[] result, Node node) {
        boolean convertsHalf = isHalfToSingle(node.a()) || isHalfToSingle(node.b()) || isHalfToSingle(node.c());
        Opcode mix = convertsHalf && opcode.key().text().equals("v_fma_f32") ? machine.find("v_fma_mix_f32") : null;
        Draft withConstant = mix == null ? fmaWithLiteral(opcode, node) : null;
        if (withConstant != null) {
            return finish(withConstant, result, NONE);
        }
        if (mix == null) {
            // In the addend's register, it has a short encoding.
            int addend = selection.register(node.c(), 0);
            if (selection.registers.isIn(Bank.VECTOR, addend)) {
                selection.registers.setPartner(result[0], addend);
            }
            return emit(opcode, result, NONE, NONE, node.inputs);
        }
        Draft draft = new Draft(mix).def(Role.DST, result);
        VectorOperands operands = new VectorOperands(selection, draft);
        for (int i = 0; i < 3; i++) {
            operands.addMixed(Role.source(i), node.inputs[i]);
        }
        selection.emit(draft);
        return draft.instruction;
    }

    /** The short forms whose factor or addend is a literal, where the other two sources are plain VGPRs. */
    private @Nullable Draft fmaWithLiteral(Opcode wide, Node node) {
        int literal = node.c().isConstant() ? 2 : 1;
        Node constant = node.inputs[literal];
        Node other = node.inputs[3 - literal];
        if (!constant.isConstant() || machine.isInline(constant.immediate, ValueType.F32)) {
            return null;
        }
        String stem = wide.key().text().equals("v_fma_f32") ? "v_fma" : "v_mad";
        Opcode opcode = machine.find(stem + (literal == 2 ? "ak_f32" : "mk_f32"));
        if (opcode == null || !isPlainVgpr(node.a()) || !isPlainVgpr(other)) {
            return null;
        }
        Draft draft = new Draft(opcode)
                .use(Role.SRC0, selection.in(Bank.VECTOR, node.a()))
                .use(Role.source(3 - literal), selection.in(Bank.VECTOR, other));
        draft.hardware.setLiteral((int) constant.immediate);
        return draft;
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

    private void emit(String key, int[] result, Node... sources) {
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

    /** Where only short encodings take a literal: one of those, if the other source is a plain VGPR. */
    private @Nullable Draft shortWithLiteral(Opcode wide, Node[] sources) {
        if (sources.length != 2 || machine.has(Feature.VOP3_LITERAL)) {
            return null;
        }
        boolean swaps = sources[1].isConstant();
        Node constant = sources[swaps ? 1 : 0];
        Node other = sources[swaps ? 0 : 1];
        if (!constant.isConstant()
                || constant.dwords != 1
                || other.dwords != 1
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
