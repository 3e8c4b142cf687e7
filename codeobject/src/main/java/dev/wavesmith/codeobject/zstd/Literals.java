package dev.wavesmith.codeobject.zstd;

import java.util.Arrays;
import java.util.zip.DataFormatException;

/** The bytes of a block that are not copies of earlier ones. Their Huffman code lasts from block to block. */
final class Literals {
    private static final int RAW = 0;
    private static final int ONE_BYTE = 1;
    private static final int NEW_CODE = 2;
    private static final int LONGEST_CODE = 11;
    private static final int SYMBOLS = 256;

    final byte[] bytes = new byte[Block.LARGEST];

    /** For each value of the next {@link #codeBits} bits: the length of the code, then a byte for the symbol. */
    private final short[] codes = new short[1 << LONGEST_CODE];

    private int codeBits;

    /** Reads a block's literals, and returns their number. */
    int read(Block block) throws DataFormatException {
        int header = block.number(1);
        int kind = header & 3;
        int format = header >> 2 & 3;
        if (kind == RAW || kind == ONE_BYTE) {
            int count = (format & 1) == 0 ? header >> 3 : header >> 4 | block.number(format == 1 ? 1 : 2) << 4;
            Block.require(count <= bytes.length, "a block has too many literals");
            if (kind == RAW) {
                System.arraycopy(block.bytes, block.take(count), bytes, 0, count);
            } else {
                Arrays.fill(bytes, 0, count, (byte) block.number(1));
            }
            return count;
        }
        int width = format < 2 ? 10 : format == 2 ? 14 : 18;
        int sizes = 8 * block.take(width / 4) - 4;
        int count = block.bits(sizes, width);
        int end = block.position() + block.bits(sizes + width, width);
        Block.require(count <= bytes.length, "a block has too many literals");
        if (kind == NEW_CODE) {
            readCode(block);
        }
        Block.require(codeBits > 0, "literals use the code of an earlier block, and there is none");
        int done = 0;
        if (format != 0) {
            int quarter = (count + 3) / 4;
            Block.require(3 * quarter <= count, "there are too few literals for four streams");
            for (int size : new int[] {block.number(2), block.number(2), block.number(2)}) {
                decode(new BackwardBits(block, size), done, done + quarter);
                done += quarter;
            }
        }
        decode(new BackwardBits(block, end - block.position()), done, count);
        return count;
    }

    private void decode(BackwardBits bits, int from, int to) throws DataFormatException {
        for (int i = from; i < to; i++) {
            int code = codes[bits.peek(codeBits)];
            bytes[i] = (byte) code;
            bits.skip(code >> 8);
        }
        bits.requireEnd();
    }

    /** A symbol of weight w has 2^(w-1) entries. The last weight is left out: it fills the table. */
    private void readCode(Block block) throws DataFormatException {
        int[] weights = new int[SYMBOLS];
        int count = readWeights(block, weights);
        int total = 0;
        for (int symbol = 0; symbol < count; symbol++) {
            total += 1 << weights[symbol] >> 1;
        }
        int bits = Block.floorLog2(total) + 1;
        int rest = (1 << bits) - total;
        Block.require(total > 0 && bits <= LONGEST_CODE && Integer.bitCount(rest) == 1, "a Huffman code is malformed");
        weights[count] = Block.floorLog2(rest) + 1;
        codeBits = bits;
        int filled = 0;
        for (int weight = 1; weight <= bits; weight++) {
            int entries = 1 << weight >> 1;
            for (int symbol = 0; symbol <= count; symbol++) {
                if (weights[symbol] == weight) {
                    Arrays.fill(codes, filled, filled + entries, (short) ((bits + 1 - weight) << 8 | symbol));
                    filled += entries;
                }
            }
        }
    }

    private static int readWeights(Block block, int[] weights) throws DataFormatException {
        int header = block.number(1);
        if (header >= 128) {
            int count = header - 127;
            int start = 8 * block.take((count + 1) / 2);
            for (int i = 0; i < count; i++) {
                weights[i] = block.bits(start + 4 * (i ^ 1), 4);
            }
            return count;
        }
        int end = block.position() + header;
        StateTable table = StateTable.read(block, 6, LONGEST_CODE + 1);
        BackwardBits bits = new BackwardBits(block, end - block.position());
        // Two states take turns until the bits run out.
        int[] states = {table.first(bits), table.first(bits)};
        int count = 0;
        do {
            Block.require(count < SYMBOLS - 2, "a Huffman code has too many symbols");
            weights[count] = table.symbol(states[count & 1]);
            states[count & 1] = table.next(states[count & 1], bits);
            count++;
        } while (bits.left() >= 0);
        weights[count] = table.symbol(states[count & 1]);
        return count + 1;
    }
}
