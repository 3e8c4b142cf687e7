package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.graph.Lanes;
import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.MachineInstruction.Kind;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.compiler.target.UnsupportedException;
import dev.wavesmith.isa.Key;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Switches {@code exec} around each run of nodes that are computed in wider {@link Lanes}. Inactive lanes of a VGPR
 * may hold other values, so every VGPR that a run touches is a whole-wave register, which the allocator sets apart.
 */
final class LaneModes {
    private final Selection selection;
    private final Machine machine;
    private final Registers registers;

    private Lanes current = Lanes.ACTIVE;
    private int[] activeLanes = MachineInstruction.NONE;
    private int runStart;

    LaneModes(Selection selection) {
        this.selection = selection;
        machine = selection.machine;
        registers = selection.registers;
    }

    void switchTo(Lanes wanted) {
        if (wanted == current) {
            return;
        }
        if (current != Lanes.ACTIVE) {
            isolate(selection.code().subList(runStart, selection.code().size()));
            selection.emit(mask(Key.S_MOV_B32).use(Role.SRC0, activeLanes).set(Role.DST, Operands.EXEC));
        }
        current = wanted;
        selection.sharesMoves = wanted == Lanes.ACTIVE;
        runStart = selection.code().size();
        if (wanted == Lanes.ACTIVE) {
            return;
        }
        activeLanes = selection.newMask();
        selection.procedure.hasWholeWaveRegisters = true;
        if (wanted == Lanes.WHOLE_WAVE) {
            selection.emit(mask(Key.S_OR_SAVEEXEC_B32)
                    .set(Role.SRC0, Operands.integer(-1))
                    .def(Role.DST, activeLanes));
        } else {
            selection.emit(mask(Key.S_MOV_B32).set(Role.SRC0, Operands.EXEC).def(Role.DST, activeLanes));
            selection.emit(mask(Key.S_WQM_B32).set(Role.SRC0, Operands.EXEC).set(Role.DST, Operands.EXEC));
        }
    }

    private Draft mask(Key key) {
        return new Draft(machine.maskOpcode(key)).barrier();
    }

    void setInactive(Node node) {
        if (current == Lanes.ACTIVE) {
            selection.copy(selection.result(node), node.a());
            return;
        }
        Draft choice = new Draft(machine.opcode(Key.V_CNDMASK_B32)).use(Role.SRC2, activeLanes);
        VectorOperands operands = new VectorOperands(selection, choice);
        operands.reserveMask();
        operands.addPlain(Role.SRC0, node.b());
        operands.addPlain(Role.SRC1, node.a());
        selection.emit(choice.def(Role.DST, selection.result(node)));
    }

    /** Takes a value from a run to where ordinary code can use it. */
    void receive(Node node) {
        selection.copy(selection.result(node), node.a());
    }

    /**
     * Ordinary VGPRs are copied before the run, where reloading them is safe, and each tuple gets registers of its
     * own, since whole-wave registers are not coalesced.
     */
    private void isolate(List<MachineInstruction> run) {
        List<MachineInstruction> before = new ArrayList<>();
        List<MachineInstruction> inside = new ArrayList<>();
        for (MachineInstruction instruction : run) {
            if (instruction.kind != Kind.PLAIN
                    && instruction.kind != Kind.COPY
                    && instruction.kind != Kind.SYMBOL_ADDRESS) {
                throw new UnsupportedException("a descriptor that differs between lanes in whole-wave mode");
            }
            boolean[] isInTuple = new boolean[instruction.uses.length];
            for (int operand : instruction.operands) {
                int first = MachineInstruction.first(operand);
                int count = MachineInstruction.count(operand);
                if (!MachineInstruction.isDef(operand)
                        && count > 1
                        && !isDefinedBy(instruction, instruction.uses[first])) {
                    Arrays.fill(isInTuple, first, first + count, true);
                }
            }
            for (int i = 0; i < instruction.uses.length; i++) {
                int use = instruction.uses[i];
                if (registers.isIn(Bank.VECTOR, use) && (isInTuple[i] || !registers.isWholeWave(use))) {
                    instruction.uses[i] = registers.create(Bank.VECTOR);
                    registers.makeWholeWave(instruction.uses[i]);
                    (registers.isWholeWave(use) ? inside : before)
                            .add(MachineInstruction.copy(instruction.uses[i], use));
                }
            }
            for (int def : instruction.defs) {
                if (registers.isIn(Bank.VECTOR, def)) {
                    registers.makeWholeWave(def);
                }
            }
            inside.add(instruction);
        }
        run.clear();
        run.addAll(before);
        run.addAll(inside);
    }

    private static boolean isDefinedBy(MachineInstruction instruction, int register) {
        return Arrays.stream(instruction.defs).anyMatch(def -> def == register);
    }
}
