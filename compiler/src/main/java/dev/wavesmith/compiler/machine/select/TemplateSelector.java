package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.compiler.graph.Template;
import dev.wavesmith.compiler.graph.Template.Passing;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;
import dev.wavesmith.isa.Unit;
import dev.wavesmith.isa.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives operands to the instructions that intrinsics name. */
final class TemplateSelector {
    /** A {@link MachineInstruction#pipeline} that no hint gets. */
    private static final int PRODUCTS_IN_ORDER = -1;

    private final Selection selection;
    private final Machine machine;
    private final SpecialRegisters special;
    private final List<MachineInstruction> unordered = new ArrayList<>(0);
    private boolean reusesMatrices;

    TemplateSelector(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
        special = new SpecialRegisters(selection);
    }

    void select(Node node) {
        Template given = node.detail(Template.class);
        Template template = node.vector && given.vectorForm != null ? given.vectorForm : given;
        finish(node, given, template, new Draft(template.prototype.copy()));
    }

    void selectAccess(Node node, MemorySelector memory) {
        Template template = Objects.requireNonNull(node.access().template);
        Draft draft = new Draft(template.prototype.copy());
        draft.set(Modifier.OFFSET, draft.hardware.get(Modifier.OFFSET) + (int) node.immediate);
        memory.giveAddress(draft, node, template.inputs.size());
        finish(node, template, template, draft);
    }

    private void finish(Node node, Template given, Template template, Draft draft) {
        Opcode opcode = draft.hardware.opcode();
        if (opcode.is(Trait.MATRIX)) {
            noteMatrix(draft);
        }
        VectorOperands operands = new VectorOperands(selection, draft);
        IntList varying = new IntList(0);
        Node m0 = null;
        for (int i = 0; i < template.inputs.size(); i++) {
            Template.Input input = template.inputs.get(i);
            if (input.passing() == Passing.M0) {
                m0 = node.inputs[i];
            } else if (input.passing() == Passing.EACH_VALUE && node.inputs[i].divergent) {
                varying.add(i);
            } else if (input.passing() == Passing.READ && needsM0(opcode.operand(input.role()), node.inputs[i])) {
                m0 = node.inputs[i];
                draft.set(input.role(), Operands.M0);
            } else if (input.passing() != Passing.UPDATED) {
                read(draft, operands, input.role(), node.inputs[i]);
            }
        }
        define(node, template, draft);
        draft.instruction.writesEarly =
                writesEarly(node, opcode) || opcode.is(Trait.MATRIX) && !draft.instruction.updatesInPlace();
        draft.instruction.access = given.access;
        draft.instruction.aliasing = given.aliasing;
        draft.instruction.isBarrier = node.op != Op.CROSS_LANE && given.access == null;
        if (varying.size() > 0) {
            repeatForEachValue(node, template, draft, varying);
        }
        if (m0 != null) {
            special.write(Operands.M0, m0);
        }
        selection.emit(draft);
    }

    /** A promise to reuse a matrix is about the product that the program has next, so all products then keep their order. */
    private void noteMatrix(Draft draft) {
        Instruction hardware = draft.hardware;
        selection.procedure.hasMatrixInstructions = true;
        selection.procedure.needsAccumulators |=
                !hardware.opcode().operand(Role.DST).accepts(Operands.VGPR0);
        unordered.add(draft.instruction);
        reusesMatrices |= hardware.get(Modifier.MATRIX_A_REUSE) != 0 || hardware.get(Modifier.MATRIX_B_REUSE) != 0;
        if (reusesMatrices) {
            selection.procedure.hasSchedulingHints = true;
            unordered.forEach(product -> product.pipeline = PRODUCTS_IN_ORDER);
            unordered.clear();
        }
    }

    /** A barrier's number is an inline constant or M0. */
    private boolean needsM0(Field field, Node value) {
        return !field.accepts(Operands.SGPR0) && field.accepts(Operands.M0) && !isInline(value);
    }

    private boolean isInline(Node value) {
        return value.isConstant() && value.dwords == 1 && machine.isInline(value.immediate, ValueType.I32);
    }

    private boolean writesEarly(Node node, Opcode opcode) {
        boolean isWideConversion = opcode.is(Trait.SCALING)
                && (node.dwords > 1 || opcode.operand(Role.SRC0).dwords() > 2);
        // With 16 banks of LDS, the first step of interpolation runs in two passes.
        return opcode.is(Trait.EARLY_CLOBBER)
                || isWideConversion
                || opcode.is(Key.V_INTERP_P1_F32)
                || opcode.unit() == Unit.SMEM && machine.mayReplayLoads();
    }

    private void read(Draft draft, VectorOperands operands, Role role, Node value) {
        Opcode opcode = draft.hardware.opcode();
        Field field = opcode.operand(role);
        if (!field.accepts(Operands.VGPR0)) {
            readScalar(draft, field, value);
        } else if (opcode.unit() == Unit.VALU
                && field.accepts(Operands.SGPR0)
                && !field.type().isHalf()
                && !opcode.is(Trait.MATRIX)
                && !opcode.has(Modifier.ATTRIBUTE)
                && (!opcode.has(Modifier.OP_SEL) || opcode.is(Trait.PACKED))) {
            operands.add(role, value);
        } else if (opcode.has(Modifier.MATRIX_A_SCALE) && field.accepts(Operands.SGPR0)) {
            readScale(draft, role, value);
        } else {
            draft.use(role, selection.in(Bank.VECTOR, value));
        }
    }

    /** A scalar gives its low byte to every block, and an inline zero does not scale. Only a small constant can mean that. */
    private void readScale(Draft draft, Role role, Node value) {
        if (value.is(0)) {
            draft.set(role, Operands.ZERO);
        } else {
            draft.use(
                    role, selection.in(value.isConstant() && value.fitsUnsigned(8) ? Bank.SCALAR : Bank.VECTOR, value));
        }
    }

    private void readScalar(Draft draft, Field field, Node value) {
        if (isInline(value)
                && field.accepts(Operands.ZERO)
                && draft.hardware.opcode().unit() != Unit.SMEM) {
            draft.hardware.setConstant(field.role(), value.immediate);
        } else if (value.is(0) && field.role() == Role.SOFFSET && machine.has(Feature.NULL_REGISTER)) {
            draft.set(field.role(), Operands.NULL);
        } else if (field.accepts(Operands.SGPR0)) {
            draft.use(
                    field.role(),
                    value.op == Op.PACK && !selection.isInVectorRegisters(value)
                            ? selection.descriptor(value)
                            : selection.in(Bank.SCALAR, value));
        } else {
            throw new UnsupportedException(
                    "this operand of " + draft.hardware.opcode().mnemonic());
        }
    }

    private void define(Node node, Template template, Draft draft) {
        Opcode opcode = draft.hardware.opcode();
        Node sum = opcode.is(Trait.MATRIX) ? continuedSum(node, template) : null;
        if (sum != null) {
            int[] shared = selection.result(sum);
            selection.bind(node, shared);
            draft.use(Role.SRC2, shared).def(Role.DST, shared);
            return;
        }
        int[] result = selection.result(node);
        int end = result.length;
        boolean isDefined = false;
        for (int i = template.inputs.size() - 1; i >= 0; i--) {
            Role role = template.inputs.get(i).role();
            Node old = node.inputs[i];
            if (template.inputs.get(i).passing() != Passing.UPDATED) {
                continue;
            }
            if (role == Role.DATA0 && node.uses == 0) {
                draft.use(role, selection.in(Bank.VECTOR, old));
                return;
            }
            int[] own = Arrays.copyOfRange(result, end - old.dwords, end);
            end -= old.dwords;
            if (role == Role.SRC2 && startsFromZero(opcode, old)) {
                draft.set(role, Operands.ZERO);
            } else if (role != Role.DST || old.op != Op.UNDEFINED) {
                selection.copy(own, old);
                draft = role == Role.SRC2 ? draft.use(role, own) : draft.useImplicitly(own);
            }
            draft.def(role == Role.SRC2 ? Role.DST : role, own);
            isDefined |= role == Role.DST || role == Role.SRC2 || role == Role.DATA0;
            if (role == Role.DATA0) {
                returnOldValue(draft, opcode);
            }
        }
        if (!isDefined && end > 0) {
            draft.def(Role.DST, Arrays.copyOf(result, end));
        }
    }

    /** The product that this one adds to, if it can take over its registers. That spares later passes a wide copy for each. */
    private static @Nullable Node continuedSum(Node product, Template template) {
        for (int i = 0; i < template.inputs.size(); i++) {
            if (template.inputs.get(i).passing() == Passing.UPDATED
                    && template.inputs.get(i).role() == Role.SRC2) {
                Node sum = product.inputs[i];
                boolean isProduct = sum.detail instanceof Template earlier
                        && earlier.prototype.opcode().is(Trait.MATRIX);
                boolean isAlike =
                        sum.block == product.block && sum.lanes() == product.lanes() && sum.dwords == product.dwords;
                return isProduct && isAlike && sum.uses == 1 ? sum : null;
            }
        }
        return null;
    }

    /** A product of halves keeps the other half of each register, and so needs those filled all the same. */
    private static boolean startsFromZero(Opcode opcode, Node accumulator) {
        for (int i = 0; i < accumulator.dwords; i++) {
            Node part = accumulator.op == Op.PACK ? accumulator.inputs[i] : accumulator;
            if (!part.is(0)) {
                return false;
            }
        }
        return opcode.is(Trait.MATRIX)
                && !opcode.isTied(Role.SRC2)
                && !opcode.set().target().has(Feature.MFMA_CONSTANT_BUG)
                && opcode.operand(Role.SRC2).accepts(Operands.ZERO)
                && !(opcode.operand(Role.SRC2).type().isPacked() && opcode.has(Modifier.OP_SEL));
    }

    private void returnOldValue(Draft draft, Opcode opcode) {
        if (opcode.is(Trait.NEVER_RETURNS)) {
            throw new UnsupportedException("the result of " + opcode.mnemonic() + " on "
                    + machine.target().name());
        }
        Modifier bit = opcode.has(Modifier.TH) ? Modifier.TH : Modifier.GLC;
        draft.set(bit, draft.hardware.get(bit) | 1);
    }

    /** Lays out the operands as {@link MachineInstruction.Kind#WATERFALL} describes. */
    private void repeatForEachValue(Node node, Template template, Draft draft, IntList varying) {
        for (int i = 0; i < varying.size(); i++) {
            Node value = node.inputs[varying.get(i)];
            draft.useImplicitly(selection.in(Bank.VECTOR, value));
            draft.def(
                    template.inputs.get(varying.get(i)).role(), selection.registers.create(Bank.SCALAR, value.dwords));
        }
        draft.def(Role.SDST, selection.newMask())
                .def(Role.SRC3, selection.newMask())
                .def(Role.SRC4, selection.newMask());
        draft.instruction.kind = MachineInstruction.Kind.WATERFALL;
        draft.instruction.writesEarly = true;
        draft.instruction.access = null;
        draft.barrier();
    }
}
