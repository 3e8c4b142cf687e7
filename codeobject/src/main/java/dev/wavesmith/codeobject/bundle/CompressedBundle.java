package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.codeobject.FatBinary;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** A bundle compressed with zlib or zstd: its size in the file, and what it expands to. */
record CompressedBundle(long size, byte[] contents) {
    static final String MAGIC = "CCOB";

    private static final int ZLIB = 0;
    private static final int ZSTD = 1;
    private static final int HASH_SIZE = 8;
    private static final int SINGLE_SEGMENT = 0x20;
    private static final byte WINDOW_OF_8_MIB = 13 << 3;

    static CompressedBundle expand(Region region) {
        long version = region.number(4, 2);
        long method = region.number(6, 2);
        if (version < 1 || version > 3 || method != ZLIB && method != ZSTD) {
            throw region.error("a compressed bundle has the unknown version " + version + " or method " + method);
        }
        // Version 2 added the total size, and version 3 widened both sizes.
        int width = version == 3 ? 8 : 4;
        int sizeOffset = version == 1 ? 8 : 8 + width;
        int header = sizeOffset + width + HASH_SIZE;
        long expandedSize = region.number(sizeOffset, width);
        if (expandedSize < 0 || expandedSize > FatBinary.LARGEST_BUNDLE) {
            throw region.error(
                    "a compressed bundle expands to more than the limit of " + FatBinary.LARGEST_BUNDLE + " bytes");
        }
        byte[] contents = new byte[(int) expandedSize];
        Region payload = region.from(header);
        long used = method == ZLIB ? inflate(payload, contents) : expandZstd(payload, contents);
        if (version > 1 && region.number(8, width) < header + used) {
            throw region.error("a compressed bundle is longer than its header says");
        }
        return new CompressedBundle(version > 1 ? region.number(8, width) : header + used, contents);
    }

    private static long inflate(Region payload, byte[] contents) {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(payload.slice(0, payload.size()));
            if (inflater.inflate(contents) == contents.length
                    && inflater.inflate(new byte[1]) == 0
                    && inflater.finished()) {
                return inflater.getBytesRead();
            }
            throw payload.error("a compressed bundle is truncated, or not of the size that its header gives");
        } catch (DataFormatException corrupt) {
            throw payload.error("a compressed bundle is corrupt: " + corrupt.getMessage());
        } finally {
            inflater.end();
        }
    }

    private static long expandZstd(Region payload, byte[] contents) {
        long length = zstdFrameLength(payload);
        ByteBuffer source = payload.slice(0, length);
        byte[] frame = new byte[source.limit()];
        source.get(frame);
        // The decoder refuses larger windows, yet with the whole output in memory it has no use for one.
        if ((frame[4] & SINGLE_SEGMENT) == 0 && (frame[5] & 0xff) > WINDOW_OF_8_MIB) {
            frame[5] = WINDOW_OF_8_MIB;
        }
        int expanded;
        try {
            expanded = new ZstdDecompressor().decompress(frame, 0, frame.length, contents, 0, contents.length);
        } catch (RuntimeException corrupt) {
            throw payload.error("a compressed bundle is corrupt: " + corrupt.getMessage());
        }
        if (expanded != contents.length) {
            throw payload.error("a compressed bundle is not of the size that its header gives");
        }
        return length;
    }

    /** Steps over the frame's header and blocks, as RFC 8878 lays them out. */
    private static long zstdFrameLength(Region frame) {
        int descriptor = (int) frame.number(4, 1);
        boolean singleSegment = (descriptor & SINGLE_SEGMENT) != 0;
        int dictionaryIdSize = 1 << (descriptor & 3) >> 1;
        int contentSizeSize = descriptor >> 6 != 0 ? 1 << (descriptor >> 6) : singleSegment ? 1 : 0;
        long at = 5L + (singleSegment ? 0 : 1) + dictionaryIdSize + contentSizeSize;
        long block;
        do {
            block = frame.number(at, 3);
            boolean repeatsOneByte = (block >> 1 & 3) == 1;
            at += 3 + (repeatsOneByte ? 1 : block >> 3);
        } while ((block & 1) == 0);
        boolean hasChecksum = (descriptor & 4) != 0;
        return at + (hasChecksum ? 4 : 0);
    }
}
