package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.BitSet;

/** Finds VGPRs that each copy can pass values through, in a function that could set none aside for that. */
final class IdleVgprs {
    private final Registers registers;
    private final Liveness liveness;
    private final BitSet candidates;

    IdleVgprs(Procedure procedure, BitSet candidates) {
        registers = procedure.registers;
        liveness = new Liveness(procedure);
        this.candidates = candidates;
    }

    /** For each of the block's instructions: up to two that hold nothing before or after it. */
    int[][] in(MachineBlock block) {
        int[][] idle = new int[block.code.size()][];
        BitSet live = new BitSet();
        IntList atEnd = liveness.liveOut(block, Bank.VECTOR);
        for (int i = 0; i < atEnd.size(); i++) {
            live.set(atEnd.get(i));
        }
        for (int at = idle.length - 1; at >= 0; at--) {
            MachineInstruction instruction = block.code.get(at);
            BitSet free = (BitSet) candidates.clone();
            live.stream().forEach(register -> strike(free, register));
            for (int def : instruction.defs) {
                strike(free, def);
                live.clear(def);
            }
            for (int use : instruction.uses) {
                if (registers.isIn(Bank.VECTOR, use)) {
                    strike(free, use);
                    live.set(use);
                }
            }
            idle[at] = free.stream().limit(RegisterPlan.TEMPORARIES).toArray();
        }
        return idle;
    }

    private void strike(BitSet vgprs, int register) {
        if (registers.isIn(Bank.VECTOR, register)
                && !registers.isSpilled(register)
                && registers.location(register) != Registers.NONE) {
            vgprs.clear(Bank.VECTOR.firstCode + registers.location(register));
        }
    }
}
