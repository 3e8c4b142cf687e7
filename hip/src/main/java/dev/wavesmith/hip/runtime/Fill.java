package dev.wavesmith.hip.runtime;

import dev.wavesmith.hip.process.BadAddress;
import java.nio.ByteBuffer;
import java.util.List;

/** A memset of one to three dimensions, with elements of 1, 2, 4 or 8 bytes. The extent's width is in bytes. */
public record Fill(Side to, long value, int elementSize, Extent extent) implements Operation {
    private static final int CHUNK = 1 << 16;

    @Override
    public long[] pointers() {
        return new long[] {to.address()};
    }

    @Override
    public Footprint run(Work work) {
        if (!to.isStillThere(work, "writes")) {
            return Footprint.NONE;
        }
        boolean dense = to.isDense(extent);
        long rows = extent.height() * extent.depth();
        long length = dense ? extent.width() * rows : extent.width();
        byte[] chunk = new byte[(int) Math.min(CHUNK, length)];
        for (int i = 0; value != 0 && i < chunk.length; i++) {
            chunk[i] = (byte) (value >> 8 * (i & (elementSize - 1)));
        }
        try {
            for (long row = 0; row < (dense ? 1 : rows); row++) {
                for (long done = 0; done < length; done += CHUNK) {
                    to.write(to.row(extent, row) + done, ByteBuffer.wrap(chunk, 0, (int)
                            Math.min(CHUNK, length - done)));
                }
            }
        } catch (BadAddress unmapped) {
            to.gpu().fail(Status.ILLEGAL_ADDRESS);
        }
        return new Footprint(List.of(), to.spans(extent));
    }
}
