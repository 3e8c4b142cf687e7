package dev.wavesmith.codeobject.zstd;

import java.util.zip.DataFormatException;

/** A stream of bits that is read from its end, where the highest bit set marks the start. Zeros follow its last bit. */
final class BackwardBits {
    private final Block block;
    private final int origin;
    private int left;

    /** Takes the block's next bytes. */
    BackwardBits(Block block, int size) throws DataFormatException {
        int start = block.take(size);
        Block.require(size > 0 && block.bytes[start + size - 1] != 0, "a bit stream has no start mark");
        this.block = block;
        origin = 8 * start;
        left = 8 * (size - 1) + Block.floorLog2(block.bytes[start + size - 1] & 0xff);
    }

    /** The bits not yet read; negative once too many were. */
    int left() {
        return left;
    }

    int peek(int count) {
        if (left >= count) {
            return block.bits(origin + left - count, count);
        }
        return left <= 0 ? 0 : block.bits(origin, left) << count - left;
    }

    void skip(int count) {
        left -= count;
    }

    int read(int count) {
        int value = peek(count);
        left -= count;
        return value;
    }

    void requireEnd() throws DataFormatException {
        Block.require(left == 0, "a bit stream is not as long as its contents");
    }
}
