package dev.wavesmith.codeobject.zstd;

import dev.wavesmith.base.Interruption;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.DataFormatException;

/** Expands one frame whose size is known. With the whole output in memory, a window of any size will do. */
public final class Zstd {
    static final String TOO_LONG = "it expands to more than its stated size";

    private static final int MAGIC = 0xfd2fb528;
    private static final int SINGLE_SEGMENT = 0x20;
    private static final int RESERVED = 0x08;
    private static final int HAS_CHECKSUM = 0x04;

    private Zstd() {}

    /** Fills {@code out} from the frame at the start of {@code source}, and returns the frame's length. */
    public static int expand(ByteBuffer source, byte[] out) throws DataFormatException {
        ByteBuffer in = source.slice().order(ByteOrder.LITTLE_ENDIAN);
        try {
            int descriptor = readHeader(in);
            Block.require(readBlocks(in, out) == out.length, "it expands to less than its stated size");
            Block.require((descriptor & HAS_CHECKSUM) == 0 || in.getInt() == Checksum.of(out), "its checksum is wrong");
            return in.position();
        } catch (BufferUnderflowException truncated) {
            throw new DataFormatException("it ends too soon");
        }
    }

    private static int readHeader(ByteBuffer in) throws DataFormatException {
        Block.require(in.getInt() == MAGIC, "it is no zstd frame");
        int descriptor = in.get() & 0xff;
        Block.require((descriptor & RESERVED) == 0, "a reserved bit is set");
        boolean singleSegment = (descriptor & SINGLE_SEGMENT) != 0;
        int windowBytes = singleSegment ? 0 : 1;
        in.get(new byte[windowBytes]);
        for (int left = 1 << (descriptor & 3) >> 1; left > 0; left--) {
            Block.require(in.get() == 0, "it needs a dictionary");
        }
        int contentSizeBytes = descriptor >> 6 != 0 ? 1 << (descriptor >> 6) : singleSegment ? 1 : 0;
        in.get(new byte[contentSizeBytes]);
        return descriptor;
    }

    private static int readBlocks(ByteBuffer in, byte[] out) throws DataFormatException {
        Block block = new Block();
        Sequences sequences = new Sequences();
        int at = 0;
        int header;
        do {
            Interruption.check();
            header = in.getChar() | (in.get() & 0xff) << 16;
            int kind = header >> 1 & 3;
            int size = header >> 3;
            Block.require(kind != 3 && size <= Block.LARGEST, "a block's header is malformed");
            if (kind == 2) {
                block.load(in, size);
                at = sequences.expand(block, out, at);
                continue;
            }
            Block.require(size <= out.length - at, TOO_LONG);
            if (kind == 0) {
                in.get(out, at, size);
            } else {
                Arrays.fill(out, at, at + size, in.get());
            }
            at += size;
        } while ((header & 1) == 0);
        return at;
    }
}
