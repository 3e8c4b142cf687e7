package dev.wavesmith.compiler.code.finish;

import dev.wavesmith.isa.Operands;
import dev.wavesmith.isa.RegisterList;
import dev.wavesmith.isa.VgprBanks;
import java.util.Arrays;

/** What some instructions read and write. Scalar registers share bits, so they may seem to depend on each other when they do not. */
final class Footprint {
    private static final int SGPR_BITS = 61;

    /** For the scalar registers and then for each 64 VGPRs: a word of what is read, and one of what is written. */
    private long[] bits = new long[2 * (1 + VgprBanks.SIZE / Long.SIZE)];

    void clear() {
        Arrays.fill(bits, 0);
    }

    void add(RegisterList list) {
        for (int i = 0; i < list.size(); i++) {
            for (int operand = list.first(i), end = operand + list.dwords(i), count; operand < end; operand += count) {
                int word = Operands.isVgpr(operand) ? wordOf(operand) : 0;
                count = word == 0 ? 1 : Math.min(end - operand, Long.SIZE - (operand & Long.SIZE - 1));
                long run = -1L >>> -count << (word == 0 ? scalarBit(operand) : operand);
                reach(word + 2);
                bits[word] |= list.isRead(i) ? run : 0;
                bits[word + 1] |= list.isWritten(i) ? run : 0;
            }
        }
    }

    void add(Footprint other) {
        reach(other.bits.length);
        for (int word = 0; word < other.bits.length; word++) {
            bits[word] |= other.bits[word];
        }
    }

    private void reach(int words) {
        if (words > bits.length) {
            bits = Arrays.copyOf(bits, words);
        }
    }

    private static int wordOf(int vgpr) {
        return 2 + 2 * (Operands.number(vgpr) >> 6);
    }

    private static int scalarBit(int operand) {
        if (Operands.isSgpr(operand)) {
            return operand % SGPR_BITS;
        }
        return SGPR_BITS + (operand == Operands.SCC ? 0 : operand >> 1 == Operands.EXEC >> 1 ? 1 : 2);
    }

    boolean writes(int vgpr) {
        return wordOf(vgpr) < bits.length && (bits[wordOf(vgpr) + 1] & 1L << vgpr) != 0;
    }

    /** Whether this reads or writes what the other writes. */
    boolean touchesResultOf(Footprint other) {
        long shared = 0;
        for (int word = Math.min(bits.length, other.bits.length) - 2; word >= 0; word -= 2) {
            shared |= (bits[word] | bits[word + 1]) & other.bits[word + 1];
        }
        return shared != 0;
    }

    boolean commutesWith(Footprint other) {
        return !touchesResultOf(other) && !other.touchesResultOf(this);
    }

    /** Takes what another touches as no longer written. */
    void forgetWritesOf(Footprint other) {
        for (int word = Math.min(bits.length, other.bits.length) - 2; word >= 0; word -= 2) {
            bits[word + 1] &= ~(other.bits[word] | other.bits[word + 1]);
        }
    }
}
