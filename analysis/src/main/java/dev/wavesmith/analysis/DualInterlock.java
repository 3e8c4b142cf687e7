package dev.wavesmith.analysis;

import dev.wavesmith.isa.Feature;
import dev.wavesmith.isa.Opcode;
import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.Role;
import dev.wavesmith.isa.Trait;

/** When a VOPD pair may read a register before a recent result is in it. The pairing pass and the rule share this. */
public final class DualInterlock {
    /** No result is at risk for more vector instructions than this. */
    public static final int LONGEST = 26;

    /** How long the result of a quick instruction is. */
    public static final int ORDINARY = 5;

    private DualInterlock() {}

    /** For how many vector instructions after it a result is at risk in a pair for which {@link #sharesParity} holds. */
    public static int parityWindow(Opcode writer) {
        boolean slow = writer.is(Trait.TRANSCENDENTAL)
                || writer.is(Trait.MATRIX)
                || (writer.has(Role.DST) && writer.operand(Role.DST).dwords() > 1);
        return slow ? LONGEST : ORDINARY;
    }

    /** Likewise in any pair. */
    public static int dppWindow(Opcode writer) {
        boolean dpp = writer.encoding().isDpp() || writer.encoding().isDpp8();
        return dpp && writer.set().target().has(Feature.VOPD_DPP_HAZARD) ? LONGEST : 0;
    }

    /** Whether the operands that the two halves have in one place, the first or the second, are at risk. */
    public static boolean sharesParity(int ofX, int ofY) {
        return Operands.isVgpr(ofX) && Operands.isVgpr(ofY) && ((ofX ^ ofY) & 1) == 0;
    }
}
