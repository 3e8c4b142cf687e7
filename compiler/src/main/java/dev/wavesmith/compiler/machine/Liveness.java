package dev.wavesmith.compiler.machine;

import dev.wavesmith.base.IntList;
import java.util.Arrays;
import java.util.List;

/**
 * Which registers are live at the end of each block, found by walking back from each use.
 *
 * <p>The wave's graph has paths that skip a definition and then come to a use with no lane active. So a walk never
 * goes above the first block that defines the register.
 */
public final class Liveness {

    /** By block and bank. */
    private final IntList[] liveOut;

    /** Linked lists by register: the blocks that read it before writing it, and the blocks that write it. */
    private final int[] firstRead;

    private final int[] firstWrite;
    private final IntList linkBlocks;
    private final IntList links;

    /** Finds it for all banks. */
    public Liveness(Procedure procedure) {
        int blockCount = procedure.blocks.size();
        liveOut = new IntList[Bank.COUNT * blockCount];
        for (int i = 0; i < liveOut.length; i++) {
            liveOut[i] = new IntList(0);
        }
        int registerCount = blockCount == 1 ? 0 : procedure.registers.count();
        firstRead = new int[registerCount];
        firstWrite = new int[registerCount];
        linkBlocks = new IntList(registerCount + registerCount / 2);
        links = new IntList(registerCount + registerCount / 2);
        if (registerCount > 0) {
            Arrays.fill(firstRead, -1);
            Arrays.fill(firstWrite, -1);
            collect(procedure);
            propagate(procedure);
        }
    }

    public IntList liveOut(MachineBlock block, Bank bank) {
        return liveOut[Bank.COUNT * block.index + bank.ordinal()];
    }

    private void collect(Procedure procedure) {
        // By register: twice the last block that named it, plus two; and one more if that block has written it.
        int[] states = new int[firstRead.length];
        for (MachineBlock block : procedure.blocks) {
            int read = 2 * block.index + 2;
            for (int i = 0; i < block.code.size(); i++) {
                MachineInstruction instruction = block.code.get(i);
                for (int use : instruction.uses) {
                    if (use >= 0 && states[use] < read) {
                        states[use] = read;
                        prepend(firstRead, use, block);
                    }
                }
                for (int def : instruction.defs) {
                    if (states[def] <= read) {
                        states[def] = read + 1;
                        prepend(firstWrite, def, block);
                    }
                }
            }
        }
    }

    private void prepend(int[] lists, int register, MachineBlock block) {
        linkBlocks.add(block.index);
        links.add(lists[register]);
        lists[register] = links.size() - 1;
    }

    private void propagate(Procedure procedure) {
        // Each holds the last register, plus one, for which the block was found to be so.
        int[] writes = new int[procedure.blocks.size()];
        int[] isLiveIn = new int[writes.length];
        int[] isLiveOut = new int[writes.length];
        IntList work = new IntList();
        for (int register = 0; register < firstRead.length; register++) {
            if (firstRead[register] < 0 || procedure.registers.isFar(register)) {
                continue;
            }
            Bank bank = procedure.registers.bank(register);
            int stamp = register + 1;
            int home = 0;
            for (int link = firstWrite[register]; link >= 0; link = links.get(link)) {
                home = linkBlocks.get(link);
                writes[home] = stamp;
            }
            for (int link = firstRead[register]; link >= 0; link = links.get(link)) {
                isLiveIn[linkBlocks.get(link)] = stamp;
                work.add(linkBlocks.get(link));
            }
            while (!work.isEmpty()) {
                List<MachineBlock> predecessors = bank.predecessors(procedure.blocks.get(work.removeLast()));
                for (int i = 0; i < predecessors.size(); i++) {
                    int index = predecessors.get(i).index;
                    if (index < home || isLiveOut[index] == stamp) {
                        continue;
                    }
                    isLiveOut[index] = stamp;
                    liveOut[Bank.COUNT * index + bank.ordinal()].add(register);
                    if (writes[index] != stamp && isLiveIn[index] != stamp) {
                        isLiveIn[index] = stamp;
                        work.add(index);
                    }
                }
            }
        }
    }
}
