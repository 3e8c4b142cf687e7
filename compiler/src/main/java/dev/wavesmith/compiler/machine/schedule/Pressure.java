package dev.wavesmith.compiler.machine.schedule;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.List;

/** How many VGPRs are live. Reordering a block changes nothing outside it, so one of these serves all of scheduling. */
public final class Pressure {
    private final Registers registers;
    private final Liveness liveness;
    private final int[] peaks;
    /** For each register: the last scan in which it was live. */
    private final int[] liveIn;

    private int scan;
    private int[] profile = new int[64];

    /** The most VGPRs that the function may have. */
    final int budget;

    public Pressure(Procedure procedure, int budget) {
        this.budget = budget;
        registers = procedure.registers;
        liveness = new Liveness(procedure, Bank.VECTOR);
        liveIn = new int[registers.count()];
        peaks = new int[procedure.blocks.size()];
        for (MachineBlock block : procedure.blocks) {
            measure(block);
        }
    }

    IntList liveOut(MachineBlock block) {
        return liveness.liveOut(block);
    }

    /** As of the block's last measurement. */
    int peak(MachineBlock block) {
        return peaks[block.index];
    }

    int peak() {
        int peak = 0;
        for (int ofBlock : peaks) {
            peak = Math.max(peak, ofBlock);
        }
        return peak;
    }

    /** The count before each instruction, and at the end. The array holds until the next call. */
    int[] measure(MachineBlock block) {
        List<MachineInstruction> code = block.code;
        if (profile.length <= code.size()) {
            profile = new int[2 * code.size()];
        }
        scan++;
        IntList liveOut = liveness.liveOut(block);
        for (int i = 0; i < liveOut.size(); i++) {
            liveIn[liveOut.get(i)] = scan;
        }
        int live = liveOut.size();
        int peak = live;
        profile[code.size()] = live;
        for (int at = code.size() - 1; at >= 0; at--) {
            MachineInstruction instruction = code.get(at);
            for (int def : instruction.defs) {
                live -= liveIn[def] == scan ? 1 : 0;
                liveIn[def] = 0;
            }
            for (int use : instruction.uses) {
                if (registers.isIn(Bank.VECTOR, use) && liveIn[use] != scan) {
                    liveIn[use] = scan;
                    live++;
                }
            }
            profile[at] = live;
            peak = Math.max(peak, live);
        }
        peaks[block.index] = peak;
        return profile;
    }
}
