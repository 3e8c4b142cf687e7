package dev.wavesmith.compiler.machine;

import dev.wavesmith.isa.Operands;
import java.util.List;

/** The kinds of register. Each has a file of its own. */
public enum Bank {
    /** Shared by the wave, so live along the wave's path. */
    SCALAR(Operands.SGPR0, 's'),
    /** Written in active lanes only, so live along each lane's path. */
    VECTOR(Operands.VGPR0, 'v'),
    /** AGPRs. They live as VGPRs do, but only matrix and memory instructions can use them. */
    ACCUMULATOR(Operands.AGPR0, 'a');

    public static final int COUNT = 3;
    public static final List<Bank> ALL = List.of(values());

    /** The operand code of register 0. */
    public final int firstCode;

    final char letter;

    Bank(int firstCode, char letter) {
        this.firstCode = firstCode;
        this.letter = letter;
    }

    public List<MachineBlock> predecessors(MachineBlock block) {
        return this == SCALAR ? block.wavePredecessors : block.lanePredecessors;
    }
}
