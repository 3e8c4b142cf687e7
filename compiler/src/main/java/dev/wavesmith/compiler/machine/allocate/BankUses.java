package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.isa.VgprBanks;

/** What a function's instructions ask of the banks that their VGPRs are in. */
final class BankUses {
    private BankUses() {}

    /** Says whether there are any. */
    static boolean markLowGroups(Procedure procedure, Coalescer coalescer) {
        boolean found = false;
        for (MachineBlock block : procedure.blocks) {
            for (MachineInstruction instruction : block.code) {
                for (int operand : instruction.operands) {
                    Group group = slot(instruction, operand) == VgprBanks.NO_SLOT
                            ? coalescer.groupOf(instruction, operand)
                            : null;
                    if (group != null) {
                        group.staysLow = true;
                        found = true;
                    }
                }
            }
        }
        return found;
    }

    private static int slot(MachineInstruction instruction, int operand) {
        return instruction.kind == MachineInstruction.Kind.ASSEMBLY
                ? VgprBanks.NO_SLOT
                : VgprBanks.slot(instruction.hardware().opcode(), MachineInstruction.role(operand));
    }
}
