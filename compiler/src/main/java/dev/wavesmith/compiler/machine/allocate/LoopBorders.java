package dev.wavesmith.compiler.machine.allocate;

import dev.wavesmith.base.IntList;
import dev.wavesmith.compiler.machine.Bank;
import dev.wavesmith.compiler.machine.Liveness;
import dev.wavesmith.compiler.machine.MachineBlock;
import dev.wavesmith.compiler.machine.MachineInstruction;
import dev.wavesmith.compiler.machine.Procedure;
import dev.wavesmith.compiler.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits live ranges at the borders of innermost loops: inside, each value has a register of its own, with a copy on the
 * way in and on the way out. The two can then be spilled or placed apart, and where they are not, the copies vanish.
 * It leaves alone a loop with more than one way in, or whose exits do not all lead to one block of their own.
 */
final class LoopBorders {
    /** The copy after a loop, and which of its entries only give back what the loop was handed. */
    private record Exit(MachineInstruction copy, BitSet unchanged) {}

    private final Procedure procedure;
    private final Registers registers;
    private final Bank bank;
    private final Liveness liveness;
    private final List<Exit> exits = new ArrayList<>();
    /** By register: its name in the present loop, plus one. */
    private final int[] inner;

    private final BitSet written = new BitSet();

    private LoopBorders(Procedure procedure, Bank bank, Liveness liveness) {
        this.procedure = procedure;
        this.bank = bank;
        this.liveness = liveness;
        registers = procedure.registers;
        inner = new int[registers.count()];
    }

    static LoopBorders split(Procedure procedure, Bank bank, Liveness liveness) {
        LoopBorders borders = new LoopBorders(procedure, bank, liveness);
        // Far values are in no set of live ones, and a function that has them has too many loops to copy at each.
        if (procedure.farValues.isEmpty()) {
            borders.splitAll();
        }
        return borders;
    }

    private void splitAll() {
        List<MachineBlock> blocks = procedure.blocks;
        int[] headerOf = new int[blocks.size()];
        int[] lastOf = new int[blocks.size()];
        Arrays.fill(headerOf, -1);
        for (int index = blocks.size() - 1, nextHeader = blocks.size(); index >= 0; index--) {
            int last = -1;
            for (MachineBlock predecessor : bank.predecessors(blocks.get(index))) {
                last = Math.max(last, predecessor.index);
            }
            if (last >= index && last < nextHeader) {
                Arrays.fill(headerOf, index, last + 1, index);
                lastOf[index] = last;
            }
            nextHeader = last >= index ? index : nextHeader;
        }
        @Nullable MachineBlock[] entryOf = new MachineBlock[blocks.size()];
        @Nullable MachineBlock[] exitOf = new MachineBlock[blocks.size()];
        BitSet unfit = new BitSet();
        for (MachineBlock block : blocks) {
            int own = headerOf[block.index];
            for (MachineBlock predecessor : bank.predecessors(block)) {
                int from = headerOf[predecessor.index];
                if (own >= 0 && from != own) {
                    unfit.set(own, unfit.get(own) || block.index != own || entryOf[own] != null || from >= 0);
                    entryOf[own] = predecessor;
                }
                if (from >= 0 && from != own) {
                    boolean isOnlyExit = exitOf[from] == null || exitOf[from] == block;
                    unfit.set(from, unfit.get(from) || !isOnlyExit || !isReachedOnlyFrom(block, from, headerOf));
                    exitOf[from] = block;
                }
            }
        }
        for (int header = 0; header < blocks.size(); header++) {
            MachineBlock entry = entryOf[header];
            MachineBlock exit = exitOf[header];
            if (entry != null && exit != null && entry.taken == null && !unfit.get(header)) {
                split(entry, blocks.subList(header, lastOf[header] + 1), exit);
            }
        }
    }

    private boolean isReachedOnlyFrom(MachineBlock block, int header, int[] headerOf) {
        List<MachineBlock> predecessors = bank.predecessors(block);
        return predecessors.size() <= 4 && predecessors.stream().allMatch(each -> headerOf[each.index] == header);
    }

    private void split(MachineBlock entry, List<MachineBlock> loop, MachineBlock exit) {
        int[] entering = splittable(liveness.liveOut(entry, bank));
        int[] leaving = splittable(liveInto(exit));
        int[] arrived = innerNames(entering);
        int[] left = innerNames(leaving);
        written.clear();
        for (MachineBlock block : loop) {
            for (MachineInstruction instruction : block.code) {
                instruction.uses = renamed(instruction.uses, false);
                instruction.defs = renamed(instruction.defs, true);
            }
        }
        BitSet unchanged = new BitSet();
        for (int i = 0; i < leaving.length; i++) {
            unchanged.set(i, !written.get(leaving[i]));
            inner[leaving[i]] = 0;
        }
        for (int register : entering) {
            inner[register] = 0;
        }
        // A checkpoint may hold the old lists.
        entry.code = new ArrayList<>(entry.code);
        exit.code = new ArrayList<>(exit.code);
        entry.code.add(border(arrived, entering));
        exit.code.add(0, border(leaving, left));
        exits.add(new Exit(exit.code.get(0), unchanged));
    }

    private static MachineInstruction border(int[] defs, int[] uses) {
        MachineInstruction copy = MachineInstruction.copy(defs, uses, new int[defs.length]);
        copy.isBarrier = true;

        return copy;
    }

    private IntList liveInto(MachineBlock block) {
        BitSet live = new BitSet();
        IntList liveOut = liveness.liveOut(block, bank);
        for (int i = 0; i < liveOut.size(); i++) {
            live.set(liveOut.get(i));
        }
        for (int at = block.code.size() - 1; at >= 0; at--) {
            for (int def : block.code.get(at).defs) {
                live.clear(def);
            }
            for (int use : block.code.get(at).uses) {
                if (registers.isIn(bank, use)) {
                    live.set(use);
                }
            }
        }
        IntList list = new IntList();
        live.stream().forEach(list::add);
        return list;
    }

    private int[] splittable(IntList live) {
        IntList kept = new IntList(live.size());
        for (int i = 0; i < live.size(); i++) {
            int register = live.get(i);
            if (!registers.isFixed(register)
                    && !registers.isWholeWave(register)
                    && !registers.isSpilled(register)
                    && !registers.isConstant(register)) {
                kept.add(register);
            }
        }
        return kept.toArray();
    }

    private int[] innerNames(int[] outer) {
        int[] names = new int[outer.length];
        for (int i = 0; i < outer.length; i++) {
            if (inner[outer[i]] == 0) {
                inner[outer[i]] = registers.createLike(outer[i]) + 1;
            }
            names[i] = inner[outer[i]] - 1;
        }
        return names;
    }

    private int[] renamed(int[] original, boolean areWritten) {
        int[] operands = original.clone();
        for (int i = 0; i < operands.length; i++) {
            int register = operands[i];
            if (register >= 0 && inner[register] != 0) {
                if (areWritten) {
                    written.set(register);
                }
                operands[i] = inner[register] - 1;
            }
        }
        return operands;
    }

    /** After spilling: a value that the loop only read is still in the slot that it came from. */
    void dropNeedlessStores() {
        for (Exit exit : exits) {
            MachineInstruction copy = exit.copy;
            IntList defs = new IntList();
            IntList uses = new IntList();
            for (int i = 0; i < copy.defs.length; i++) {
                if (!exit.unchanged.get(i) || !registers.isSpilled(copy.defs[i]) || registers.isSpilled(copy.uses[i])) {
                    defs.add(copy.defs[i]);
                    uses.add(copy.uses[i]);
                }
            }
            copy.defs = defs.toArray();
            copy.uses = uses.toArray();
        }
    }
}
