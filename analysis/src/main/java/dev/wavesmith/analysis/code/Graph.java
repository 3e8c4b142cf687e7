package dev.wavesmith.analysis.code;

import dev.wavesmith.analysis.MachineFunction;

/** The edges between a function's blocks. */
public final class Graph {
    private int[][] successors = new int[0][];
    private int[] firstPredecessor = new int[1];
    private int[] predecessors = new int[0];

    void load(MachineFunction function) {
        int blocks = function.blockCount();
        successors = new int[blocks][];
        firstPredecessor = new int[blocks + 1];
        for (int block = 0; block < blocks; block++) {
            successors[block] = function.successors(block);
            for (int successor : successors[block]) {
                firstPredecessor[successor]++;
            }
        }
        for (int block = 0; block < blocks; block++) {
            firstPredecessor[block + 1] += firstPredecessor[block];
        }
        predecessors = new int[firstPredecessor[blocks]];
        for (int block = blocks - 1; block >= 0; block--) {
            for (int successor : successors[block]) {
                predecessors[--firstPredecessor[successor]] = block;
            }
        }
    }

    public int[] successors(int block) {
        return successors[block];
    }

    public int predecessorCount(int block) {
        return firstPredecessor[block + 1] - firstPredecessor[block];
    }

    /** Predecessors are in layout order. */
    public int predecessor(int block, int index) {
        return predecessors[firstPredecessor[block] + index];
    }

    public boolean hasLoops() {
        for (int block = 0; block < successors.length; block++) {
            if (latch(block) >= 0) {
                return true;
            }
        }
        return false;
    }

    /** The last block that branches back to this one, or -1 if it heads no loop. */
    public int latch(int block) {
        int count = predecessorCount(block);
        return count > 0 && predecessor(block, count - 1) >= block ? predecessor(block, count - 1) : -1;
    }
}
