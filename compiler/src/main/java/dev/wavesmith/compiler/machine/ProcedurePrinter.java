package dev.wavesmith.compiler.machine;

import dev.wavesmith.compiler.machine.MachineInstruction.Kind;

/** Prints machine code for people who work on the compiler. {@code %7v3} is virtual register 7, assigned to v3. */
public final class ProcedurePrinter {
    private ProcedurePrinter() {}

    public static String print(Procedure procedure) {
        StringBuilder text = new StringBuilder();
        for (MachineBlock block : procedure.blocks) {
            text.append('b').append(block.index).append(":\n");
            for (MachineInstruction instruction : block.code) {
                text.append(' ');
                print(instruction, instruction.defs, procedure.registers, text);
                text.append(" = ")
                        .append(
                                instruction.kind == Kind.PLAIN
                                        ? instruction.hardware().opcode().key()
                                        : instruction.kind);
                print(instruction, instruction.uses, procedure.registers, text);
                text.append('\n');
            }
            if (block.taken != null) {
                text.append("  if ")
                        .append(block.condition)
                        .append(" b")
                        .append(block.taken.index)
                        .append('\n');
            }
            if (block.next != null) {
                text.append("  next b").append(block.next.index).append('\n');
            }
        }
        return text.toString();
    }

    private static void print(MachineInstruction instruction, int[] operands, Registers registers, StringBuilder text) {
        for (int i = 0; i < operands.length; i++) {
            int register = operands[i];
            text.append(' ');
            if (register < 0) {
                text.append(
                        register == MachineInstruction.CONSTANT
                                ? Integer.toString(instruction.constants[i])
                                : "undefined");
                continue;
            }
            text.append('%').append(register).append(registers.bank(register).letter);
            text.append(registers.isSpilled(register) ? ".slot" : "");
            text.append(
                    registers.location(register) == Registers.NONE
                            ? ""
                            : Integer.toString(registers.location(register)));
        }
    }
}
