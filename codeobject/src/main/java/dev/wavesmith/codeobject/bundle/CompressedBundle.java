package dev.wavesmith.codeobject.bundle;

import dev.wavesmith.codeobject.FatBinary;
import dev.wavesmith.codeobject.OffloadBundle;
import dev.wavesmith.codeobject.zstd.Zstd;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** A bundle compressed with zlib or zstd: its size in the file, and what it expands to. */
record CompressedBundle(long size, byte[] contents) {
    static final String MAGIC = OffloadBundle.COMPRESSED_MAGIC;

    private static final int ZLIB = 0;
    private static final int ZSTD = 1;

    static CompressedBundle expand(Span region, long expandableBytes) {
        long version = region.number(4, 2);
        long method = region.number(6, 2);
        if (version < 1 || version > 3 || method != ZLIB && method != ZSTD) {
            throw region.error("a compressed bundle has the unknown version " + version + " or method " + method);
        }
        // Version 2 added the total size, and version 3 widened both sizes.
        int width = version == 3 ? 8 : 4;
        int sizeOffset = version == 1 ? 8 : 8 + width;
        int header = sizeOffset + width + OffloadBundle.HASH_SIZE;
        long expandedSize = region.number(sizeOffset, width);
        if (expandedSize < 0 || expandedSize > FatBinary.LARGEST_BUNDLE) {
            throw region.error(
                    "a compressed bundle expands to more than the limit of " + FatBinary.LARGEST_BUNDLE + " bytes");
        }
        if (expandedSize > expandableBytes) {
            throw region.error("its compressed bundles expand to more than is plausible for a file of this size");
        }
        byte[] contents = new byte[(int) expandedSize];
        Span payload = region.from(header);
        long used = method == ZLIB ? inflate(payload, contents) : expandZstd(payload, contents);
        if (version > 1 && region.number(8, width) < header + used) {
            throw region.error("a compressed bundle is longer than its header says");
        }
        return new CompressedBundle(version > 1 ? region.number(8, width) : header + used, contents);
    }

    private static long inflate(Span payload, byte[] contents) {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(payload.firstBytes());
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

    private static long expandZstd(Span payload, byte[] contents) {
        try {
            return Zstd.expand(payload.firstBytes(), contents);
        } catch (DataFormatException corrupt) {
            throw payload.error("a compressed bundle is corrupt: " + corrupt.getMessage());
        }
    }
}
