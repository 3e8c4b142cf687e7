package dev.wavesmith.emulator.fusion;

import dev.wavesmith.emulator.vector.Value;
import dev.wavesmith.isa.Operands;
import java.util.BitSet;

/**
 * Gives each row of the vector file one name.
 *
 * @param ownVgprs the VGPRs from this one on are the AGPRs
 */
record Rows(int ownVgprs) {
    int of(int code) {
        return Operands.isVgpr(code) && Operands.number(code) >= ownVgprs
                ? Operands.agpr(Operands.number(code) - ownVgprs)
                : code;
    }

    /** Leaves out constants and temporaries. */
    void addRegisters(Value value, BitSet to) {
        for (int i = 0; i < value.rows() && Operands.isVector(value.row()); i++) {
            to.set(of(value.row() + i));
        }
    }
}
