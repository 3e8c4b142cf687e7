package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import java.util.Arrays;
import java.util.List;

/**
 * A wide load may fill registers that nothing reads. Whatever took one of them next would have to wait for the load,
 * so they stay live until an instruction waits for it anyway.
 */
public final class UnreadResults {
    private static final int LOOK_AHEAD = 32;

    private UnreadResults() {}

    public static void hold(Procedure procedure) {
        boolean[] isRead = new boolean[procedure.registers.count()];
        for (int index = procedure.blocks.size() - 1; index >= 0; index--) {
            List<MachineInstruction> code = procedure.blocks.get(index).code;
            for (int at = code.size() - 1; at >= 0; at--) {
                MachineInstruction instruction = code.get(at);
                for (int use : instruction.uses) {
                    if (use >= 0) {
                        isRead[use] = true;
                    }
                }
                for (int i = 0; instruction.defs.length > 2 && i < instruction.defs.length; i++) {
                    if (!isRead[instruction.defs[i]] && instruction.isPlainLoad()) {
                        holdUntilFirstReader(code, at, instruction.defs[i]);
                    }
                }
            }
        }
    }

    private static void holdUntilFirstReader(List<MachineInstruction> code, int load, int unread) {
        int[] results = code.get(load).defs;
        MachineInstruction holder = null;
        for (int at = load + 1; at < Math.min(code.size(), load + LOOK_AHEAD); at++) {
            MachineInstruction instruction = code.get(at);
            if (instruction.isBarrier) {
                break;
            }
            holder = instruction.kind == MachineInstruction.Kind.PLAIN ? instruction : holder;
            if (readsAny(instruction, results)) {
                break;
            }
        }
        if (holder != null) {
            holder.uses = Arrays.copyOf(holder.uses, holder.uses.length + 1);
            holder.uses[holder.uses.length - 1] = unread;
        }
    }

    private static boolean readsAny(MachineInstruction instruction, int[] registers) {
        for (int use : instruction.uses) {
            for (int register : registers) {
                if (use == register) {
                    return true;
                }
            }
        }
        return false;
    }
}
