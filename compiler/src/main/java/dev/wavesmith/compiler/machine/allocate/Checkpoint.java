package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The code as it stands, for a second attempt to start from. Passes replace its lists and arrays, and never change them. */
public final class Checkpoint {
    private final Procedure procedure;
    private final BitSet spilled;
    private final BitSet writesEarly = new BitSet();
    private final List<ArrayList<MachineInstruction>> codes = new ArrayList<>();
    /** Each instruction's defs and then its uses.  */
    private final List<int[]> operands;

    public Checkpoint(Procedure procedure) {
        this.procedure = procedure;
        int instructions = 0;
        for (MachineBlock block : procedure.blocks) {
            instructions += block.code.size();
        }
        operands = new ArrayList<>(2 * instructions);
        spilled = procedure.registers.spilled();
        for (MachineBlock block : procedure.blocks) {
            codes.add(block.code);
            for (MachineInstruction instruction : block.code) {
                operands.add(instruction.defs);
                writesEarly.set(operands.size(), instruction.writesEarly);
                operands.add(instruction.uses);
            }
        }
    }

    public void restoreAll() {
        restore(Bank.VECTOR);
        procedure.registers.forgetAllocation(Bank.SCALAR, spilled);
        procedure.registers.forgetAllocation(Bank.ACCUMULATOR, spilled);
    }

    void restore(Bank bank) {
        int next = 0;
        for (MachineBlock block : procedure.blocks) {
            block.code = codes.get(block.index);
            for (MachineInstruction instruction : block.code) {
                instruction.defs = operands.get(next++);
                instruction.writesEarly = writesEarly.get(next);
                instruction.uses = operands.get(next++);
            }
        }
        procedure.registers.forgetAllocation(bank, spilled);
    }
}
