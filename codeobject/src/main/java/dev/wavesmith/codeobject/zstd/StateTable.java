package dev.wavesmith.codeobject.zstd;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/** A finite-state entropy table: each state stands for a symbol, and says how to read the next state. */
final class StateTable {
    /** The share of a symbol that is rarer than one state in the table. */
    static final int RARE = -1;

    private final int accuracy;
    /** The next state's base, then a byte each for its number of bits and for the symbol. */
    private final int[] states;

    /** The shares are each symbol's number of states, which add up to two to the power of the accuracy. */
    StateTable(int accuracy, int[] shares) {
        this.accuracy = accuracy;
        int size = 1 << accuracy;
        states = new int[size];
        int common = size;
        for (int symbol = 0; symbol < shares.length; symbol++) {
            if (shares[symbol] == RARE) {
                states[--common] = symbol;
            }
        }
        int stride = (size >> 1) + (size >> 3) + 3;
        int state = 0;
        int[] ranks = new int[shares.length];
        for (int symbol = 0; symbol < shares.length; symbol++) {
            ranks[symbol] = Math.abs(shares[symbol]);
            for (int i = 0; i < shares[symbol]; i++) {
                states[state] = symbol;
                do {
                    state = (state + stride) & (size - 1);
                } while (state >= common);
            }
        }
        for (state = 0; state < size; state++) {
            int rank = ranks[states[state]]++;
            int bits = accuracy - Block.floorLog2(rank);
            states[state] |= ((rank << bits) - size) << 16 | bits << 8;
        }
    }

    /** The table that gives one symbol every time, and reads no bits. */
    static StateTable repeating(int symbol) {
        int[] shares = new int[symbol + 1];
        shares[symbol] = 1;
        return new StateTable(0, shares);
    }

    /** Reads the shares from a block. Each takes just the bits that the states still to be given out need. */
    static StateTable read(Block block, int greatestAccuracy, int symbols) throws DataFormatException {
        int start = 8 * block.position();
        int end = start + 8 * block.remaining();
        int accuracy = block.bits(start, 4) + 5;
        Block.require(accuracy <= greatestAccuracy, "an entropy table is too large");
        int[] shares = new int[symbols];
        int at = start + 4;
        int symbol = 0;
        for (int left = 1 << accuracy; left > 0; ) {
            Block.require(symbol < symbols && at < end, "an entropy table has too many symbols");
            int bits = Block.floorLog2(left + 1);
            int shortCodes = (2 << bits) - 2 - left;
            int value = block.bits(at, bits);
            at += bits;
            if (value >= shortCodes) {
                Block.require(at < end, "a block ends too soon");
                value += block.bits(at++, 1) * ((1 << bits) - shortCodes);
            }
            shares[symbol++] = value - 1;
            left -= Math.abs(value - 1);
            for (int zeros = value == 1 ? 3 : 0; zeros == 3 && at < end; at += 2) {
                zeros = block.bits(at, 2);
                symbol += zeros;
            }
        }
        block.take((at - start + 7) / 8);
        return new StateTable(accuracy, Arrays.copyOf(shares, symbol));
    }

    int first(BackwardBits bits) {
        return bits.read(accuracy);
    }

    int symbol(int state) {
        return states[state] & 0xff;
    }

    int next(int state, BackwardBits bits) {
        int entry = states[state];
        return (entry >>> 16) + bits.read(entry >> 8 & 0xff);
    }
}
