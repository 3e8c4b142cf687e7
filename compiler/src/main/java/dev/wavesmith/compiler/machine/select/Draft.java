package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Modifier;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Role;
import java.util.Arrays;

/** An instruction whose operands are being chosen. */
final class Draft {
    final Instruction hardware;
    final MachineInstruction instruction;

    Draft(Opcode opcode) {
        this(new Instruction(opcode));
    }

    Draft(Instruction hardware) {
        this.hardware = hardware;
        instruction = new MachineInstruction(
                MachineInstruction.Kind.PLAIN, hardware, MachineInstruction.NONE, MachineInstruction.NONE);
    }

    Draft def(Role role, int[] registers) {
        addOperand(MachineInstruction.operand(role, true, instruction.defs.length, registers.length));
        instruction.defs = joined(instruction.defs, registers);
        return this;
    }

    Draft use(Role role, int[] registers) {
        addOperand(MachineInstruction.operand(role, false, instruction.uses.length, registers.length));
        return useImplicitly(registers);
    }

    Draft useImplicitly(int[] registers) {
        instruction.uses = joined(instruction.uses, registers);
        return this;
    }

    /** An operand that is no virtual register, such as EXEC. */
    Draft set(Role role, int operand) {
        hardware.set(role, operand);
        return this;
    }

    Draft set(Modifier modifier, int value) {
        hardware.set(modifier, value);
        return this;
    }

    /** Keeps the instruction, and everything else on its side of it. */
    Draft barrier() {
        instruction.isBarrier = true;
        return this;
    }

    private void addOperand(int operand) {
        int[] operands = Arrays.copyOf(instruction.operands, instruction.operands.length + 1);
        operands[operands.length - 1] = operand;
        instruction.operands = operands;
    }

    private static int[] joined(int[] first, int[] second) {
        int[] both = Arrays.copyOf(first, first.length + second.length);
        for (int i = 0; i < second.length; i++) {
            both[first.length + i] = second[i];
        }
        return both;
    }
}
