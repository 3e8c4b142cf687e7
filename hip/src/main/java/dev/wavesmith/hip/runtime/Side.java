package dev.wavesmith.hip.runtime;

import dev.wavesmith.emulator.Buffer;
import dev.wavesmith.hip.process.Origin;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a copy or a fill reads or writes.
 *
 * @param block null for pageable memory
 * @param slicePitch the bytes from one slice to the next
 */
public record Side(Gpu gpu, @Nullable Block block, long address, long pitch, long slicePitch) {
    /** Looks an address up, and refuses rows that leave its block. {@code verb} is "reads" or "writes". */
    public static Side of(
            Gpu gpu, long address, long pitch, long slicePitch, Extent extent, Origin origin, String verb) {
        Status.INVALID_VALUE.unless(address != 0);
        Status.INVALID_PITCH_VALUE.unless(extent.height() == 1 || Long.compareUnsigned(pitch, extent.width()) >= 0);
        Block block = gpu.blocks.find(address);
        Side side = new Side(gpu, block, address, pitch, slicePitch);
        long length = side.length(extent);
        Block freed = block == null ? gpu.blocks.findFreed(address) : null;
        if (freed != null) {
            throw gpu.reporter.misuse("use-after-free", origin, usesFreed(origin, verb, freed));
        }
        if (block != null && !block.contains(address, length) && block.kind == Block.Kind.REGISTERED) {
            return new Side(gpu, null, address, pitch, slicePitch);
        }
        if (block != null && !block.contains(address, length)) {
            throw gpu.reporter.misuse(
                    "bad-copy",
                    origin,
                    origin.function() + " " + verb + " " + Long.toUnsignedString(length) + " bytes at "
                            + block.describe(address) + ", which is past its end");
        }
        Status.INVALID_VALUE.unless(length >= 0);
        return side;
    }

    private static String usesFreed(Origin origin, String verb, Block block) {
        return origin.function() + " " + verb + " " + block.name() + ", which was freed";
    }

    /** From the first byte to the last; negative if that is beyond all bounds. */
    private long length(Extent extent) {
        if ((extent.width() | extent.height() | extent.depth() | pitch | slicePitch) < 0) {
            return Math.min(-1, extent.width());
        }
        try {
            return Math.addExact(
                    extent.width(),
                    Math.addExact(
                            Math.multiplyExact(extent.height() - 1, pitch),
                            Math.multiplyExact(extent.depth() - 1, slicePitch)));
        } catch (ArithmeticException overflow) {
            return -1;
        }
    }

    public boolean isPageable() {
        return block == null;
    }

    public boolean isOnDevice() {
        return block != null && !block.isHostVisible();
    }

    /** Whether its rows follow each other with no gap. */
    boolean isDense(Extent extent) {
        return (extent.height() == 1 || pitch == extent.width())
                && (extent.depth() == 1 || slicePitch == extent.width() * extent.height());
    }

    /** The address of a row, counted through all slices. */
    long row(Extent extent, long index) {
        return address + index % extent.height() * pitch + index / extent.height() * slicePitch;
    }

    /** Null where the bytes are the program's own. */
    @Nullable
    Buffer buffer(long start, long length) {
        return block == null || block.kind == Block.Kind.REGISTERED
                ? null
                : block.buffer().slice(start - block.address, length);
    }

    void read(long start, ByteBuffer into) {
        Buffer buffer = buffer(start, into.remaining());
        if (buffer == null) {
            gpu.process.memory.read(start, into);
        } else {
            buffer.read(0, into);
        }
    }

    void write(long start, ByteBuffer from) {
        Buffer buffer = buffer(start, from.remaining());
        if (buffer == null) {
            gpu.process.memory.write(start, from);
        } else {
            buffer.write(0, from);
        }
    }

    /** False, with a finding, if its block has been freed since the work was issued. */
    boolean isStillThere(Work work, String verb) {
        if (block == null || !block.isGone() || block.kind == Block.Kind.REGISTERED) {
            return true;
        }
        gpu.reporter.report("use-after-free", usesFreed(work.origin, verb, block), work.party(null), null, "");
        gpu.fail(Status.ILLEGAL_ADDRESS);
        return false;
    }

    /** Pageable memory is left out: the host waits for a copy of it, and then uses its addresses for other things. */
    List<Footprint.Span> spans(Extent extent) {
        List<Footprint.Span> spans = new ArrayList<>();
        if (block != null && gpu.settings.checks()) {
            boolean dense = isDense(extent);
            for (long index = 0; index < (dense ? 1 : extent.height() * extent.depth()); index++) {
                long start = row(extent, index);
                spans.add(new Footprint.Span(start, start + (dense ? length(extent) : extent.width())));
            }
        }
        return spans;
    }
}
