package dev.wavesmith.compiler.machine;

import dev.wavesmith.compiler.graph.Access;
import dev.wavesmith.compiler.graph.SchedulingHint;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.isa.Field;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Prints machine code in the text form that docs/machine-code.md describes, and that the tests of passes read back. */
public final class ProcedurePrinter {
    private final Registers registers;
    private final StringBuilder text = new StringBuilder();

    private ProcedurePrinter(Registers registers) {
        this.registers = registers;
    }

    public static String print(Procedure procedure) {
        ProcedurePrinter printer = new ProcedurePrinter(procedure.registers);
        Pressure pressure = new Pressure(procedure);
        for (MachineBlock block : procedure.blocks) {
            printer.print(block, pressure);
        }
        return printer.text.toString();
    }

    static String print(MachineInstruction instruction, Registers registers) {
        return new ProcedurePrinter(registers).line(instruction);
    }

    private void print(MachineBlock block, Pressure pressure) {
        text.append('b').append(block.index).append(':');
        text.append(block.loopDepth == 0 ? "" : " depth=" + block.loopDepth);
        for (MachineBlock predecessor : block.lanePredecessors) {
            text.append(" lanes=b").append(predecessor.index);
        }
        for (Bank bank : Bank.ALL) {
            int peak = pressure.peak(block, bank);
            text.append(peak == 0 ? "" : " live=" + peak + bank.letter);
        }
        text.append('\n');
        for (MachineInstruction instruction : block.code) {
            text.append("  ").append(line(instruction)).append('\n');
        }
        if (block.taken != null) {
            text.append("  if " + word(block.condition) + " b" + block.taken.index + '\n');
        }
        if (block.next != null) {
            text.append("  next b").append(block.next.index).append('\n');
        }
    }

    private String line(MachineInstruction instruction) {
        StringJoiner line = new StringJoiner(" ");
        if (instruction.defs.length > 0) {
            addOperands(instruction, true, line);
            line.add("=");
        }
        if (instruction.kind != Kind.PLAIN) {
            line.add(word(instruction.kind));
        }
        if (instruction.hasHardware()) {
            line.add(instruction.hardware().opcode().key() + "."
                    + word(instruction.hardware().opcode().encoding()));
        }
        addOperands(instruction, false, line);
        if (instruction.hasHardware()) {
            addSettings(instruction, line);
        }
        addMarks(instruction, line);
        return line.toString();
    }

    private void addOperands(MachineInstruction instruction, boolean defs, StringJoiner line) {
        int[] all = defs ? instruction.defs : instruction.uses;
        String[] words = new String[all.length];
        for (int i = 0; i < all.length; i++) {
            words[i] = all[i] == MachineInstruction.CONSTANT
                    ? Integer.toString(instruction.constants[i])
                    : all[i] == MachineInstruction.UNDEFINED ? "undefined" : register(all[i]);
        }
        for (int operand : instruction.operands) {
            if (MachineInstruction.isDef(operand) == defs) {
                int first = MachineInstruction.first(operand);
                words[first] = word(MachineInstruction.role(operand)) + "(" + words[first];
                words[first + MachineInstruction.count(operand) - 1] += ")";
            }
        }
        List.of(words).forEach(line::add);
    }

    private String register(int register) {
        return "%" + registers.bank(register).letter + register
                + (registers.isFixed(register) ? ":fixed" : "")
                + (registers.isWholeWave(register) ? ":wave" : "")
                + (registers.isSpilled(register) ? ":slot" : "")
                + (registers.location(register) == Registers.NONE ? "" : ":" + registers.location(register));
    }

    /** The operands that are no virtual registers, by their codes, and the modifiers that are set. */
    private static void addSettings(MachineInstruction instruction, StringJoiner line) {
        Instruction hardware = instruction.hardware();
        Instruction blank = new Instruction(hardware.opcode());
        for (Field field : hardware.opcode().fields()) {
            if (!field.isOperand() && hardware.get(field.modifier()) != blank.get(field.modifier())) {
                line.add(word(field.modifier()) + "=" + hardware.get(field.modifier()));
            } else if (field.isOperand() && hardware.get(field.role()) != blank.get(field.role())) {
                int code = hardware.get(field.role());
                line.add(word(field.role()) + "="
                        + (code == Operands.EXEC ? "exec" : code == Operands.M0 ? "m0" : "#" + code));
            }
        }
        if (hardware.literal() != 0) {
            line.add("literal=" + hardware.literal());
        }
    }

    private static void addMarks(MachineInstruction instruction, StringJoiner line) {
        SchedulingHint hint = instruction.hint;
        if (hint != null) {
            line.add("!" + word(hint.kind()) + "," + hint.mask() + "," + hint.size() + "," + hint.pipeline());
        }
        Access access = instruction.access;
        if (access != null) {
            line.add("!" + word(access.space) + "," + access.bytes
                    + (access.base == 0 ? "" : "," + access.base + "," + access.offset));
            if (access.invariant) {
                line.add("!invariant");
            }
        }
        if (instruction.isBarrier && hint == null) {
            line.add("!ordered");
        }
        if (instruction.writesEarly) {
            line.add("!early");
        }
        if (instruction.pipeline != 0) {
            line.add("!pipeline," + instruction.pipeline);
        }
        if (instruction.clobbers != null) {
            line.add("!clobbers," + instruction.clobbers.toString().replaceAll("[{} ]", ""));
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
