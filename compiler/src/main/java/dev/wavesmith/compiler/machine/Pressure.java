package dev.wavesmith.compiler.machine;

import dev.wavesmith.base.IntList;
import java.util.Arrays;
import java.util.List;

/**
 * How many registers of each bank are live, and where each value dies. Reordering a block changes nothing outside it,
 * so one of these serves until instructions are added. Spilled values do not count.
 */
public final class Pressure {
    private final Procedure procedure;
    private final Registers registers;
    private final Liveness liveness;
    /** By block and bank. */
    private final int[] peaks;
    /** By register: the last scan in which it was live. */
    private final int[] liveIn;

    private int scan;

    /** By block: the list that was measured last, and where its positions and its operands start in the arrays below. */
    private final List<?>[] measured;

    private final int[] positionStarts;
    private final int[] operandStarts;
    /** By position and bank: the count before each instruction, and then at the block's end. */
    private final int[] counts;
    /** Each instruction's uses and then its defs, from its {@link #firstOperand}: whether the value is dead after it. */
    private final boolean[] ends;

    private final int[] firstOperand;
    /** The first position of the block in hand. */
    private int origin;

    public Pressure(Procedure procedure) {
        this(procedure, new Liveness(procedure));
    }

    public Pressure(Procedure procedure, Liveness liveness) {
        this.procedure = procedure;
        this.liveness = liveness;
        registers = procedure.registers;
        liveIn = new int[registers.count()];
        peaks = new int[Bank.COUNT * procedure.blocks.size()];
        measured = new List<?>[procedure.blocks.size()];
        positionStarts = new int[measured.length];
        operandStarts = new int[measured.length];
        int positions = 0;
        int operands = 0;
        for (MachineBlock block : procedure.blocks) {
            positionStarts[block.index] = positions;
            operandStarts[block.index] = operands;
            positions += block.code.size() + 1;
            for (int i = 0; i < block.code.size(); i++) {
                operands += block.code.get(i).uses.length + block.code.get(i).defs.length;
            }
        }
        counts = new int[Bank.COUNT * positions];
        firstOperand = new int[positions];
        ends = new boolean[operands];
        for (MachineBlock block : procedure.blocks) {
            measure(block);
        }
    }

    public Liveness liveness() {
        return liveness;
    }

    /** As of the block's last measurement. */
    public int peak(MachineBlock block, Bank bank) {
        return peaks[Bank.COUNT * block.index + bank.ordinal()];
    }

    public int peak(Bank bank) {
        int peak = 0;
        for (int i = 0; i < procedure.blocks.size(); i++) {
            peak = Math.max(peak, peaks[Bank.COUNT * i + bank.ordinal()]);
        }
        return peak;
    }

    public int liveBefore(int at, int bank) {
        return counts[Bank.COUNT * (origin + at) + bank];
    }

    public boolean isLastUse(int at, int use) {
        return ends[firstOperand[origin + at] + use];
    }

    public boolean isNeverRead(int at, MachineInstruction instruction, int def) {
        return ends[firstOperand[origin + at] + instruction.uses.length + def];
    }

    /** Makes this the block that positions refer to. A new order must come in a new list. */
    public void measure(MachineBlock block) {
        List<MachineInstruction> code = block.code;
        origin = positionStarts[block.index];
        if (measured[block.index] == code) {
            return;
        }
        measured[block.index] = code;
        scan++;
        int[] live = new int[Bank.COUNT + 1];
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            IntList liveOut = liveness.liveOut(block, Bank.ALL.get(bank));
            for (int i = 0; i < liveOut.size(); i++) {
                liveIn[liveOut.get(i)] = scan;
                live[registers.file(liveOut.get(i))]++;
            }
        }
        Arrays.fill(peaks, Bank.COUNT * block.index, Bank.COUNT * (block.index + 1), 0);
        record(block, code.size(), live);
        int operand = operandStarts[block.index];
        for (int at = code.size() - 1; at >= 0; at--) {
            MachineInstruction instruction = code.get(at);
            firstOperand[origin + at] = operand;
            step(instruction, operand, live);
            if (instruction.kind == MachineInstruction.Kind.PHI_COPY) {
                discountMirrors(block, instruction, operand);
            }
            operand += instruction.uses.length + instruction.defs.length;
            record(block, at, live);
        }
    }

    private void step(MachineInstruction instruction, int operand, int[] live) {
        int[] uses = instruction.uses;
        int[] defs = instruction.defs;

        for (int i = 0; i < defs.length; i++) {
            boolean isLive = liveIn[defs[i]] == scan;
            ends[operand + uses.length + i] = !isLive;
            live[registers.file(defs[i])] -= isLive ? 1 : 0;
            liveIn[defs[i]] = 0;
        }
        for (int i = 0; i < uses.length; i++) {
            int use = uses[i];
            boolean isLast = use >= 0 && liveIn[use] != scan;
            ends[operand + i] = isLast;
            if (isLast) {
                liveIn[use] = scan;
                live[registers.file(use)]++;
            }
        }
    }

    /** A phi whose source lives on can share its register to the block's end, which is all that has been measured yet. */
    private void discountMirrors(MachineBlock block, MachineInstruction copy, int operand) {
        for (int i = 0; i < copy.uses.length; i++) {
            int file = registers.file(copy.defs[i]);
            boolean areBothLive = !ends[operand + i] && !ends[operand + copy.uses.length + i];
            if (areBothLive && file < Bank.COUNT && copy.uses[i] >= 0 && registers.file(copy.uses[i]) == file) {
                peaks[Bank.COUNT * block.index + file]--;
            }
        }
    }

    private void record(MachineBlock block, int at, int[] live) {
        for (int bank = 0; bank < Bank.COUNT; bank++) {
            counts[Bank.COUNT * (origin + at) + bank] = live[bank];
            peaks[Bank.COUNT * block.index + bank] = Math.max(peaks[Bank.COUNT * block.index + bank], live[bank]);
        }
    }
}
