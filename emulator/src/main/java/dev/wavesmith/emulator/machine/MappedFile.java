package dev.wavesmith.emulator.machine;

import dev.wavesmith.base.Interruption;
import dev.wavesmith.emulator.Backing;
import dev.wavesmith.emulator.LaunchException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Memory outside the Java heap, whose pages the operating system provides when they are first touched. */
public final class MappedFile implements Backing {
    /** Java unmaps a file only when it collects the buffer, so this many released bytes start a collection. */
    private static final long MOST_RELEASED = 1L << 30;

    /** One that was never touched has no pages, but a process can have only so many mappings. */
    private static final long COST_UNTOUCHED = 1 << 17;

    private static final AtomicLong RELEASED = new AtomicLong();

    private final List<ByteBuffer> windows = new ArrayList<>();
    private final long size;
    private volatile boolean touched;

    public MappedFile(FileChannel file, FileChannel.MapMode mode, long position, long size) throws IOException {
        this.size = size;
        for (long offset = 0; offset == 0 || offset < size; offset += WINDOW) {
            windows.add(file.map(mode, position + offset, Math.min(size - offset, WINDOW + OVERLAP)));
        }
    }

    /** Zeros, over a sparse file that has no name once it is mapped. */
    static MappedFile zeros(long size) {
        if (RELEASED.get() > MOST_RELEASED) {
            RELEASED.set(0);
            System.gc();
        }
        // Private pages never reach the disk, but two private mappings cannot overlap.
        FileChannel.MapMode mode = size <= WINDOW ? FileChannel.MapMode.PRIVATE : FileChannel.MapMode.READ_WRITE;
        Path path = Path.of(System.getProperty("java.io.tmpdir"), "wavesmith-" + UUID.randomUUID());
        try (FileChannel file = FileChannel.open(
                path,
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.SPARSE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            return new MappedFile(file, mode, 0, size);
        } catch (IOException problem) {
            Interruption.check();
            throw new LaunchException("cannot allocate " + size + " bytes: " + problem.getMessage());
        }
    }

    @Override
    public ByteBuffer window(long offset, int length) {
        touched = true;
        return windows.get((int) (offset / WINDOW));
    }

    @Override
    public void release() {
        RELEASED.addAndGet(touched ? size : COST_UNTOUCHED);
    }
}
