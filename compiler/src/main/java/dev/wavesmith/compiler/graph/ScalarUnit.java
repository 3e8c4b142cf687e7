package dev.wavesmith.compiler.graph;

import dev.wavesmith.compiler.target.Machine;
import dev.wavesmith.isa.Key;

/** What the scalar unit can do on some processors only. */
public record ScalarUnit(boolean hasHighMultiply, boolean hasWideEquality, boolean hasFloats) {
    public static ScalarUnit of(Machine machine) {
        return new ScalarUnit(machine.has(Key.S_MUL_HI_U32), machine.has(Key.S_CMP_EQ_U64), machine.has(Key.S_ADD_F32));
    }

    /** Whether it has an instruction for a VECTOR or FLOAT_COMPARE node. */
    boolean computes(Node node) {
        if (node.op == Op.FLOAT_COMPARE) {
            return hasFloats && node.immediate >> 8 < 64;
        }
        Key key = hasFloats ? node.key() : null;
        return key != null && key.onScalarUnit() != null;
    }
}
