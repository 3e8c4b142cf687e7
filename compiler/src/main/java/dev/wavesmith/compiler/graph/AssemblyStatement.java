package dev.wavesmith.compiler.graph;

import dev.wavesmith.isa.Operands;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Inline assembly with its constraints decided. It is the detail of a node that has an input for each input operand
 * held in registers, in order, and whose outputs are nodes of their own.
 *
 * @param operands in the order in which the text numbers them
 * @param clobbers the operand codes of the registers that it overwrites besides
 * @param context the module's own assembly, whose macros and values it may use
 * @param position where it is in the source
 */
public record AssemblyStatement(String text, List<Operand> operands, BitSet clobbers, String context, int position) {
    /** What holds an operand. */
    public enum Holder {
        SGPR,
        VGPR,
        AGPR,
        /** M0, EXEC or SCC. */
        SPECIAL,
        IMMEDIATE
    }

    /** One operand of the text. */
    public static final class Operand implements Placement.Source {
        public boolean isOutput;
        public boolean isEarlyClobber;
        public Holder holder = Holder.IMMEDIATE;
        public int dwords;
        public boolean isMask;

        /** The operand code of the first register, if that is not left to the allocator. */
        public int register = Operands.OFF;

        /** For an input: the index of the output whose registers it shares, or -1. */
        public int tiedTo = -1;

        public long immediate;

        /** For an immediate that is an address: its name. */
        public @Nullable String symbol;

        /** Whether the value has 16 bits, whether its constraint names half a VGPR, and whether that is the upper half. */
        public boolean isNarrow;

        public boolean namesHalf;
        public boolean isHighHalf;

        @Override
        public Placement placement() {
            return isMask || holder == Holder.VGPR || holder == Holder.AGPR ? Placement.PER_LANE : Placement.SCALAR;
        }
    }
}
