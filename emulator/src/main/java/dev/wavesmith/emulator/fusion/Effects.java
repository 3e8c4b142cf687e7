package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.memory.MemoryInstructions;
import dev.wavesmith.emulator.vector.LaneOperation;
import dev.wavesmith.emulator.vector.Pass;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Operands;
import java.util.BitSet;

/** What steps do to registers, beyond what their operands say. */
final class Effects {
    private Effects() {}

    /** Whether M0 chooses some of its registers. */
    static boolean indexesRegisters(Instruction instruction) {
        return switch (instruction.opcode().key()) {
            case S_MOVRELS_B32,
                    S_MOVRELS_B64,
                    S_MOVRELD_B32,
                    S_MOVRELD_B64,
                    S_MOVRELSD_2_B32,
                    V_MOVRELS_B32,
                    V_MOVRELD_B32,
                    V_MOVRELSD_B32,
                    V_MOVRELSD_2_B32,
                    V_SWAPREL_B32 -> true;
            default -> false;
        };
    }

    /**
     * Adds the rows that a step may read, and those whose active lanes it is sure to overwrite. It reads before it
     * writes.
     */
    static void addRows(Step step, Rows rows, BitSet read, BitSet overwritten) {
        if (step.operation() instanceof LaneOperation operation) {
            for (Pass pass : operation.passes()) {
                if ((pass instanceof Pass.Collect collect ? collect.test() : pass) instanceof Pass.Compute compute) {
                    compute.sources().forEach(source -> rows.addRegisters(source, read));
                    rows.addRegisters(compute.result(), overwritten);
                }
            }
            return;
        }
        boolean loads = step.instruction() != null && MemoryInstructions.loadsWholeRegisters(step.instruction());
        for (int entry : step.registers()) {
            int code = entry & Step.CODE_MASK;
            if (Operands.isVector(code)) {
                (loads && entry == (code | Step.WRITTEN) ? overwritten : read).set(rows.of(code));
            }
        }
    }
}
