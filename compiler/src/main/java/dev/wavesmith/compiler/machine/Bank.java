package dev.wavesmith.compiler.machine;

import java.util.List;

/** The two kinds of register, which live along different paths. */
public enum Bank {
    /** Shared by the wave, so live along the wave's path. */
    SCALAR,
    /** Written in active lanes only, so live along each lane's path. */
    VECTOR;

    public List<MachineBlock> predecessors(MachineBlock block) {
        return this == SCALAR ? block.wavePredecessors : block.lanePredecessors;
    }
}
