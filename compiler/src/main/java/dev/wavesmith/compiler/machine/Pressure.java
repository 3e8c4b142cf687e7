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

    /** For the block last measured: by instruction and bank, the count before it; and then the count at the end. */
    private int[] counts = {};
    /** Each instruction's uses and then its defs, from its {@link #firstOperand}: whether the value is dead after it. */
    private boolean[] ends = new boolean[256];

    private int[] firstOperand = {};

    public Pressure(Procedure procedure) {
        this(procedure, new Liveness(procedure));
    }

    public Pressure(Procedure procedure, Liveness liveness) {
        this.procedure = procedure;
        this.liveness = liveness;
        registers = procedure.registers;
        liveIn = new int[registers.count()];
        peaks = new int[Bank.COUNT * procedure.blocks.size()];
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
        return counts[Bank.COUNT * at + bank];
    }

    public boolean isLastUse(int at, int use) {
        return ends[firstOperand[at] + use];
    }

    public boolean isNeverRead(int at, MachineInstruction instruction, int def) {
        return ends[firstOperand[at] + instruction.uses.length + def];
    }

    /** Makes this the block that positions refer to. */
    public void measure(MachineBlock block) {
        List<MachineInstruction> code = block.code;
        if (firstOperand.length <= code.size()) {
            firstOperand = new int[2 * code.size() + 1];
            counts = new int[Bank.COUNT * firstOperand.length];
        }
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
        int operand = 0;
        for (int at = code.size() - 1; at >= 0; at--) {
            MachineInstruction instruction = code.get(at);
            firstOperand[at] = operand;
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
        if (operand + uses.length + defs.length > ends.length) {
            ends = Arrays.copyOf(ends, 2 * (operand + uses.length + defs.length));
        }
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
            counts[Bank.COUNT * at + bank] = live[bank];
            peaks[Bank.COUNT * block.index + bank] = Math.max(peaks[Bank.COUNT * block.index + bank], live[bank]);
        }
    }
}
