package dev.wavesmith.compiler.machine;

import dev.wavesmith.compiler.abi.CallConvention;
import java.util.ArrayList;
import java.util.BitSet;

/** One function as machine instructions. */
public final class Procedure {
    /** A spilled value that no set of live values lists. It holds its slot from one block through another. */
    public record FarValue(int register, int firstBlock, int lastBlock) {}

    public final ArrayList<FarValue> farValues = new ArrayList<>(0);
    public final Registers registers = new Registers();

    /** In the order of the final code. */
    public final ArrayList<MachineBlock> blocks = new ArrayList<>();

    public boolean makesCalls;
    public boolean hasWholeWaveRegisters;
    public boolean hasSchedulingHints;
    public boolean hasMatrixInstructions;
    /** Whether some operand can only be an AGPR; and whether any register is in that bank yet. */
    public boolean needsAccumulators;

    public boolean hasAccumulators;

    /** The result takes this many VGPRs from v0 up, which are so not preserved. */
    public int resultVgprs;

    /** Whether the stack pointer moves at run time, so that the frame is reached through the frame pointer. */
    public boolean movesStackTop;

    /** The register that a called function's frame starts at. */
    public int frameRegister() {
        return movesStackTop ? CallConvention.FRAME_POINTER : CallConvention.STACK_POINTER;
    }

    /** The operand codes of the registers that inline assembly names in its constraints. */
    public final BitSet namedRegisters = new BitSet();

    public void append(MachineBlock block) {
        block.index = blocks.size();
        blocks.add(block);
    }
}
