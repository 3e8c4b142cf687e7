package dev.wavesmith.compiler.machine.select;

import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import java.util.ArrayList;

/** Removes the instructions whose results nothing reads. One backward walk is enough, since phis stay. */
public final class UnusedCode {
    private UnusedCode() {}

    public static void remove(Procedure procedure) {
        boolean[] used = new boolean[procedure.registers.count()];
        for (int index = procedure.blocks.size() - 1; index >= 0; index--) {
            MachineBlock block = procedure.blocks.get(index);
            ArrayList<MachineInstruction> code = block.code;
            int firstKept = code.size();
            boolean sccIsRead = false;
            for (int i = code.size() - 1; i >= 0; i--) {
                MachineInstruction instruction = code.get(i);
                if (isNeeded(instruction, used) || sccIsRead && instruction.writesScc()) {
                    code.set(--firstKept, instruction);
                    sccIsRead = instruction.readsScc() || sccIsRead && !instruction.writesScc();
                    for (int use : instruction.uses) {
                        if (use >= 0) {
                            used[use] = true;
                        }
                    }
                }
            }
            code.subList(0, firstKept).clear();
        }
    }

    private static boolean isNeeded(MachineInstruction instruction, boolean[] used) {
        for (int def : instruction.defs) {
            if (used[def]) {
                return true;
            }
        }
        return instruction.isBarrier || instruction.access != null && !instruction.isPlainLoad();
    }
}
