package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.Arrays;

/** Each register's neighbours in the first tuple that it stands in, or that it is copied to or from. */
final class Tuples {
    private final int[] previous;
    private final int[] next;

    Tuples(Procedure procedure, Bank bank) {
        Registers registers = procedure.registers;
        previous = new int[registers.count()];
        Arrays.fill(previous, Registers.NONE);
        next = previous.clone();
        for (MachineBlock block : procedure.blocks) {
            for (MachineInstruction instruction : block.code) {
                for (int operand : instruction.operands) {
                    int[] all = instruction.registersOf(operand);
                    int first = MachineInstruction.first(operand);
                    int count = registers.isIn(bank, all[first]) ? MachineInstruction.count(operand) : 0;
                    for (int i = first + 1; i < first + count; i++) {
                        link(all[i - 1], all[i]);
                    }
                }
            }
        }
        int[] copyOf = previous.clone();
        for (int i = procedure.blocks.size() - 1; i >= 0; i--) {
            followCopies(procedure.blocks.get(i), registers, bank, copyOf);
        }
        for (MachineBlock block : procedure.blocks) {
            followCopies(block, registers, bank, copyOf);
        }
    }

    private void followCopies(MachineBlock block, Registers registers, Bank bank, int[] copyOf) {
        for (MachineInstruction copy : block.code) {
            if (copy.isCopy() && copy.defs.length > 1) {
                inherit(copy.defs, copy.uses, registers, bank, copyOf);
                inherit(copy.uses, copy.defs, registers, bank, copyOf);
            }
        }
    }

    private void inherit(int[] from, int[] to, Registers registers, Bank bank, int[] copyOf) {
        for (int i = 0; i < from.length; i++) {
            if (registers.isIn(bank, from[i])) {
                copyOf[from[i]] = i;
            }
        }
        for (int i = 0; i < from.length; i++) {
            int neighbour =
                    registers.isIn(bank, from[i]) && registers.isIn(bank, to[i]) ? next[from[i]] : Registers.NONE;
            int at = neighbour == Registers.NONE ? -1 : copyOf[neighbour];
            if (at >= 0 && at < from.length && from[at] == neighbour && registers.isIn(bank, to[at])) {
                link(to[i], to[at]);
            }
        }
    }

    private void link(int low, int high) {
        if (next[low] == Registers.NONE && previous[high] == Registers.NONE && first(low) != high) {
            next[low] = high;
            previous[high] = low;
        }
    }

    int first(int register) {
        int first = register;
        while (previous[first] != Registers.NONE) {
            first = previous[first];
        }
        return first;
    }

    /** {@link Registers#NONE} after the last. */
    int next(int register) {
        return next[register];
    }
}
