package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Block;
import dev.wavesmith.compiler.graph.FloatRelation;
import dev.wavesmith.compiler.graph.Lanes;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Relation;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Comparisons and logic. Every flag is a lane mask in which only the bits of active lanes mean anything. A scalar
 * comparison is repeated right before each instruction that wants it in SCC, and its mask is dropped if nothing uses it.
 */
final class Flags {

    private final Selection selection;
    private final Machine machine;
    private final ScalarAlu scalar;
    private final VectorAlu vector;

    /** The flag that is in SCC, for as long as {@link #lastSccReader} is the last instruction. */
    private @Nullable Node inScc;

    private @Nullable MachineInstruction lastSccReader;

    Flags(Selection selection, ScalarAlu scalar, VectorAlu vector) {
        this.selection = selection;
        this.machine = selection.machine;
        this.scalar = scalar;
        this.vector = vector;
    }

    void select(Node node) {
        switch (node.op) {
            case COMPARE, FLOAT_COMPARE -> {
                if (node.vector) {
                    vector.compare(vectorKey(node), node);
                } else {
                    Draft choice = new Draft(machine.maskOpcode(Key.S_CSELECT_B32))
                            .set(Role.SRC0, Operands.integer(-1))
                            .set(Role.SRC1, Operands.ZERO);
                    readScc(node, choice.def(Role.DST, selection.result(node)));
                }
            }

            case NOT -> logic(Key.S_NOT_B32, node, node.a());
            case XOR -> logic(Key.S_XOR_B32, node, node.inputs);
            default -> andOrOr(node);
        }
    }

    private static Key vectorKey(Node comparison) {
        return vectorKey(comparison, true);
    }

    private static Key vectorKey(Node comparison, boolean whereSet) {
        if (comparison.op == Op.COMPARE) {
            return ComparisonKeys.vector(
                    whereSet ? comparison.relation() : comparison.relation().opposite(), comparison.a().dwords == 2);
        }
        int relation = (int) (whereSet ? comparison.immediate : ~comparison.immediate) & FloatRelation.ALWAYS;
        return ComparisonKeys.ofFloats(relation, (int) comparison.immediate >> 8);
    }

    /** A comparison that leaves active the lanes where the flag is set, or clear, and writes nothing else; or null. It spares the wait for a mask to reach the scalar unit, but on gfx10.1 has hazards that cost more. */
    @Nullable
    Draft narrowing(Node flag, boolean whereSet) {
        boolean isOwn =
                isClearInInactiveLanes(flag, selection.block()) && flag.uses == 1 && flag.lanes() == Lanes.ACTIVE;
        Opcode opcode = isOwn && !machine.has(Feature.GFX10_1_HAZARDS)
                ? machine.find(vectorKey(flag, whereSet).narrowing())
                : null;
        if (opcode == null || opcode.has(Role.SDST)) {
            return null;
        }
        Draft draft = new Draft(opcode).barrier();
        VectorOperands operands = new VectorOperands(selection, draft);
        operands.add(Role.SRC0, flag.a());
        operands.add(Role.SRC1, flag.b());
        return draft;
    }

    private void andOrOr(Node node) {
        boolean isAnd = node.op == Op.AND;
        if (node.a().op == Op.NOT || node.b().op == Op.NOT) {
            int negated = node.b().op == Op.NOT ? 1 : 0;
            logic(
                    isAnd ? Key.S_AND_NOT1_B32 : Key.S_OR_NOT1_B32,
                    node,
                    node.inputs[1 - negated],
                    node.inputs[negated].a());
        } else {
            logic(isAnd ? Key.S_AND_B32 : Key.S_OR_B32, node, node.inputs);
        }
    }

    private void logic(Key key, Node node, Node... sources) {
        selection.emit(scalar.draft(machine.maskOpcode(key), sources).def(Role.DST, selection.result(node)));
    }

    void ballot(Node node) {
        if (isClearInInactiveLanes(node.a(), node.block) && node.a().lanes() == node.lanes()) {
            selection.copy(selection.result(node), node.a());
        } else {
            selection.emit(activeLanes(node.a(), true).def(Role.DST, selection.result(node)));
        }
    }

    /** A vector compare leaves the bits of the lanes that are inactive in its block clear. */
    static boolean isClearInInactiveLanes(Node flag, Block user) {
        return flag.vector && (flag.op == Op.COMPARE || flag.op == Op.FLOAT_COMPARE) && flag.block == user;
    }

    /** A choice between two scalars by a uniform flag. */
    void choose(Node node) {
        readScc(
                node.a(),
                scalar.draft(machine.opcode(Key.S_CSELECT_B32), node.b(), node.c())
                        .def(Role.DST, selection.result(node)));
    }

    /** Selects a scalar plus one where a comparison holds, if the node is that. */
    boolean addsCarry(Node node) {
        for (int side = 0; side < 2 && node.op == Op.ADD && node.dwords == 1; side++) {
            Node carry = node.inputs[side];
            if (carry.op == Op.SELECT
                    && carry.uses == 1
                    && carry.block == node.block
                    && carry.b().is(1)
                    && carry.c().is(0)) {
                Draft sum = scalar.draft(machine.opcode(Key.S_ADDC_U32), node.inputs[1 - side], carry.c());
                readScc(carry.a(), sum.def(Role.DST, selection.result(node)));
                inScc = null;
                return true;
            }
        }
        return false;
    }

    private void readScc(Node flag, Draft reader) {
        if (inScc != flag || lastSccReader != selection.lastEmitted()) {
            selection.emit(setScc(flag));
        }
        selection.emit(reader);
        inScc = flag;
        lastSccReader = reader.instruction;
    }

    /** The instruction that puts a uniform flag in SCC. */
    Draft setScc(Node flag) {
        if (flag.op == Op.FLOAT_COMPARE && !flag.vector) {
            return scalar.draft(
                    machine.opcode(Objects.requireNonNull(vectorKey(flag).onScalarUnit())), flag.inputs);
        }
        if (flag.op == Op.COMPARE && !flag.vector) {
            Node tested = flag.a();
            boolean isBit = tested.op == Op.FIELD_UNSIGNED && tested.fieldWidth() == 1
                    || tested.isWithConstant(Op.AND) && Integer.bitCount((int) tested.b().immediate) == 1;
            if (isBit && flag.relation().isEquality() && flag.b().is(0)) {
                int bit = tested.op == Op.AND ? Long.numberOfTrailingZeros(tested.b().immediate) : tested.fieldOffset();
                Opcode test = machine.opcode(flag.relation() == Relation.EQ ? Key.S_BITCMP0_B32 : Key.S_BITCMP1_B32);
                return scalar.draft(test, tested.a(), selection.graph.constant(1, bit));
            }
            Key key = ComparisonKeys.scalar(flag.relation(), flag.a().dwords == 2);
            return scalar.draft(machine.opcode(key), flag.inputs);
        }
        return activeLanes(flag, true).def(Role.DST, selection.newMask());
    }

    /** An instruction, still without a destination, for the active lanes where the flag is set, or clear. */
    Draft activeLanes(Node flag, boolean whereSet) {
        Draft draft = new Draft(machine.maskOpcode(whereSet ? Key.S_AND_B32 : Key.S_AND_NOT1_B32))
                .set(Role.SRC0, Operands.EXEC);
        return scalar.source(draft, Role.SRC1, flag);
    }
}
