package dev.wavesmith.compiler.machine;

import java.util.ArrayList;
import java.util.BitSet;

/** One function as machine instructions. */
public final class Procedure {
    public final Registers registers = new Registers();

    /** In the order of the final code. */
    public final ArrayList<MachineBlock> blocks = new ArrayList<>();

    public boolean makesCalls;

    /** The operand codes of the registers that inline assembly names in its constraints. */
    public final BitSet namedRegisters = new BitSet();

    public void append(MachineBlock block) {
        block.index = blocks.size();
        blocks.add(block);
    }
}
