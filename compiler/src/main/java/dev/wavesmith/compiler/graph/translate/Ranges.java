package dev.wavesmith.compiler.graph.translate;

import dev.wavesmith.compiler.graph.Node;
import dev.wavesmith.compiler.graph.Op;
import dev.wavesmith.ir.IrType;
import dev.wavesmith.ir.MetadataNode;

/** Turns what the IR promises about a value's range into known zeros. */
final class Ranges {
    private Ranges() {}

    /** Only for a node that stands for this one IR value: a shared one could have users that got no such promise. */
    static void assume(Node loaded, IrType type, MetadataNode range) {
        boolean isOwn = loaded.op == Op.LOAD || loaded.inputs.length > 0 && loaded.a().op == Op.LOAD;
        boolean isClean = type.isInteger()
                && type.scalarBits() <= 32
                && loaded.dwords == 1
                && loaded.fitsUnsigned(type.scalarBits());
        if (isOwn
                && isClean
                && range.size() == 2
                && range.integer(0, -1) >= 0
                && range.integer(1, -1) > range.integer(0, -1)) {
            atMost(loaded, range.integer(1, 0) - 1);
        }
    }

    static Node atMost(Node dword, long largest) {
        dword.knownZeros |= -1L << 64 - Long.numberOfLeadingZeros(largest);
        dword.signBits = (byte) Math.max(dword.signBits, Integer.numberOfLeadingZeros(~(int) dword.knownZeros));
        return dword;
    }
}
