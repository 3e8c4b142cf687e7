package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.hip.process.BadAddress;
import java.nio.ByteBuffer;

/** A copy of one to three dimensions. */
public record Copy(Side to, Side from, Extent extent) implements Operation {
    private static final int CHUNK = 1 << 18;

    @Override
    public long[] pointers() {
        return new long[] {to.address(), from.address()};
    }

    @Override
    public Footprint run(Work work) {
        if (!from.isStillThere(work, "reads") || !to.isStillThere(work, "writes")) {
            return Footprint.NONE;
        }
        long rows = extent.height() * extent.depth();
        try {
            if (to.isDense(extent) && from.isDense(extent)) {
                copy(to.address(), from.address(), extent.width() * rows);
            } else {
                for (long row = 0; row < rows; row++) {
                    copy(to.row(extent, row), from.row(extent, row), extent.width());
                }
            }
        } catch (BadAddress wild) {
            Gpu gpu = to.gpu();
            String message = work.origin.function() + " fails: " + wild.getMessage();
            gpu.fail(gpu.reporter.misuse("bad-copy", work.origin, message).status);
        }
        return new Footprint(from.spans(extent), to.spans(extent));
    }

    private void copy(long destination, long source, long length) {
        Buffer written = to.buffer(destination, length);
        Buffer read = from.buffer(source, length);
        if (written != null && read != null && to.isOnDevice()) {
            // This carries along which bytes have never been written.
            written.copyFrom(read);
            return;
        }
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK, length));
        for (long done = 0; done < length; done += CHUNK) {
            from.read(source + done, chunk.clear().limit((int) Math.min(CHUNK, length - done)));
            to.write(destination + done, chunk.flip());
        }
    }
}
