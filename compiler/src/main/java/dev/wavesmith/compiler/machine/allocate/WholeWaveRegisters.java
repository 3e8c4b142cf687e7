package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import dev.wavesmith.compiler.target.UnsupportedException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fixes the places of the whole-wave VGPRs, before the others are allocated. They live along the wave's path, which
 * is the order of the code, so one scan over their intervals is enough.
 */
public final class WholeWaveRegisters {
    private final Registers registers;
    private final int[] start;
    private final int[] end;
    /** By register: the tuple that it belongs to, if any. */
    private final int[] @Nullable [] tuples;

    private final IntList inOrder = new IntList();

    private WholeWaveRegisters(Registers registers) {
        this.registers = registers;
        start = new int[registers.count()];
        end = new int[registers.count()];
        tuples = new int[registers.count()][];
    }

    /** Takes places from {@code candidates}, by number, and returns those that it took. */
    public static BitSet assign(Procedure procedure, BitSet candidates) {
        WholeWaveRegisters allocation = new WholeWaveRegisters(procedure.registers);
        allocation.findIntervals(procedure);
        return allocation.scan(candidates);
    }

    private void findIntervals(Procedure procedure) {
        int[] blockStart = new int[procedure.blocks.size()];
        int position = 1;
        for (MachineBlock block : procedure.blocks) {
            blockStart[block.index] = position;
            for (MachineInstruction instruction : block.code) {
                note(instruction, position++);
            }
            for (MachineBlock successor : new MachineBlock[] {block.taken, block.next}) {
                if (successor != null && successor.index <= block.index) {
                    extendOverLoop(blockStart[successor.index], position);
                }
            }
        }
    }

    private void note(MachineInstruction instruction, int position) {
        for (int[] operands : List.of(instruction.uses, instruction.defs)) {
            for (int register : operands) {
                if (register >= 0 && registers.isWholeWave(register)) {
                    if (start[register] == 0) {
                        start[register] = position;
                        inOrder.add(register);
                    }
                    end[register] = position;
                }
            }
        }
        for (int operand : instruction.operands) {
            int first = MachineInstruction.first(operand);
            int[] all = instruction.registersOf(operand);
            if (MachineInstruction.count(operand) > 1 && registers.isWholeWave(all[first])) {
                int[] tuple = Arrays.copyOfRange(all, first, first + MachineInstruction.count(operand));
                for (int member : tuple) {
                    tuples[member] = tuple;
                }
            }
        }
    }

    private void extendOverLoop(int loopStart, int loopEnd) {
        for (int i = 0; i < inOrder.size(); i++) {
            int register = inOrder.get(i);
            if (start[register] < loopStart && end[register] >= loopStart) {
                end[register] = loopEnd;
            }
        }
    }

    private BitSet scan(BitSet candidates) {
        BitSet taken = new BitSet();
        int[] busyUntil = new int[candidates.length()];
        for (int i = 0; i < inOrder.size(); i++) {
            int register = inOrder.get(i);
            if (registers.isFixed(register)) {
                continue;
            }
            int[] tuple = Objects.requireNonNullElse(tuples[register], new int[] {register});
            int number = 0;
            while (!isFree(number, tuple.length, start[register], candidates, busyUntil)) {
                number += Math.min(tuple.length, 2);
                if (number >= busyUntil.length) {
                    throw new UnsupportedException("whole-wave code that needs more registers than can be set aside");
                }
            }
            for (int member : tuple) {
                taken.set(number);
                busyUntil[number] = end[member];
                registers.fix(member, number++);
            }
        }
        return taken;
    }

    private static boolean isFree(int first, int count, int from, BitSet candidates, int[] busyUntil) {
        for (int number = first; number < first + count; number++) {
            if (!candidates.get(number) || busyUntil[number] >= from) {
                return false;
            }
        }
        return true;
    }
}
