package dev.wavesmith.codeobject.zstd;

import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/** Expands compressed blocks. Each sequence in one copies some literals, and then some earlier output. */
final class Sequences {
    private static final int[] LITERAL_BITS =
            afterZeros(16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    private static final int[] MATCH_BITS =
            afterZeros(32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16);
    private static final int[] LITERAL_BASES = bases(0, LITERAL_BITS);
    private static final int[] MATCH_BASES = bases(3, MATCH_BITS);
    /** Longer offsets would lead out of any array. */
    private static final int OFFSET_CODES = 31;

    private static final StateTable USUAL_LITERALS = usual(6, "43222222222221112222222223211111----");
    private static final StateTable USUAL_MATCHES = usual(6, "143222222" + "1".repeat(37) + "-------");
    private static final StateTable USUAL_OFFSETS = usual(5, "111111222" + "1".repeat(15) + "-----");

    private final Literals literals = new Literals();
    private final int[] recentOffsets = {1, 4, 8};
    private @Nullable StateTable literalTable;
    private @Nullable StateTable offsetTable;
    private @Nullable StateTable matchTable;

    /** Appends a block's contents to the output, and returns where they end. */
    int expand(Block block, byte[] out, int start) throws DataFormatException {
        int literalCount = literals.read(block);
        int count = block.number(1);
        if (count >= 128) {
            count = count == 255 ? block.number(2) + 0x7f00 : (count - 128) << 8 | block.number(1);
        }
        int at = start;
        int used = 0;
        if (count > 0) {
            int modes = block.number(1);
            Block.require((modes & 3) == 0, "a reserved bit is set");
            literalTable = table(block, modes >> 6, USUAL_LITERALS, literalTable, 9, LITERAL_BITS.length);
            offsetTable = table(block, modes >> 4 & 3, USUAL_OFFSETS, offsetTable, 8, OFFSET_CODES);
            matchTable = table(block, modes >> 2 & 3, USUAL_MATCHES, matchTable, 9, MATCH_BITS.length);
            BackwardBits bits = new BackwardBits(block, block.remaining());
            int literalState = literalTable.first(bits);
            int offsetState = offsetTable.first(bits);
            int matchState = matchTable.first(bits);
            for (int left = count; left > 0; left--) {
                int offsetCode = offsetTable.symbol(offsetState);
                int matchCode = matchTable.symbol(matchState);
                int literalCode = literalTable.symbol(literalState);
                int offsetValue = (1 << offsetCode) + bits.read(offsetCode);
                int matched = MATCH_BASES[matchCode] + bits.read(MATCH_BITS[matchCode]);
                int taken = LITERAL_BASES[literalCode] + bits.read(LITERAL_BITS[literalCode]);
                if (left > 1) {
                    literalState = literalTable.next(literalState, bits);
                    matchState = matchTable.next(matchState, bits);
                    offsetState = offsetTable.next(offsetState, bits);
                }
                Block.require(taken <= literalCount - used, "a block has too few literals");
                Block.require(taken + matched <= out.length - at, Zstd.TOO_LONG);
                System.arraycopy(literals.bytes, used, out, at, taken);
                used += taken;
                repeat(out, at + taken, offset(offsetValue, taken), matched);
                at += taken + matched;
            }
            bits.requireEnd();
        }
        Block.require(block.remaining() == 0, "a block is longer than its contents");
        Block.require(literalCount - used <= out.length - at, Zstd.TOO_LONG);
        System.arraycopy(literals.bytes, used, out, at, literalCount - used);
        return at + literalCount - used;
    }

    /** Values up to 3 pick a recent offset. After no literals the latest makes no sense, so they count from the next. */
    private int offset(int value, int literalsTaken) {
        int rank = value > 3 ? 3 : literalsTaken == 0 ? value : value - 1;
        int offset = value > 3 ? value - 3 : rank == 3 ? recentOffsets[0] - 1 : recentOffsets[rank];
        if (rank > 1) {
            recentOffsets[2] = recentOffsets[1];
        }
        if (rank > 0) {
            recentOffsets[1] = recentOffsets[0];
        }
        recentOffsets[0] = offset;
        return offset;
    }

    /** A match may overlap its own source, and then repeats it. */
    private static void repeat(byte[] out, int at, int offset, int length) throws DataFormatException {
        Block.require(offset > 0 && offset <= at, "a match lies before the start");
        for (int done = 0; done < length; ) {
            int piece = Math.min(length - done, offset + done);
            System.arraycopy(out, at - offset, out, at + done, piece);
            done += piece;
        }
    }

    private static StateTable table(
            Block block, int mode, StateTable usual, @Nullable StateTable previous, int accuracy, int symbols)
            throws DataFormatException {
        switch (mode) {
            case 0 -> {
                return usual;
            }
            case 1 -> {
                int symbol = block.number(1);
                Block.require(symbol < symbols, "a length or an offset has an unknown code");
                return StateTable.repeating(symbol);
            }
            case 2 -> {
                return StateTable.read(block, accuracy, symbols);
            }
            default -> {
                if (previous == null) {
                    throw new DataFormatException("a block uses the table of an earlier one, and there is none");
                }
                return previous;
            }
        }
    }

    /** A predefined table, from a digit for each symbol's share, or a dash for a rare symbol. */
    private static StateTable usual(int accuracy, String digits) {
        int[] shares = new int[digits.length()];
        for (int i = 0; i < shares.length; i++) {
            shares[i] = digits.charAt(i) == '-' ? StateTable.RARE : digits.charAt(i) - '0';
        }
        return new StateTable(accuracy, shares);
    }

    private static int[] afterZeros(int zeros, int... rest) {
        int[] all = new int[zeros + rest.length];
        System.arraycopy(rest, 0, all, zeros, rest.length);
        return all;
    }

    /** Each code's lengths start where those of the code before it end. */
    private static int[] bases(int first, int[] bits) {
        int[] bases = new int[bits.length];
        bases[0] = first;
        for (int code = 1; code < bits.length; code++) {
            bases[code] = bases[code - 1] + (1 << bits[code - 1]);
        }
        return bases;
    }
}
