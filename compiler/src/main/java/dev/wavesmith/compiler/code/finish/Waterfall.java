package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.code.finish.Listing.Part;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the loop around an instruction whose scalar operands differ between lanes. Each round takes the values of the
 * first lane that is left, and runs the instruction for the lanes that share them.
 */
final class Waterfall {
    private final Machine machine;
    private final Registers registers;

    /** The first and the last instruction of each loop, in the order of the code. */
    private final ArrayList<Instruction> bounds = new ArrayList<>(0);

    Waterfall(Machine machine, Registers registers) {
        this.machine = machine;
        this.registers = registers;
    }

    private int place(int register) {
        return registers.bank(register).firstCode + registers.location(register);
    }

    void expand(MachineInstruction instruction, List<Instruction> code) {
        Instruction hardware = instruction.hardware();
        IntList scalars = new IntList();
        IntList masks = new IntList();
        for (int operand : instruction.operands) {
            int first = place(instruction.registersOf(operand)[MachineInstruction.first(operand)]);
            Role role = MachineInstruction.role(operand);
            if (!hardware.opcode().has(role)) {
                masks.add(first);
                continue;
            }
            hardware.set(role, first);
            boolean varies = MachineInstruction.isDef(operand) && !Operands.isVector(first);
            for (int i = 0; varies && i < MachineInstruction.count(operand); i++) {
                scalars.add(first + i);
            }
        }
        int entered = masks.get(0);
        int matching = masks.get(1);
        int compared = masks.get(2);
        code.add(onMasks(Key.S_MOV_B32, entered, Operands.EXEC, Operands.OFF));
        int start = code.size();
        int firstSource = instruction.uses.length - scalars.size();
        for (int i = 0; i < scalars.size(); i++) {
            int source = place(instruction.uses[firstSource + i]);
            code.add(machine.instruction(Key.V_READFIRSTLANE_B32)
                    .set(Role.DST, scalars.get(i))
                    .set(Role.SRC0, source));
        }
        for (int i = 0; i < scalars.size(); i++) {
            code.add(machine.instruction(Key.V_CMP_EQ_U32)
                    .set(Role.SDST, i == 0 ? matching : compared)
                    .set(Role.SRC0, scalars.get(i))
                    .set(Role.SRC1, place(instruction.uses[firstSource + i])));
            if (i > 0) {
                code.add(onMasks(Key.S_AND_B32, matching, matching, compared));
            }
        }
        code.add(onMasks(Key.S_AND_SAVEEXEC_B32, matching, matching, Operands.OFF));
        code.add(hardware);
        code.add(onMasks(Key.S_XOR_B32, Operands.EXEC, Operands.EXEC, matching));
        bounds.add(code.get(start));
        bounds.add(code.get(code.size() - 1));
        code.add(onMasks(Key.S_MOV_B32, Operands.EXEC, entered, Operands.OFF));
    }

    private Instruction onMasks(Key key, int result, int first, int second) {
        return new Instruction(machine.maskOpcode(key))
                .set(Role.DST, result)
                .set(Role.SRC0, first)
                .set(Role.SRC1, second);
    }

    /** Gives each loop a part of its own, once all the code is in the listing. */
    void closeLoops(Listing listing) {
        int next = 0;
        for (int index = 0; next < bounds.size(); index++) {
            Part part = listing.parts.get(index);
            int start = part.code.indexOf(bounds.get(next));
            if (start >= 0) {
                Part rest = splitOff(part, part.code.indexOf(bounds.get(next + 1)) + 1);
                Part loop = splitOff(part, start);
                loop.condition = MachineBlock.Condition.SOME_LANES;
                loop.taken = loop;
                listing.parts.addAll(++index, List.of(loop, rest));
                next += 2;
            }
        }
    }

    private static Part splitOff(Part part, int from) {
        Part rest = new Part();
        List<Instruction> tail = part.code.subList(from, part.code.size());
        rest.code.addAll(tail);
        tail.clear();
        rest.condition = part.condition;
        rest.taken = part.taken;
        rest.next = part.next;
        part.taken = null;
        part.next = rest;
        return rest;
    }
}
