package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import java.util.ArrayList;
import java.util.List;

/** The code before spilling. A second attempt starts from it, since spilling the first one's temporaries only adds copies. */
final class Checkpoint {
    private final Procedure procedure;
    private final List<ArrayList<MachineInstruction>> codes = new ArrayList<>();
    /** Each instruction's defs and then its uses. The spiller replaces these arrays, and never changes them. */
    private final List<int[]> operands = new ArrayList<>();

    Checkpoint(Procedure procedure) {
        this.procedure = procedure;
        for (MachineBlock block : procedure.blocks) {
            codes.add(block.code);
            for (MachineInstruction instruction : block.code) {
                operands.add(instruction.defs);
                operands.add(instruction.uses);
            }
        }
    }

    void restore(Bank bank) {
        int next = 0;
        for (MachineBlock block : procedure.blocks) {
            block.code = codes.get(block.index);
            for (MachineInstruction instruction : block.code) {
                instruction.defs = operands.get(next++);
                instruction.uses = operands.get(next++);
            }
        }
        procedure.registers.forgetAllocation(bank);
    }
}
