package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.graph.AssemblyStatement;
import dev.wavesmith.compiler.graph.AssemblyStatement.Holder;
import dev.wavesmith.compiler.graph.AssemblyStatement.Operand;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Brings the inputs of inline assembly to the registers that its constraints ask for, and fetches its outputs. */
final class AssemblySelector {
    private final Selection selection;
    private final SpecialRegisters special;

    /** The registers that hold each output of the last statement, whose output nodes follow it. */
    private int[][] outputs = {};

    AssemblySelector(Selection selection) {
        this.selection = selection;
        special = new SpecialRegisters(selection);
    }

    void output(Node node) {
        selection.bind(node, outputs[(int) node.immediate]);
    }

    private static boolean isAllocated(Operand operand) {
        return operand.holder == Holder.SGPR || operand.holder == Holder.VGPR || operand.holder == Holder.AGPR;
    }

    /** The bank of the value. An operand in AGPRs is copied from there and back. */
    private static Bank bank(Operand operand) {
        return operand.holder == Holder.VGPR || operand.holder == Holder.AGPR ? Bank.VECTOR : Bank.SCALAR;
    }

    private int[] registers(Operand operand) {
        Bank bank = operand.holder == Holder.AGPR ? Bank.ACCUMULATOR : bank(operand);
        selection.procedure.hasAccumulators |= bank == Bank.ACCUMULATOR;
        selection.procedure.needsAccumulators |= bank == Bank.ACCUMULATOR;
        int[] registers = selection.registers.create(bank, operand.dwords);
        for (int i = 0; operand.register != Operands.OFF && i < registers.length; i++) {
            selection.registers.fix(registers[i], operand.register + i - bank.firstCode);
        }
        return registers;
    }

    void statement(Node node) {
        AssemblyStatement statement = node.detail(AssemblyStatement.class);
        List<Operand> operands = statement.operands();
        Draft draft = new Draft(selection.machine.opcode(Key.S_NOP)).barrier();
        outputs = new int[operands.size()][];
        for (int i = 0; i < operands.size(); i++) {
            Operand operand = operands.get(i);
            if (operand.isOutput && isAllocated(operand)) {
                outputs[i] = registers(operand);
                draft.def(Role.DST, outputs[i]);
                draft.instruction.writesEarly |= operand.isEarlyClobber;
            }
            if (operand.register != Operands.OFF) {
                selection.procedure.namedRegisters.set(operand.register, operand.register + operand.dwords);
            }
        }
        passInputs(node, operands, draft);
        BitSet clobbers = statement.clobbers();
        selection.procedure.namedRegisters.or(clobbers);
        draft.instruction.kind = MachineInstruction.Kind.ASSEMBLY;
        draft.instruction.assembly = statement;
        draft.instruction.clobbers = clobbers.isEmpty() ? null : clobbers;
        selection.emit(draft);
        fetchOutputs(operands);
    }

    /** Named and tied registers are filled by one copy at the end, so that they are taken only briefly. */
    private void passInputs(Node node, List<Operand> operands, Draft draft) {
        IntList targets = new IntList();
        IntList sources = new IntList();
        List<Operand> inputs = new ArrayList<>();
        for (Operand operand : operands) {
            if (operand.isOutput || operand.holder == Holder.IMMEDIATE) {
                continue;
            }
            Node value = node.inputs[inputs.size()];
            inputs.add(operand);
            if (operand.holder == Holder.AGPR) {
                int[] own = operand.tiedTo >= 0 ? outputs[operand.tiedTo] : registers(operand);
                copy(own.clone(), selection.in(Bank.VECTOR, value));
                draft = operand.tiedTo >= 0 ? draft.useImplicitly(own) : draft.use(Role.SRC0, own);
            } else if (isAllocated(operand)) {
                int[] held = selection.in(bank(operand), value);
                boolean isCopied = operand.tiedTo >= 0 || operand.register != Operands.OFF;
                int[] own = operand.tiedTo >= 0 ? outputs[operand.tiedTo] : isCopied ? registers(operand) : held;
                for (int i = 0; isCopied && i < own.length; i++) {
                    targets.add(own[i]);
                    sources.add(held[i]);
                }
                draft = operand.tiedTo >= 0 ? draft.useImplicitly(own) : draft.use(Role.SRC0, own);
            }
        }
        for (int i = 0; i < inputs.size(); i++) {
            if (inputs.get(i).holder == Holder.SPECIAL) {
                special.write(inputs.get(i).register, node.inputs[i]);
            }
        }
        copy(targets.toArray(), sources.toArray());
    }

    private void fetchOutputs(List<Operand> operands) {
        IntList targets = new IntList();
        IntList sources = new IntList();
        for (int i = 0; i < operands.size(); i++) {
            Operand operand = operands.get(i);
            if (operand.isOutput && operand.register != Operands.OFF && operand.holder != Holder.AGPR) {
                int[] own = selection.registers.create(bank(operand), operand.dwords);
                for (int j = 0; isAllocated(operand) && j < own.length; j++) {
                    targets.add(own[j]);
                    sources.add(outputs[i][j]);
                }
                outputs[i] = own;
            }
        }
        copy(targets.toArray(), sources.toArray());
        for (int i = 0; i < operands.size(); i++) {
            Operand operand = operands.get(i);
            if (operand.isOutput && operand.holder == Holder.AGPR) {
                int[] own = selection.registers.create(Bank.VECTOR, operand.dwords);
                copy(own.clone(), outputs[i].clone());
                outputs[i] = own;
            } else if (operand.isOutput && operand.holder == Holder.SPECIAL) {
                special.read(operand.register, outputs[i]);
            }
        }
    }

    private void copy(int[] targets, int[] sources) {
        if (targets.length > 0) {
            MachineInstruction copy = MachineInstruction.copy(targets, sources, new int[targets.length]);
            copy.isBarrier = true;
            selection.emit(copy);
        }
    }
}
