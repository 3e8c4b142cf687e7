package dev.wavesmith.analysis;

import dev.wavesmith.isa.Instruction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * One function after register allocation: its blocks in layout order, of which the first is the entry.
 *
 * <p>{@code s_setpc_b64} in a block without successors is a return or a tail call; elsewhere it is a long branch.
 */
public final class MachineFunction {
    /** How a function is entered. */
    public enum Kind {
        KERNEL,
        /** Called by LLVM's convention. */
        CALLABLE,
        /** An entry point that may run off its end, into code that a driver appends. */
        SHADER
    }

    private final Kind kind;
    private final BitSet followedCalls = new BitSet();
    private final List<List<Instruction>> blocks = new ArrayList<>();
    private final List<int[]> successors = new ArrayList<>();
    private Knowledge knowledge = Knowledge.NONE;
    private int largestFirstVgpr = -1;

    public MachineFunction(Kind kind) {
        this.kind = kind;
    }

    /** Appends a block and returns its index. The list is kept, and {@link LatePasses} edits it in place. */
    public int addBlock(List<Instruction> code, int... successors) {
        blocks.add(code);
        this.successors.add(successors);
        return blocks.size() - 1;
    }

    public void setKnowledge(Knowledge knowledge) {
        this.knowledge = knowledge;
    }

    public Knowledge knowledge() {
        return knowledge;
    }

    /** Bounds the unsigned value of v0 on entry, which in a kernel is a work-item's id. */
    public void setLargestFirstVgpr(int largest) {
        largestFirstVgpr = largest;
    }

    public int largestFirstVgpr() {
        return largestFirstVgpr;
    }

    /** Says that the call which ends a block is followed: the block's successors are the callee's entries. */
    void followCall(int block) {
        followedCalls.set(block);
    }

    public boolean followsCall(int block) {
        return followedCalls.get(block);
    }

    public Kind kind() {
        return kind;
    }

    public int blockCount() {
        return blocks.size();
    }

    public List<Instruction> block(int index) {
        return blocks.get(index);
    }

    public int[] successors(int index) {
        return successors.get(index);
    }
}
