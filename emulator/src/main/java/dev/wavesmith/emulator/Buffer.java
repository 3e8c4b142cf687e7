package dev.wavesmith.emulator;

import dev.wavesmith.emulator.machine.Allocation;
import dev.wavesmith.emulator.machine.Unwritten;
import java.nio.ByteBuffer;
import java.util.Objects;

/** A range of global memory on a {@link Device}: an allocation, a part of one, or a variable of a module. */
public final class Buffer {
    private static final int CHUNK = 1 << 16;

    private final Allocation allocation;
    private final long offset;
    private final long size;

    Buffer(Allocation allocation) {
        this(allocation, 0, allocation.size);
    }

    private Buffer(Allocation allocation, long offset, long size) {
        this.allocation = allocation;
        this.offset = offset;
        this.size = size;
    }

    Allocation allocation() {
        return allocation;
    }

    /** What findings call its allocation. */
    public String name() {
        return allocation.name;
    }

    public long address() {
        return allocation.base + offset;
    }

    public long size() {
        return size;
    }

    /** A part of the same memory. Throws IndexOutOfBoundsException if it is none. */
    public Buffer slice(long start, long length) {
        return new Buffer(allocation, offset + Objects.checkFromIndexSize(start, length, size), length);
    }

    /** A copy of the contents, which must fit in an array. */
    public byte[] read() {
        byte[] bytes = new byte[Math.toIntExact(size)];
        read(0, ByteBuffer.wrap(bytes));
        return bytes;
    }

    /** Fills what remains of {@code into}. */
    public void read(long start, ByteBuffer into) {
        allocation.read(offset + Objects.checkFromIndexSize(start, into.remaining(), size), into);
    }

    /** Replaces the first bytes, or all of them. */
    public void write(byte[] contents) {
        if (contents.length > size) {
            throw new IllegalArgumentException(contents.length + " bytes do not fit in a buffer of " + size);
        }
        write(0, ByteBuffer.wrap(contents));
    }

    /** Takes what remains of {@code from}. */
    public void write(long start, ByteBuffer from) {
        int length = from.remaining();
        allocation.write(offset + Objects.checkFromIndexSize(start, from.remaining(), size), from);
        mark(start, length, true);
    }

    /** Says that the contents mean nothing yet, so that a checked launch whose results depend on them draws a finding. */
    public void markUnwritten() {
        if (size == allocation.size) {
            allocation.unwritten = new Unwritten(size);
            return;
        }
        if (allocation.unwritten == null) {
            Unwritten none = new Unwritten(allocation.size);
            none.mark(0, allocation.size, true);
            allocation.unwritten = none;
        }
        mark(0, size, false);
    }

    /** For contents that arrived neither through this class nor from a checked launch. */
    public void markWritten() {
        mark(0, size, true);
    }

    private void mark(long start, long length, boolean written) {
        Unwritten unwritten = allocation.unwritten;
        if (unwritten != null) {
            unwritten.mark(offset + start, offset + start + length, written);
        }
    }

    /** Repeats a pattern from end to end. */
    public void fill(byte[] pattern) {
        if (pattern.length == 0 || size % pattern.length != 0) {
            throw new IllegalArgumentException("a pattern of " + pattern.length + " bytes cannot fill " + size);
        }
        byte[] chunk = new byte[(int) Math.min(size, (CHUNK / pattern.length + 1L) * pattern.length)];
        for (int i = 0; i < chunk.length; i++) {
            chunk[i] = pattern[i % pattern.length];
        }
        for (long done = 0; done < size; done += chunk.length) {
            write(done, ByteBuffer.wrap(chunk, 0, (int) Math.min(chunk.length, size - done)));
        }
    }

    /** Replaces the first bytes with all of another buffer's, which may overlap them. */
    public void copyFrom(Buffer source) {
        Objects.checkFromIndexSize(0, source.size, size);
        Unwritten theirs = source.allocation.unwritten;
        long[] gaps = theirs == null ? new long[0] : theirs.runs(source.offset, source.offset + source.size);
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK, source.size));
        for (long done = 0; done < source.size; done += CHUNK) {
            int length = (int) Math.min(CHUNK, source.size - done);
            long start = address() > source.address() ? source.size - done - length : done;
            source.read(start, chunk.clear().limit(length));
            write(start, chunk.flip());
        }
        Unwritten ours = allocation.unwritten;
        if (ours != null) {
            ours.markRuns(gaps, offset - source.offset);
        }
    }
}
