package dev.wavesmith.hip.runtime;

import dev.wavesmith.hip.process.HostMemory;
import java.nio.ByteBuffer;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;

/** Holds a stream until a word of memory meets a condition. */
public record ValueWait(Side word, int size, LongPredicate condition) implements Operation {
    private static final long PAUSE_NANOSECONDS = 200_000;

    @Override
    public Footprint run(Work work) {
        ByteBuffer value = HostMemory.structure(8);
        while (true) {
            word.read(word.address(), value.clear().limit(size));
            if (condition.test(value.clear().getLong())) {
                return Footprint.NONE;
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
            LockSupport.parkNanos(PAUSE_NANOSECONDS);
        }
    }
}
