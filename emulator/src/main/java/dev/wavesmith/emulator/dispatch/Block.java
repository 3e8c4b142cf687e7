package dev.wavesmith.emulator.dispatch;

import dev.wavesmith.emulator.Statistics;
import dev.wavesmith.emulator.machine.Operation;
import dev.wavesmith.emulator.machine.Step;
import dev.wavesmith.emulator.machine.Wave;
import dev.wavesmith.isa.Instruction;
import dev.wavesmith.isa.Key;
import java.util.ArrayList;
import java.util.List;

/**
 * A run of steps in which only the last can jump or stop the wave, for running without observers. A third of all
 * instructions are waits and hints; a block counts them and leaves them out.
 */
final class Block {
    static final int LONGEST = 256;

    final int steps;

    private final Operation[] operations;
    private final long[] addresses;
    private final long end;
    private final int[] categoryCounts = new int[Statistics.Category.values().length];

    Block(List<Step> run) {
        List<Step> working = new ArrayList<>();
        for (Step step : run) {
            categoryCounts[step.category()]++;
            if (step.operation() != Operation.NOTHING && step.operation() != Operation.SKIPPED) {
                working.add(step);
            }
        }
        Step last = run.get(run.size() - 1);
        this.steps = run.size();
        this.end = last.address() + last.size();
        this.operations = new Operation[working.size()];
        this.addresses = new long[working.size()];
        for (int i = 0; i < operations.length; i++) {
            operations[i] = working.get(i).operation();
            addresses[i] = working.get(i).address();
        }
    }

    /** Whether a step may use the program counter, change the wave's state, or always faults. */
    static boolean endsWith(Step step) {
        if (step.operation() == Operation.SKIPPED) {
            return false;
        }
        Instruction instruction = step.instruction();
        if (instruction == null || step.category() == Statistics.Category.OTHER.ordinal()) {
            return true;
        }
        String key = instruction.opcode().key().text();
        return step.category() == Statistics.Category.BRANCH.ordinal()
                || step.category() == Statistics.Category.BARRIER.ordinal()
                || instruction.opcode().is(Key.DS_GWS_BARRIER)
                || instruction.opcode().is(Key.DS_GWS_SEMA_P)
                || key.startsWith("s_set")
                || key.startsWith("s_sleep")
                || key.equals("s_getpc_b64")
                || key.equals("s_call_b64");
    }

    void execute(Wave wave, long[] instructionCounts) {
        wave.pc = end;
        for (int i = 0; i < operations.length; i++) {
            wave.stepAddress = addresses[i];
            operations[i].execute(wave);
        }
        for (int i = 0; i < categoryCounts.length; i++) {
            instructionCounts[i] += categoryCounts[i];
        }
    }
}
