package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import java.util.Arrays;

/** What some instructions read and write. Scalar registers share bits, so they may seem to depend on each other when they do not. */
final class Footprint {
    private static final int WORDS = 5;
    private static final int SCALAR_WORD = 4;
    private static final int SGPR_BITS = 61;

    /** The words of what is read, then those of what is written. */
    private final long[] bits = new long[2 * WORDS];

    void clear() {
        Arrays.fill(bits, 0);
    }

    void add(RegisterList list) {
        for (int i = 0; i < list.size(); i++) {
            for (int operand = list.first(i); operand < list.first(i) + list.dwords(i); operand++) {
                int word = Operands.isVgpr(operand) ? Operands.number(operand) >> 6 : SCALAR_WORD;
                long bit = 1L << (word == SCALAR_WORD ? scalarBit(operand) : operand);
                bits[word] |= list.isRead(i) ? bit : 0;
                bits[WORDS + word] |= list.isWritten(i) ? bit : 0;
            }
        }
    }

    void add(Footprint other) {
        for (int word = 0; word < bits.length; word++) {
            bits[word] |= other.bits[word];
        }
    }

    private static int scalarBit(int operand) {
        if (Operands.isSgpr(operand)) {
            return operand % SGPR_BITS;
        }
        return SGPR_BITS + (operand == Operands.SCC ? 0 : operand >> 1 == Operands.EXEC >> 1 ? 1 : 2);
    }

    boolean writes(int vgpr) {
        return (bits[WORDS + (Operands.number(vgpr) >> 6)] & 1L << vgpr) != 0;
    }

    /** Whether this reads or writes what the other writes. */
    boolean touchesResultOf(Footprint other) {
        long shared = 0;
        for (int word = 0; word < WORDS; word++) {
            shared |= (bits[word] | bits[WORDS + word]) & other.bits[WORDS + word];
        }
        return shared != 0;
    }

    boolean commutesWith(Footprint other) {
        return !touchesResultOf(other) && !other.touchesResultOf(this);
    }

    /** Takes what another touches as no longer written. */
    void forgetWritesOf(Footprint other) {
        for (int word = 0; word < WORDS; word++) {
            bits[WORDS + word] &= ~(other.bits[word] | other.bits[WORDS + word]);
        }
    }
}
